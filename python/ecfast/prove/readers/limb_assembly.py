# SPDX-License-Identifier: MPL-2.0
"""Reads a file of the NEON back end as text. Each routine is a frame around one block."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ecfast.prove.backends import Backend
from ecfast.prove.failure import require, within
from ecfast.prove.readers.assembly import Assembly, Macro, Statement, Use, read_statement
from ecfast.prove.readers.lane_claims import Range
from ecfast.prove.readers.lines import CLAIM, COMMENT, NUMBER, Lines, parts

BLOCK_OPERANDS = "x0, 0", "x1, 0"  # as a kernel's would be: the state, and the argument

_BOUND = r"(-?0x[0-9a-f]{1,8})"


class Naming(NamedTuple):
    """The lanes of a result are said to be these limbs: the first of each element, and so on."""

    elements: tuple[str, ...]
    limbs: range


class LimbClaim(NamedTuple):
    """Of every element that a routine takes or leaves."""

    widths: tuple[int, ...]
    ranges: tuple[Range, ...]


@dataclass(frozen=True)
class LimbAssembly:
    claim: LimbClaim
    assembly: Assembly  # each block is a kernel there, with its function's name
    namings: dict[str, list[Naming | None]]  # for each line of each block


def read_claim(text: str, backend: Backend) -> tuple[LimbClaim, Lines]:
    """With the lines that follow it."""
    lines = Lines.of_file(text).guarded(str(backend.prime), backend.condition)
    (limbs,) = parts("limbs: (.+)", *lines.take(CLAIM))
    found = [parts(rf"{NUMBER} \[{_BOUND}, {_BOUND}\]", each) for each in limbs.split("; ")]
    ranges = tuple((int(low, 16), int(high, 16)) for _, low, high in found)
    return LimbClaim(tuple(int(width) for width, _, _ in found), ranges), lines


def read_limb_assembly(text: str, backend: Backend) -> LimbAssembly:
    claim, lines = read_claim(text, backend)
    found = LimbAssembly(claim, Assembly(None, {}, {}), {})
    lines.expect(".text")
    while lines:
        lines.take(COMMENT)
        (name,) = lines.take(r"begin_function (ecfast_\w+)")
        require(name not in found.assembly.functions, f"{name} is defined twice")
        with within(name):
            inside = _statements(name, lines.until(f"end_function {name}"), found)
        found.assembly.functions[name] = [f"begin_function {name}", *inside, f"end_function {name}"]
    return found


def _statements(name: str, body: Lines, found: LimbAssembly) -> list[Statement]:
    statements: list[Statement] = []
    while body:
        if body.accept(r"/\*@ begin \*/"):
            require(name not in found.namings, "it has two blocks")
            block = list(map(_instruction, body.until("/*@ end */")))
            found.assembly.kernels[name] = Macro(("out", "a"), tuple(line for line, _ in block))
            found.namings[name] = [naming for _, naming in block]
            statements.append(Use(name, BLOCK_OPERANDS))
        elif not body.accept(COMMENT):
            statements.append(read_statement(body.next()))
    return statements


def _instruction(line: str) -> tuple[str, Naming | None]:
    if match := re.fullmatch(rf"([^@]+) {CLAIM}", line):
        names, start, stop = parts(r"(\w+(?:, \w+)?)\[(\d\d?):(\d\d?)\]", match[2])
        naming = Naming(tuple(names.split(", ")), range(int(start), int(stop)))
        return read_statement(match[1]), naming
    return read_statement(line), None
