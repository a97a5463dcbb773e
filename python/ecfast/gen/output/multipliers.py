# SPDX-License-Identifier: MPL-2.0
"""The multipliers that a curve lists, with one class for each kind. See ecfast_multiplier.h.

The declaration of each kind's `run` says what its tables, routines and scratch must be.
"""

from dataclasses import dataclass
from typing import ClassVar

from ecfast._base.sources import core_limit
from ecfast.gen.backends.plan import Arithmetic
from ecfast.gen.backends.x86_64_ladder import LadderUnit
from ecfast.gen.backends.x86_64_lanes import LaneUnit
from ecfast.gen.curves.constants import Constant, Members, Provided, Struct
from ecfast.gen.curves.curve import Curve
from ecfast.gen.curves.extended import ExtendedCurve

KINDS_OF_WORK = ("base", "point", "verify")

_FEWEST_IN_A_BATCH = 3
_DIGIT_BYTES = 2


@dataclass(frozen=True)
class Multiplier:
    """As it stands, one that takes a single item and has only its back end's routines."""

    curve: Curve
    arithmetic: Arithmetic

    work: ClassVar[str]
    run: ClassVar[str]  # the function of the core, which `header` declares
    header: ClassVar[str]

    @property
    def scratch_bytes(self) -> int:
        return 0

    @property
    def tables(self) -> Struct | None:
        return None

    def members(self) -> dict[str, Constant]:
        backend = self.arithmetic.backend
        return {
            "name": f'"{backend.name}"',
            "needs": backend.needs,
            "fewest_items": 1,
            "most_items": 1,
            "scratch_bytes": self.scratch_bytes,
            "tables": self.tables or "NULL",
            "routines": "NULL",
            "run": self.run,
        }

    @property
    def element_bytes(self) -> int:
        layout = self.arithmetic.field.field
        return layout.words * layout.word_bits // 8

    def table_bytes(self, window: int) -> int:
        """For a point's odd multiples in Weierstrass form, with the spare room to make them."""
        spare_elements = 1 if self.curve.model == "jacobian" else 3
        return (2 + spare_elements) * self.element_bytes << window - 1


def _base_tables(curve: Curve) -> Struct:
    members: Members = {
        "points": curve.base_tables,
        "window": curve.tuning.base_window,
        "count": curve.base_table_count,
        "passes": curve.tuning.base_passes,
    }
    return Struct("ecfast_tables", members, "base_tables")


def _sparse_tables(curve: Curve) -> Struct:
    members: dict[str, Constant] = {
        "window": curve.tuning.verify_base_window,
        "lower": curve.verify_table,
    }
    if isinstance(curve, ExtendedCurve):
        members["upper"] = curve.upper_table
    return Struct("ecfast_sparse_tables", members, "sparse_tables")


class BaseByTables(Multiplier):
    work, run, header = "base", "ecfast_base_by_tables", "ecfast_multiply.h"

    @property
    def tables(self) -> Struct:
        return _base_tables(self.curve)


class PointByWindows(Multiplier):
    work, run, header = "point", "ecfast_point_by_windows", "ecfast_multiply.h"

    @property
    def scratch_bytes(self) -> int:
        return self.table_bytes(self.curve.tuning.window)


class PointByFrobenius(PointByWindows):
    run, header = "ecfast_point_by_frobenius", "ecfast_multiply_frobenius.h"


class PointByLadder(Multiplier):
    work, run, header = "point", "ecfast_point_by_ladder", "ecfast_multiply_ladder.h"


class VerifyBySparseDigits(Multiplier):
    work, run, header = "verify", "ecfast_verify_by_sparse_digits", "ecfast_multiply_vartime.h"

    @property
    def scratch_bytes(self) -> int:
        digits = 8 * -(-self.curve.order.bit_length() // 8) + core_limit("SPARE_DIGITS")
        window = min(self.curve.tuning.window, core_limit("VARTIME_WINDOW"))
        return 2 * digits * _DIGIT_BYTES + self.table_bytes(window)

    @property
    def tables(self) -> Struct:
        return _sparse_tables(self.curve)


class ExtendedBaseByTables(BaseByTables):
    run, header = "ecfast_extended_base_by_tables", "ecfast_extended.h"


class ExtendedPointByLadder(Multiplier):
    work, run, header = "point", "ecfast_extended_point_by_ladder", "ecfast_extended.h"


class ExtendedVerifyByHalves(Multiplier):
    work, run, header = "verify", "ecfast_extended_verify_by_halves", "ecfast_extended_vartime.h"

    @property
    def scratch_bytes(self) -> int:
        table = 4 * self.element_bytes << core_limit("VARTIME_WINDOW") - 1
        return 2 * table + 4 * (self.curve.field_bits + 2) * _DIGIT_BYTES

    @property
    def tables(self) -> Struct:
        return _sparse_tables(self.curve)


@dataclass(frozen=True)
class InLanes(Multiplier):
    """One whose routines are in a file of lane arithmetic. Its scratch is a workspace."""

    unit: LaneUnit
    batches_only: bool

    @property
    def most_items(self) -> int:
        return self.unit.plan.limbs.unit.lanes

    @property
    def scratch_bytes(self) -> int:
        slots = core_limit("LANE_ARGUMENT_SLOTS") + self.unit.slots
        return slots * self.unit.plan.limbs.slot_bytes

    @property
    def routines(self) -> Constant:
        unit, limbs = self.unit, self.unit.plan.limbs
        roles = (each.routine.formula.name for each in unit.plan.routines)
        members: Members = {
            "count": limbs.unit.lanes,
            "slot_words": limbs.slot_bytes // 8,
            "slots": unit.slots,
            **{role: Provided(role, prefix=unit.prefix) for role in roles},
            "lookup": Provided("lookup", "ecfast_lookup", prefix=unit.prefix),
        }
        return Struct("ecfast_lanes", members, f"with_{unit.backend.identifier}")

    def members(self) -> dict[str, Constant]:
        return super().members() | {
            "name": f'"{self.unit.backend.name}"',
            "needs": f"{self.arithmetic.backend.needs} | {self.unit.backend.needs}",
            "fewest_items": _FEWEST_IN_A_BATCH if self.batches_only else 1,
            "most_items": self.most_items,
            "routines": self.routines,
        }


class BaseInLanes(InLanes):
    work, run, header = "base", "ecfast_base_in_lanes", "ecfast_jacobian_lanes.h"

    @property
    def scratch_bytes(self) -> int:
        argument = 1 + self.curve.table_elements
        slots = self.unit.slots + argument + core_limit("LANE_SUM_SLOTS")
        return slots * self.unit.plan.limbs.slot_bytes

    @property
    def tables(self) -> Struct:
        return _base_tables(self.curve)


class PointInLanes(InLanes):
    work, run, header = "point", "ecfast_point_in_lanes", "ecfast_jacobian_lanes.h"


class VerifyInLanes(BaseInLanes):
    work, run = "verify", "ecfast_verify_in_lanes"


class ExtendedBaseInLanes(BaseInLanes):
    run, header = "ecfast_extended_base_in_lanes", "ecfast_extended_lanes.h"


@dataclass(frozen=True)
class ExtendedPointByLoop(Multiplier):
    unit: LadderUnit

    work, run, header = "point", "ecfast_extended_point_by_loop", "ecfast_loop.h"

    @property
    def scratch_bytes(self) -> int:
        return self.unit.scratch_bytes

    def members(self) -> dict[str, Constant]:
        backend = self.unit.backend
        routines = {"ladder": Provided("ladder", prefix=self.unit.prefix)}
        return super().members() | {
            "name": f'"{backend.name}"',
            "needs": f"{self.arithmetic.backend.needs} | {backend.needs}",
            "routines": Struct("ecfast_loop", routines, f"loop_{backend.identifier}"),
        }


_POINT_BY_METHOD: dict[str, type[Multiplier]] = {
    "windows": PointByWindows,
    "glv": PointByWindows,
    "frobenius": PointByFrobenius,
    "ladder": PointByLadder,
}
_IN_LANES: dict[str, tuple[type[InLanes], ...]] = {
    "jacobian": (BaseInLanes, PointInLanes, VerifyInLanes),
    "extended": (ExtendedBaseInLanes,),
}


def multipliers_of(curve: Curve, arithmetic: Arithmetic) -> list[Multiplier]:
    """Those that work in one back end's layout. For each kind of work, the fastest is first."""
    found: list[Multiplier] = [
        ExtendedPointByLoop(curve, arithmetic, x) for x in arithmetic.ladders
    ]
    for unit, served in arithmetic.lanes:
        for kind in _IN_LANES[curve.model]:
            if f"batch_{kind.work}" in served:
                found.append(kind(curve, arithmetic, unit, batches_only=kind.work not in served))

    own: tuple[type[Multiplier], ...]
    if isinstance(curve, ExtendedCurve):
        own = ExtendedBaseByTables, ExtendedPointByLadder, ExtendedVerifyByHalves
    else:
        own = BaseByTables, _POINT_BY_METHOD[curve.method], VerifyBySparseDigits
    return [*found, *(kind(curve, arithmetic) for kind in own)]
