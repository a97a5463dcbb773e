# SPDX-License-Identifier: MPL-2.0
"""What the assembly back ends share.

Each kernel is an assembler macro on memory operands, and each routine is a function that lists
macros, so a whole point operation runs without a call. Whatever depends on the ABI or the object
format is left to the macros that each target defines, so one file serves them all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ecfast.gen.backends.allocation import Listing
from ecfast.gen.backends.unit import Unit
from ecfast.gen.formulas.routine import Routine
from ecfast.gen.formulas.shape import Shape
from ecfast.gen.kernels.ir import Op
from ecfast.gen.kernels.multiword import RowStyle
from ecfast.gen.kernels.prime import build_kernel
from ecfast.gen.kernels.prime_field import Field
from ecfast.gen.text import source_file

Listings = dict[Shape, Listing]


def compile_kernels(
    unit: Unit, row_style: RowStyle, compile_kernel: Callable[[list[Op], str], Listing]
) -> Listings:
    field = unit.field
    assert isinstance(field, Field)
    return {
        shape: compile_kernel(build_kernel(field, shape, row_style), shape.params)
        for shape in unit.shapes
    }


def assembly_file(unit: Unit, data: list[str], listings: Listings, functions: list[str]) -> str:
    backend = unit.backend
    body = [f'#include "ecfast_targets_{backend.assembly}.h"', "", f"#if {backend.condition}", ""]
    body += [*data, ".text", ""]
    for shape, listing in listings.items():
        body.append(f"/* {unit.contract(shape)} */")
        body.append(f".macro {shape.name} out, {', '.join(shape.params)}")
        body += [*(f"    {line}" for line in listing.lines), ".endm", ""]
    return source_file(unit.summary(), [*body, *functions, "#endif"])


@dataclass(frozen=True)
class Body:
    """A routine's uses of macros, and what they need of the function around them."""

    lines: list[str]
    frame_bytes: int  # the kernels' slots, then the routine's temporaries
    registers: set[str]

    @classmethod
    def of(cls, unit: Unit, routine: Routine, listings: Listings, bases: Sequence[str]) -> "Body":
        """`bases` are formats for an offset from the state, the argument and the stack pointer."""
        kernels = [listings[line.shape] for line in routine.lines]
        size, spill_bytes = 8 * unit.field.words, max(each.spill_bytes for each in kernels)
        areas = routine.state, routine.argument, routine.temporaries
        places = {
            name: base.format(start + size * i)
            for names, base, start in zip(areas, bases, (0, 0, spill_bytes), strict=True)
            for i, name in enumerate(names)
        }
        lines = []
        for line in routine.lines:
            operands = ", ".join(places[name] for name in (line.result, *line.operands))
            formula = line.shape.written(line.operands)
            lines.append(f"{line.shape.name + ' ' + operands:<70} /* {line.result} = {formula} */")
        registers = {name for each in kernels for name in each.registers}
        return cls(lines, spill_bytes + size * len(routine.temporaries), registers)


def function(
    name: str,
    contract: str,
    lines: Sequence[str],
    registers: Sequence[str] = (),
    frame_bytes: int = 0,
    vectors: Sequence[str] = (),
) -> list[str]:
    """Saves `registers` on any target, and `vectors` on one that asks for it, above the frame."""
    first_slot = -(-frame_bytes // 16) * 16
    slots = [f"{vector}, {first_slot + 16 * i}" for i, vector in enumerate(vectors)]
    size = frame_bytes
    if slots:  # aligned to 16 bytes, or at some places of the stack one would straddle two pages
        size = first_slot + 16 * len(slots) + 8 * (1 + len(registers)) % 16
    body = [
        *(f"save {each}" for each in registers),
        *[f"open_frame {size}"] * bool(size),
        *(f"save_vector {slot}" for slot in slots),
        "end_prologue",
        *lines,
        *(f"restore_vector {slot}" for slot in slots),
        "begin_epilogue",
        *[f"close_frame {size}"] * bool(size),
        *(f"restore {each}" for each in reversed(registers)),
    ]
    indented = (f"    {line}" for line in body)
    return [f"/* {contract} */", f"begin_function {name}", *indented, f"end_function {name}", ""]
