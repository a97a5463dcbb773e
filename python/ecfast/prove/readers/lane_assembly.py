# SPDX-License-Identifier: MPL-2.0
"""Reads a file of lane routines as text: its claims, its kernels and its functions."""

from dataclasses import dataclass

from ecfast.prove.backends import Backend
from ecfast.prove.failure import require, within
from ecfast.prove.readers.assembly import read_constants, read_statement
from ecfast.prove.readers.lane_claims import LimbLayout, Range, read_layout, take_claims
from ecfast.prove.readers.lines import COMMENT, Lines, parts


@dataclass(frozen=True)
class LaneAssembly:
    layout: LimbLayout
    ranges: dict[
        str, tuple[Range, ...]
    ]  # of the limbs between routines, by their names' first word
    constants: dict[str, int]
    kernels: dict[str, list[str]]
    functions: dict[str, list[str]]


def read_lane_assembly(text: str, beside: Backend) -> LaneAssembly:
    lines = Lines.of_file(text).guarded(str(beside.prime), beside.condition)
    layout = read_layout(lines)
    states = take_claims(lines, "state", "routines lower top")
    ranges = {name: layout.ranges(lower, top) for name, lower, top in states}
    assembly = LaneAssembly(layout, ranges, read_constants(lines) or {}, {}, {})
    while lines:
        lines.take(COMMENT)
        first = lines.next()
        is_kernel = first.startswith("begin_kernel ") and not assembly.functions
        (name,) = parts(r"\w+ (kernel_\w+)" if is_kernel else r"begin_function (ecfast_\w+)", first)
        found, last = assembly.kernels if is_kernel else assembly.functions, f"end{first[5:]}"
        require(name not in found, f"{name} is defined twice")
        with within(name):
            body = [read_statement(_without_remark(line)) for line in lines.until(last)]
        found[name] = body if is_kernel else [first, *body, last]
    return assembly


def _without_remark(line: str) -> str:
    return parts(rf"(call +\w+)(?: +{COMMENT})?", line)[0] if line.startswith("call") else line
