# SPDX-License-Identifier: MPL-2.0
"""Holds an object's unwind data to the frame, at the address of every instruction."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import Protocol

from ecfast.prove.failure import require
from ecfast.prove.readers.unwind_rules import LEAF, Entry, Rule
from ecfast.prove.readers.unwind_windows import with_x64_epilogue
from ecfast.prove.targets import Target


class Frame(Protocol):
    target: Target

    @property
    def depth(self) -> int: ...

    def holds(self, register: str, slot: int | None) -> bool: ...


def rules_of_statements(
    entry: Entry | None, target: Target, code: bytes, addresses: Sequence[int], cuts: Sequence[int]
) -> list[list[Rule]]:
    """For each statement of a function, the rules that an unwinder applies within its bytes.

    `addresses` are those of the instructions, and `cuts` those of the statements and of the end.
    """
    start, end = cuts[0], cuts[-1]
    if entry is None:
        require(target.format.name == "COFF", "it has no unwind data")
        entry = Entry(start, end, {start: LEAF})  # as Windows then assumes
    elif target.unwinding == "windows-x64" and entry.end == end:
        entry = with_x64_epilogue(entry, code, addresses)
    require(entry.end == end, "the unwind data is for code of another length")
    inside = entry.rules.keys() - addresses
    require(not inside, "the unwind data changes where no instruction starts")
    changes = sorted(entry.rules)
    rules = [entry.rules[address] for address in changes]
    return [
        rules[bisect_right(changes, first) - 1 : bisect_left(changes, last)] if first < last else []
        for first, last in pairwise(cuts)
    ]


def check_rules(rules: Sequence[Rule], frame: Frame) -> None:
    """With each of them, an unwinder must find the caller's stack pointer and kept registers."""
    kept = frame.target.kept
    for rule in rules:
        require(rule.depth == frame.depth, "the unwind data has the wrong size for the frame")
        require(rule.slots.keys() <= {*kept}, "the unwind data has a stray register")
        for register in kept:
            require(
                frame.holds(register, rule.slots.get(register)),
                f"{register} is not saved, or not where the unwind data says",
            )
