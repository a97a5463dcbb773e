# SPDX-License-Identifier: MPL-2.0
"""The multipliers that a curve lists, with one class for each kind. See ecfast_multiplier.h.

The declaration of each kind's `run` says what its tables, routines and scratch must be.
"""

from dataclasses import asdict, dataclass
from typing import ClassVar

from ecfast._base.sources import core_limit
from ecfast.gen.backends.lane_rule import is_marginal
from ecfast.gen.backends.lanes import LANE_BACKENDS
from ecfast.gen.backends.plan import Arithmetic
from ecfast.gen.backends.x86_64_ladder import LadderUnit
from ecfast.gen.backends.x86_64_lanes import LaneUnit
from ecfast.gen.curves.comb import Comb
from ecfast.gen.curves.constants import Constant, Members, Provided, Struct
from ecfast.gen.curves.curve import Curve
from ecfast.gen.curves.extended import ExtendedCurve
from ecfast.gen.curves.jacobian import JacobianCurve

KINDS_OF_WORK = ("base", "point", "verify")

_FEWEST_IN_A_BATCH = 3
_DIGIT_BYTES = 2
_MOST_SCRATCH_FOR_EDDSA = 13 * 1024  # with its run and frames, a batch then needs under 26 KB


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
            "is_marginal": 0,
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


def _comb_tables(curve: Curve, comb: Comb) -> Struct:
    members: Members = {"points": curve.comb_tables[comb], **asdict(comb)}
    return Struct("ecfast_tables", members, comb.name)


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
        return _comb_tables(self.curve, self.curve.comb)


class PointByWindows(Multiplier):
    work, run, header = "point", "ecfast_point_by_windows", "ecfast_multiply.h"

    @property
    def scratch_bytes(self) -> int:
        return self.table_bytes(self.curve.tuning.window)


class PointByFrobenius(PointByWindows):
    run, header = "ecfast_point_by_frobenius", "ecfast_multiply_frobenius.h"


class PointByLadder(Multiplier):
    work, run, header = "point", "ecfast_point_by_ladder", "ecfast_multiply_ladder.h"


class PointByCollinearLadder(Multiplier):
    work, run, header = "point", "ecfast_point_by_collinear_ladder", "ecfast_collinear.h"


def has_collinear_ladder(curve: Curve, arithmetic: Arithmetic) -> bool:
    return curve.model == "jacobian" and arithmetic.unit_with("ladder_step") is not None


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

    groups: ClassVar[tuple[str, ...]]  # of the routines that it runs

    @classmethod
    def listed(
        cls, curve: Curve, arithmetic: Arithmetic, unit: LaneUnit, *, batches_only: bool
    ) -> list["InLanes"]:
        return [cls(curve, arithmetic, unit, batches_only)]

    @property
    def fewest_in_a_batch(self) -> int:
        return _FEWEST_IN_A_BATCH

    @property
    def most_items(self) -> int:
        return self.unit.plan.limbs.unit.lanes

    @property
    def scratch_bytes(self) -> int:
        return max(map(self.unit.workspace_bytes, self.groups))

    @property
    def routines(self) -> Constant:
        unit, limbs = self.unit, self.unit.plan.limbs
        roles = (each.routine.formula.name for each in unit.plan.routines)
        members: Members = {
            "count": limbs.unit.lanes,
            "slot_words": limbs.slot_bytes // 8,
            **{f"{x}_slots": unit.slots(x) for x in ("sum", "ladder")},
            **{role: Provided(role, prefix=unit.prefix) for role in roles},
            "gather": Provided("gather", "ecfast_gather", prefix=unit.prefix),
        }
        return Struct("ecfast_lanes", members, f"with_{unit.backend.identifier}")

    def members(self) -> dict[str, Constant]:
        return super().members() | {
            "name": f'"{self.unit.backend.name}"',
            "is_marginal": int(is_marginal(self.curve, self.unit.backend.name, self.work)),
            "needs": f"{self.arithmetic.backend.needs} | {self.unit.backend.needs}",
            "fewest_items": self.fewest_in_a_batch if self.batches_only else 1,
            "most_items": self.most_items,
            "routines": self.routines,
        }


class BaseInLanes(InLanes):
    work, run, header = "base", "ecfast_base_in_lanes", "ecfast_prime_lanes.h"
    groups: ClassVar[tuple[str, ...]] = ("sum",)

    @classmethod
    def listed(
        cls, curve: Curve, arithmetic: Arithmetic, unit: LaneUnit, *, batches_only: bool
    ) -> list[InLanes]:
        """A batch fills the lanes with fewer passes, and so has fewer to join."""
        for_batches = cls(curve, arithmetic, unit, batches_only=True)
        for_any = cls(curve, arithmetic, unit, batches_only=False)
        if batches_only:
            return [for_batches]
        return [for_any] if curve.comb == curve.lane_comb else [for_batches, for_any]

    @property
    def tables(self) -> Struct:
        return _comb_tables(
            self.curve, self.curve.comb if self.batches_only else self.curve.lane_comb
        )


class PointInLanes(InLanes):
    work, run, header = "point", "ecfast_point_in_lanes", "ecfast_prime_lanes.h"
    groups = ("ladder",)

    @classmethod
    def listed(
        cls, curve: Curve, arithmetic: Arithmetic, unit: LaneUnit, *, batches_only: bool
    ) -> list[InLanes]:
        if batches_only or not (_has_pairs(unit) and _halves_suit_a_ladder(curve)):
            return [cls(curve, arithmetic, unit, batches_only)]
        paired = PointByPairedHalves(curve, arithmetic, unit, batches_only=False)
        return [cls(curve, arithmetic, unit, batches_only=True), paired]


class VerifyInLanes(BaseInLanes):
    work, run = "verify", "ecfast_verify_in_lanes"
    groups = ("sum", "ladder")

    @classmethod
    def listed(
        cls, curve: Curve, arithmetic: Arithmetic, unit: LaneUnit, *, batches_only: bool
    ) -> list[InLanes]:
        """A short ratio serves only a sum whose x is claimed, so the whole ladder follows it."""

        def made(kind: type[InLanes], *, batches_only: bool = False) -> InLanes:
            return kind(curve, arithmetic, unit, batches_only)

        if not batches_only and _has_pairs(unit):
            if _halves_suit_a_ladder(curve):
                return [made(cls, batches_only=True), made(VerifyByPairedHalves)]
            if curve.params.cofactor == 1:
                return [made(cls, batches_only=True), made(VerifyByShortRatio), made(cls)]
        return super().listed(curve, arithmetic, unit, batches_only=batches_only)


def _has_pairs(unit: LaneUnit) -> bool:
    return any(each.routine.formula.name == "ladder_pair" for each in unit.plan.routines)


def _halves_suit_a_ladder(curve: Curve) -> bool:
    glv = curve.endomorphism if isinstance(curve, JacobianCurve) else None
    return glv is not None and 4 << glv.ladder_steps <= curve.order


class _Paired(InLanes):
    @property
    def most_items(self) -> int:
        return 1


class PointByPairedHalves(_Paired, PointInLanes):
    run, header = "ecfast_point_by_paired_halves", "ecfast_paired_halves.h"


class VerifyByPairedHalves(_Paired, VerifyInLanes):
    run, header = "ecfast_verify_by_paired_halves", "ecfast_paired_halves.h"


class VerifyByShortRatio(_Paired, VerifyInLanes):
    run, header = "ecfast_verify_by_short_ratio", "ecfast_paired_ratio.h"


class ExtendedBaseInLanes(BaseInLanes):
    run, header = "ecfast_extended_base_in_lanes", "ecfast_extended_lanes.h"


class ExtendedPointInLanes(PointInLanes):
    run, header = "ecfast_extended_point_in_lanes", "ecfast_extended_lanes.h"

    @property
    def fewest_in_a_batch(self) -> int:
        """A single item is nearly as fast as one of a full batch."""
        return 3 * self.most_items // 4


class ExtendedVerifyInLanes(ExtendedPointInLanes):
    work, run = "verify", "ecfast_extended_verify_in_lanes"

    @classmethod
    def listed(
        cls, curve: Curve, arithmetic: Arithmetic, unit: LaneUnit, *, batches_only: bool
    ) -> list[InLanes]:
        """Every lane has tables of its own, so a wide field would take too much stack."""
        found = super().listed(curve, arithmetic, unit, batches_only=batches_only)
        return [each for each in found if each.scratch_bytes <= _MOST_SCRATCH_FOR_EDDSA]

    @property
    def scratch_bytes(self) -> int:
        workspace = (self.unit.slots("sum") + 1 + 4) * self.unit.plan.limbs.slot_bytes
        addends = 2 << core_limit("LANE_VERIFY_WINDOW") - 1
        return workspace + self.most_items * addends * 4 * self.element_bytes

    @property
    def tables(self) -> Struct:
        return _comb_tables(self.curve, self.curve.comb)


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
        needs = [self.arithmetic.backend.needs, backend.needs]
        name = f"loop_{backend.identifier}"
        if self.unit.is_wide:
            needs, name = [*needs, "ECFAST_CPU_WIDE"], f"wide_{name}"
        return super().members() | {
            "name": f'"{backend.name}"',
            "is_marginal": int(is_marginal(self.curve, backend.name, self.work)),
            "needs": " | ".join(needs),
            "routines": Struct("ecfast_loop", routines, name),
        }


_POINT_BY_METHOD: dict[str, type[Multiplier]] = {
    "windows": PointByWindows,
    "glv": PointByWindows,
    "frobenius": PointByFrobenius,
    "ladder": PointByLadder,
}
_IN_LANES: dict[str, tuple[type[InLanes], ...]] = {
    "jacobian": (BaseInLanes, PointInLanes, VerifyInLanes),
    "edwards": (BaseInLanes, PointInLanes, VerifyInLanes),
    "extended": (ExtendedBaseInLanes, ExtendedPointInLanes, ExtendedVerifyInLanes),
}


def multipliers_of(curve: Curve, arithmetic: Arithmetic) -> list[Multiplier]:
    """Those that work in one back end's layout. For each kind of work, the fastest is first."""
    found: list[Multiplier] = []
    for backend in LANE_BACKENDS:
        for unit, served in (each for each in arithmetic.lanes if each[0].backend == backend):
            for kind in (x for x in _IN_LANES[curve.model] if f"batch_{x.work}" in served):
                found += kind.listed(curve, arithmetic, unit, batches_only=kind.work not in served)
        loops = (each for each in arithmetic.ladders if each.backend == backend)
        found += [ExtendedPointByLoop(curve, arithmetic, each) for each in loops]

    own: tuple[type[Multiplier], ...]
    if isinstance(curve, ExtendedCurve):
        own = ExtendedBaseByTables, ExtendedPointByLadder, ExtendedVerifyByHalves
    elif has_collinear_ladder(curve, arithmetic):
        own = BaseByTables, PointByCollinearLadder, VerifyBySparseDigits
    else:
        own = BaseByTables, _POINT_BY_METHOD[curve.method], VerifyBySparseDigits
    return [*found, *(kind(curve, arithmetic) for kind in own)]
