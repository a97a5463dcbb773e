# SPDX-License-Identifier: MPL-2.0
"""The NEON back end for prime fields. Each routine is one stretch of instructions, with no call."""

from collections.abc import Iterator, Sequence

from ecfast.gen.backends.aarch64 import framed, lookup
from ecfast.gen.backends.aarch64_neon_routine import instructions_of
from ecfast.gen.backends.aarch64_registers import listing_of
from ecfast.gen.backends.aarch64_schedule import scheduled
from ecfast.gen.backends.assembly import assembly_file
from ecfast.gen.backends.unit import Unit
from ecfast.gen.curves.curve import Curve
from ecfast.gen.formulas.routine import Routine
from ecfast.gen.formulas.table import limb_routines_of
from ecfast.gen.neon.columns import term_count
from ecfast.gen.neon.field import LimbField
from ecfast.gen.neon.steps import field_for, plan_of

# A product takes about a line for each term, and some more for each limb. In a pair, it takes half.
_LINES_OF_A_LIMB = 10
_MOST_LINES = 10_000  # with which a file stays under 250 KB


def limbs_of(curve: Curve, word_bits: int) -> LimbField:
    return field_for(curve.field_size, limb_routines_of(curve))


def in_files(field: LimbField, routines: Sequence[Routine]) -> Iterator[tuple[Routine, ...]]:
    """A wide field's routines are too long for one file."""
    taken, lines = list[Routine](), 0
    for routine in routines:
        products = (step for step in plan_of(field, routine).steps if step.kind == "product")
        own = sum(
            term_count(field, square=x.is_square) + _LINES_OF_A_LIMB * field.count for x in products
        )
        if taken and lines + own > _MOST_LINES:
            yield tuple(taken)
            taken, lines = [], 0
        taken, lines = [*taken, routine], lines + own
    yield tuple(taken)


def emit_neon(unit: Unit) -> str:
    field, functions = unit.field, []
    assert isinstance(field, LimbField)
    for routine in unit.routines:
        listing = listing_of(scheduled(instructions_of(field, plan_of(field, routine))))
        lines = [f"/* {x.result} = {x.shape.written(x.operands)} */" for x in routine.lines]
        lines += ["/*@ begin */", *"\n".join(listing.lines).split("\n"), "/*@ end */"]
        functions += framed(unit, routine, lines, listing.registers, listing.spill_bytes)
    limbs = "; ".join(
        f"{width} [{span.low:#x}, {span.high:#x}]"
        for width, span in zip(field.widths, field.bounds, strict=True)
    )
    return assembly_file(unit, [f"/*@ limbs: {limbs} */", ""], {}, [*functions, *lookup(unit)])
