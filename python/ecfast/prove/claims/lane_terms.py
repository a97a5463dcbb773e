# SPDX-License-Identifier: MPL-2.0
"""Runs vector instructions on terms, and cuts out what one lane of a result is made of.

That is a slice: a program on single words, which reads the limbs of a few elements' lanes. Lanes
that do the same work have equal slices, so one proof serves them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ecfast.prove.failure import require
from ecfast.prove.machines.x86_64_lane_kernel import ONES

# ("limb", input, index), ("constant", value), or an operation and the steps that it takes.
Step = tuple[str, tuple[int, ...]]


@dataclass(frozen=True, eq=False)
class Slice:
    name: str  # of what makes it, for messages
    steps: tuple[Step, ...]
    limbs: tuple[int, ...]  # the step that gives each


class Input(NamedTuple):
    element: int
    lane: int


class Terms:
    """A domain in which a word is the number of its step. A subclass gives it a memory."""

    def __init__(self, slices: dict[tuple[object, ...], Slice]) -> None:
        self.steps: list[Step] = []
        self._slices = slices

    def _step(self, code: str, args: tuple[int, ...]) -> int:
        self.steps.append((code, args))
        return len(self.steps) - 1

    def limb(self, source: Input, index: int) -> int:
        return self._step("limb", (*source, index))

    def constant(self, value: int) -> int:
        return self._step("constant", (value,))

    def known(self, word: int) -> int:
        code, args = self.steps[word]
        require(code == "constant", "the indices of a permute are not known")
        return args[0]

    def apply(self, code: str, *vectors: Sequence[int]) -> list[int]:
        return [self._applied(code, args) for args in zip(*vectors, strict=True)]

    def _applied(self, code: str, args: tuple[int, ...]) -> int:
        """A choice by a mask that is known leaves no trace of the other word."""
        if code in ("by_sign", "by_bits"):
            mask, if_set, if_clear = args
            if self.steps[mask] in (("constant", (0,)), ("constant", (ONES,))):
                return if_set if self.known(mask) else if_clear
        return self._step(code, args)

    def sliced(self, name: str, results: Sequence[int]) -> tuple[Slice, tuple[Input, ...]]:
        needed, waiting = set(results), list(results)
        while waiting:
            code, args = self.steps[waiting.pop()]
            if code not in ("limb", "constant"):
                waiting += set(args) - needed
                needed.update(args)
        numbers = {old: new for new, old in enumerate(sorted(needed))}
        inputs: dict[Input, int] = {}
        steps = []
        for code, args in map(self.steps.__getitem__, numbers):
            if code == "limb":
                args = inputs.setdefault(Input(*args[:2]), len(inputs)), args[2]
            elif code != "constant":
                args = tuple(map(numbers.__getitem__, args))
            steps.append((code, args))
        key = tuple(steps), tuple(numbers[x] for x in results)
        return self._slices.setdefault(key, Slice(name, *key)), tuple(inputs)
