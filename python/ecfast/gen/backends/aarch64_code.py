# SPDX-License-Identifier: MPL-2.0
"""Straight-line AArch64 instructions on values, before they have an order or any registers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Form(NamedTuple):
    """An instruction. Its text has {0} for the number of its result's register, then {1} and on."""

    text: str
    bank: str  # of that register: "x" or "v", or "" if it has no result
    pipes: str  # as aarch64_schedule.py names them
    latency: int
    overwrites: bool = False  # whether the result takes the place of the first operand


@dataclass(eq=False, slots=True)
class Instruction:
    """It also stands for its result. One with no operands can be run again for the same value."""

    form: Form
    operands: tuple["Instruction", ...]
    numbers: tuple[object, ...]  # the rest of its text's fields
    due: float  # about when it should run
    follows: Sequence["Instruction"] = ()  # besides its operands
    remark: str = ""


class Code:
    """Collects instructions. Each is due no sooner than the clock, or than its operands."""

    def __init__(self) -> None:
        self.instructions: list[Instruction] = []
        self.clock = 0.0

    def add(self, form: Form, *fields: object) -> Instruction:
        """The fields are the operands, and then any numbers."""
        operands = tuple(x for x in fields if isinstance(x, Instruction))
        due = max([self.clock, *(x.due for x in operands)])
        self.instructions.append(made := Instruction(form, operands, fields[len(operands) :], due))
        return made
