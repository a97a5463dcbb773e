# SPDX-License-Identifier: MPL-2.0
"""Reads a file of lane arithmetic as text: its claims, its kernels and its functions."""

from dataclasses import dataclass

from ecfast.prove.backends import Backend
from ecfast.prove.failure import require, within
from ecfast.prove.readers.assembly import read_constants, read_statement
from ecfast.prove.readers.lines import COMMENT, NUMBER, Lines, parts

Range = tuple[int, int]  # with both ends

_RANGE = r"\[(-?0x[0-9a-f]{1,16}), (0x[0-9a-f]{1,16})\]"
_MOST_LIMBS = 64


@dataclass(frozen=True)
class LaneAssembly:
    """An element x is limbs of `width` bits, whose value is congruent to x * radix."""

    width: int
    radix: int
    sum_ranges: tuple[Range, ...]  # of each limb of a sum's state, between routines
    ladder_ranges: tuple[Range, ...]
    constants: dict[str, int]
    kernels: dict[str, list[str]]
    functions: dict[str, list[str]]


def read_lane_assembly(text: str, beside: Backend) -> LaneAssembly:
    lines = Lines.of_file(text).guarded(str(beside.prime), beside.condition)
    shape = rf"/\* An element x is {NUMBER} limbs of {NUMBER} bits, worth x \* 2\^{NUMBER}\. \*/"
    count, width, shift = map(int, lines.take(shape))
    require(0 < count <= _MOST_LIMBS and 0 < width < 64, "the limbs are out of range")
    require(shift <= count * width, "the radix is out of range")
    sums, ladders = (_ranges(lines, state, count) for state in ("sum", "ladder"))
    assembly = LaneAssembly(width, 1 << shift, sums, ladders, read_constants(lines) or {}, {}, {})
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


def _ranges(lines: Lines, state: str, count: int) -> tuple[Range, ...]:
    pattern = rf"/\* A {state}'s limbs are in {_RANGE}, and the top one in {_RANGE}\. \*/"
    low, high, top_low, top_high = (int(each, 16) for each in lines.take(pattern))
    require(low < high and top_low <= top_high, f"a {state}'s limbs have no room")
    return (*[(low, high)] * (count - 1), (top_low, top_high))


def _without_remark(line: str) -> str:
    return parts(rf"(call +\w+)(?: +{COMMENT})?", line)[0] if line.startswith("call") else line
