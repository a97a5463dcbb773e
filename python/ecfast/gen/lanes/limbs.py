# SPDX-License-Identifier: MPL-2.0
"""How a lane holds an integer modulo a prime: in limbs that leave room for sums and carries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ecfast.gen.kernels.prime_field import Field
from ecfast.gen.text import sparse


class Unfit(Exception):
    """A value may be too large for the instruction or the contract that takes it."""


class Range(NamedTuple):
    low: int
    high: int

    def plus(self, other: "Range") -> "Range":
        return Range(self.low + other.low, self.high + other.high)

    def times(self, other: "Range") -> "Range":
        corners = [x * y for x in self for y in other]
        return Range(min(corners), max(corners))

    def within(self, other: "Range") -> bool:
        return other.low <= self.low and self.high <= other.high


Bounds = tuple[Range, ...]  # of each limb, or of each column of a product


def exactly(value: int) -> Range:
    return Range(value, value)


def hull(several: Iterable[Bounds]) -> Bounds:
    columns = zip(*several, strict=True)
    return tuple(Range(min(x.low for x in each), max(x.high for x in each)) for each in columns)


def within(inner: Bounds, outer: Bounds) -> bool:
    return all(x.within(y) for x, y in zip(inner, outer, strict=True))


@dataclass(frozen=True)
class Multiplier:
    """A vector unit. AVX2 takes signed factors; IFMA takes unsigned ones, and gives either half."""

    name: str
    lanes: int
    factor_bits: int
    limb_widths: tuple[int, ...]

    @property
    def halves(self) -> bool:
        return self.factor_bits > 32

    @property
    def factors(self) -> Range:
        offset = 0 if self.halves else 1 << self.factor_bits - 1
        return Range(-offset, (1 << self.factor_bits) - 1 - offset)


AVX2 = Multiplier("avx2", 4, 32, (29, 28, 27, 26))
IFMA = Multiplier("ifma", 8, 52, (52,))


@dataclass(frozen=True)
class Limbs:
    """A residue x is `count` limbs, worth 2^width times the one before, congruent to x * radix."""

    words: Field  # the layout that the same curve has outside the lanes
    multiplier: Multiplier
    width: int
    count: int

    @classmethod
    def candidates(cls, words: Field, multiplier: Multiplier) -> Iterator["Limbs"]:
        """Fewest limbs first. An element's room also takes its whole words."""
        for count in range(words.words, words.bits // min(multiplier.limb_widths) + 3):
            for width in multiplier.limb_widths:
                limbs = cls(words, multiplier, width, count)
                if words.folded:
                    suits = 0 < limbs.top_bits <= width - multiplier.halves
                else:
                    suits = limbs.top_bits <= width - 3
                if suits and limbs.top_bits > -width:
                    yield limbs

    @property
    def p(self) -> int:
        return self.words.modulus

    @property
    def radix(self) -> int:
        return 1 if self.words.folded else 1 << self.width * self.count

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1

    @property
    def top_shift(self) -> int:
        return self.width * (self.count - 1)

    @property
    def top_bits(self) -> int:
        """How many of p's bits are in the top limb."""
        return self.words.bits - self.top_shift

    @property
    def excess(self) -> int:
        """What 2^bits is worth."""
        return (1 << self.words.bits) - self.p

    @property
    def trims(self) -> bool:
        """Whether p is so near to a power of two that the bits above it fold down in one step."""
        return self.top_bits > 0 and self.excess.bit_length() < self.words.bits - 16

    @property
    def lazy_across(self) -> bool:
        """Whether products across lanes leave their carries to the sums that follow them.

        Those sums must be carried anyway if a limb has no room to spare.
        """
        return self.multiplier.halves and self.trims

    @property
    def slot_bytes(self) -> int:
        return 8 * self.multiplier.lanes * self.count

    def split(self, value: int) -> list[int]:
        """The top limb takes the sign, and whatever is left."""
        lower = (value >> self.width * i & self.mask for i in range(self.count - 1))
        return [*lower, value >> self.top_shift]

    def digits(self, constant: int, *, balanced: bool = False) -> dict[int, int]:
        """Those that are not 0, by position. Balanced ones are fewer in a sparse prime."""
        found, half = {}, (1 << self.width - 1) * balanced
        for position in range(constant.bit_length() // self.width + 2):
            found[position] = (constant + half & self.mask) - half
            constant = constant - found[position] >> self.width
        return {position: digit for position, digit in found.items() if digit}

    def carried(self, least: int, most: int) -> Bounds:
        """For a value in that range, whose carries have all been passed up."""
        top = Range(least >> self.top_shift, most >> self.top_shift)
        return (*[Range(0, self.mask)] * (self.count - 1), top)

    @cached_property
    def tight(self) -> Bounds:
        """What a product or a carry leaves, and what the state of a sum has."""
        if self.words.folded:
            return self.carried(0, 7 * self.p // 4)
        if self.multiplier.halves:
            return self.carried(0, 2 * self.p + self.trims * self.p // 4)
        return self.carried(-self.p // 2, 3 * self.p // 2)

    @cached_property
    def loose(self) -> Bounds:
        """What the state of a ladder has: two tight elements less a third, if those multiply."""
        if self.multiplier.halves:
            return self.tight
        return tuple(Range(2 * x.low - x.high, 2 * x.high - x.low) for x in self.tight)

    def describe(self) -> list[str]:
        lanes = self.multiplier.lanes
        return [
            f"    m = {sparse(self.p)}",
            f"A vector holds one limb of each of {lanes} elements, the lowest first.",
        ]
