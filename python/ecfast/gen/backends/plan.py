# SPDX-License-Identifier: MPL-2.0
"""Works out the units that a core needs, and which of them serve each curve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ecfast.gen.backends.aarch64_neon import in_files
from ecfast.gen.backends.lane_rule import lane_work
from ecfast.gen.backends.lanes import LANE_BACKENDS, LaneBackend
from ecfast.gen.backends.layouts import Layout, scalar_layout
from ecfast.gen.backends.pairing import paired
from ecfast.gen.backends.table import BACKENDS, PORTABLE
from ecfast.gen.backends.unit import Backend, Unit
from ecfast.gen.backends.x86_64_ladder import LadderUnit
from ecfast.gen.backends.x86_64_lanes import LaneUnit
from ecfast.gen.curves.curve import Curve
from ecfast.gen.curves.extended import ExtendedCurve
from ecfast.gen.formulas.ladders import montgomery_ladder, two_round_ladder
from ecfast.gen.formulas.prime import ORDER_OPERATIONS
from ecfast.gen.formulas.routine import Routine
from ecfast.gen.formulas.table import lane_routines_of, limb_routines_of, routines_of
from ecfast.gen.kernels.binary_field import BinaryField
from ecfast.gen.kernels.prime_field import Field
from ecfast.gen.lanes.ladder import plan_ladder
from ecfast.gen.lanes.routines import plan_routines
from ecfast.gen.neon.field import LimbField
from ecfast.gen.text import identifier


@dataclass(frozen=True)
class Arithmetic:
    """What one back end does for one curve."""

    field: Unit
    order: Unit
    lanes: tuple[tuple[LaneUnit, frozenset[str]], ...] = ()  # each with the work that it serves
    ladders: tuple[LadderUnit, ...] = ()  # for XDH
    further: tuple[Unit, ...] = ()  # the routines in the field that are in other files

    @property
    def units(self) -> tuple[Unit, ...]:
        return self.field, *self.further, self.order

    def unit_with(self, role: str) -> Unit | None:
        return next((x for x in self.units if any(each.name == role for each in x.routines)), None)

    @property
    def backend(self) -> Backend:
        return self.field.backend


def _lanes_beside(curve: Curve, backend: Backend) -> Iterator[tuple[LaneBackend, frozenset[str]]]:
    """Each lane back end that goes beside this one, with the work that is asked of it."""
    for each in LANE_BACKENDS:
        if each.beside == backend.name:
            yield each, lane_work(curve, each.name)


def _ladders(curve: Curve, backend: Backend, layout: Layout) -> Iterator[LadderUnit]:
    if not (isinstance(curve, ExtendedCurve) and isinstance(layout, Field)):
        return
    for each, work in _lanes_beside(curve, backend):
        forms = (
            ("xdh_wide", each.wide_unit, two_round_ladder),
            ("xdh", each.unit, montgomery_ladder),
        )
        for name, unit, shape in forms:
            ladder = shape(layout.bits, curve.ladder_constant)
            if "point" in work and unit and (plan := plan_ladder(layout, unit, ladder)):
                yield LadderUnit(identifier(f"{curve.name}_{name}"), each, plan)


def _files_of_routines(
    curve: Curve, backend: Backend, layout: Layout
) -> Iterator[tuple[Routine, ...]]:
    if isinstance(layout, LimbField):
        yield from in_files(layout, limb_routines_of(curve))
        return
    shallow = backend.tuned and isinstance(layout, BinaryField) and layout.short
    folded = isinstance(layout, Field) and layout.folded
    routines = routines_of(curve, fused=backend.tuned, shallow=shallow, folded=folded)
    if isinstance(layout, Field) and layout.snug:
        routines = tuple(each.relaxed() for each in routines)
    yield tuple(map(paired, routines)) if backend.pairs else routines


def plan_units(
    curves: Sequence[Curve], backends: Sequence[Backend] = BACKENDS
) -> dict[Curve, list[Arithmetic]]:
    """Curves that need the same arithmetic share one unit, named after the first of them."""
    shared: dict[tuple[object, ...], Unit] = {}
    shared_lanes: dict[tuple[object, ...], LaneUnit] = {}

    def unit(
        stem: str,
        backend: Backend,
        layout: Layout,
        routines: tuple[Routine, ...],
        elements: int = 0,
    ) -> Unit:
        new = Unit(identifier(stem), backend, layout, routines, elements)
        return shared.setdefault((backend, layout, routines), new)

    def lanes(
        curve: Curve, backend: Backend, layout: Layout
    ) -> Iterator[tuple[LaneUnit, frozenset[str]]]:
        for each, work in _lanes_beside(curve, backend):
            if isinstance(curve, ExtendedCurve):  # one item's ladder is a unit of its own
                work -= {"point", "verify"}
            routines = lane_routines_of(curve)
            if not (work and routines and isinstance(layout, Field)):
                continue
            if plan := plan_routines(layout, each.unit, routines):
                new = LaneUnit(identifier(f"{curve.name}_field"), each, plan, curve.table_elements)
                if (found := shared_lanes.setdefault((each, layout, routines), new)).fits_the_core:
                    yield found, work

    def arithmetic(curve: Curve, backend: Backend) -> Arithmetic:
        word_bits = backend.word_bits
        layout, scalars = backend.layout(curve, word_bits), scalar_layout(curve, word_bits)
        for_order = backend if "prime" in backend.families else PORTABLE[word_bits]
        first, *further = _files_of_routines(curve, backend, layout)
        return Arithmetic(
            unit(f"{curve.name}_field", backend, layout, first, curve.table_elements),
            unit(f"{curve.name}_order", backend.for_order or for_order, scalars, ORDER_OPERATIONS),
            tuple(lanes(curve, backend, layout)),
            tuple(_ladders(curve, backend, layout)),
            tuple(
                unit(f"{curve.name}_field{number}", backend, layout, routines)
                for number, routines in enumerate(further, 2)
            ),
        )

    return {
        curve: [arithmetic(curve, each) for each in backends if each.serves(curve)]
        for curve in curves
    }
