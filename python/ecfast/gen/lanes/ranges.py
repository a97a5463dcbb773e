# SPDX-License-Identifier: MPL-2.0
"""Intervals of integers, which say where a carry is needed. The prover works out its own."""

from collections.abc import Iterable
from typing import NamedTuple


class Unfit(Exception):
    """A value may be too large for the instruction or the contract that takes it."""


class Range(NamedTuple):
    """With both its ends."""

    low: int
    high: int

    def plus(self, other: "Range") -> "Range":
        return Range(self.low + other.low, self.high + other.high)

    def times(self, other: "Range") -> "Range":
        corners = [x * y for x in self for y in other]
        return Range(min(corners), max(corners))

    def either(self, other: "Range") -> "Range":
        return Range(min(self.low, other.low), max(self.high, other.high))

    def within(self, other: "Range") -> bool:
        return other.low <= self.low and self.high <= other.high


Bounds = tuple[Range, ...]  # of each limb, or of each column of a product


def exactly(value: int) -> Range:
    return Range(value, value)


def unsigned(bits: int) -> Range:
    return Range(0, (1 << bits) - 1)


def signed(bits: int) -> Range:
    return Range(-(1 << bits - 1), (1 << bits - 1) - 1)


def hull(first: Bounds, second: Bounds) -> Bounds:
    return tuple(x.either(y) for x, y in zip(first, second, strict=True))


def within(inner: Iterable[Range], outer: Iterable[Range]) -> bool:
    return all(x.within(y) for x, y in zip(inner, outer, strict=True))
