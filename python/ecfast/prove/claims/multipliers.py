# SPDX-License-Identifier: MPL-2.0
"""The prover's own account of each kind of multiplier: what it may serve, and what it must have.

Each class follows the declaration of its `run` in the core's header.
"""

from dataclasses import dataclass
from typing import ClassVar

from ecfast._base.sources import core_limit
from ecfast.prove.claims.layout import Constants, entry_elements
from ecfast.prove.failure import require, within
from ecfast.prove.readers.structs import Struct

_WEIERSTRASS = ("jacobian", "edwards", "binary")
_DIGIT_BYTES = 2

GENERAL_ADDEND_SLOTS = 5  # the argument of sum_add_general, with its masks


@dataclass(frozen=True)
class Multiples:
    """Blocks that follow each other, each given by some exponents i.

    Entry j of a block must be G times the sum of +-2^i, with + for the last i, and for the rth
    wherever bit r of j is set. With neighbouring exponents, those are the odd multiples of a point.
    """

    symbol: str
    blocks: tuple[range, ...]
    is_secret: bool = False  # whether a lookup reads it

    @property
    def window(self) -> int:
        return max(map(len, self.blocks))


@dataclass(frozen=True)
class Multiplier:
    """As it stands, one that takes a single item and has only its back end's routines."""

    constants: Constants
    members: Struct

    work: ClassVar[str]
    run: ClassVar[str]
    header: ClassVar[str]
    families: ClassVar[tuple[str, ...]] = _WEIERSTRASS
    methods: ClassVar[tuple[str, ...]] = ("windows", "glv", "frobenius", "ladder")
    routines_type: ClassVar[str] = ""  # only one that works in lanes has routines of its own

    def tables(self) -> list[Multiples]:
        require(self.members.text("tables") == "NULL", "tables is wrong")
        return []

    def scratch_bytes(self) -> int:
        return 0

    def check_items(self, fewest: int, most: int) -> None:
        """The dispatcher counts on this one to take whatever the others leave."""
        require(fewest == most == 1, "it must take one item")

    def check_routines(self) -> None:
        require(self.members.text("routines") == "NULL", "routines is wrong")

    def check(self) -> None:
        members, constants = self.members, self.constants
        suits = constants.family in self.families and constants.method in self.methods
        require(suits, "it does not suit this curve")
        self.check_items(members.count("fewest_items"), members.count("most_items"))
        may_be_passed_over = bool(self.routines_type)
        require(members.count("is_marginal") <= may_be_passed_over, "is_marginal is wrong")
        self.check_routines()
        self.tables()
        needed = self.scratch_bytes()
        require(members.word("scratch_bytes") == needed, f"scratch_bytes must be {needed}")
        room = min(core_limit("MAX_SCRATCH_BYTES"), 2**16 - 1)
        require(needed <= room, "the core has no room for its scratch")

    def own_table_bytes(self, window: int) -> int:
        """For the odd multiples of a point in Weierstrass form, and the spare room to make them."""
        elements = 3 if self.constants.family == "jacobian" else 5
        return (1 << window - 1) * elements * self.constants.field.element_bytes

    def base_tables(self) -> Multiples:
        """The argument in ecfast_multiply.c needs each bit of a scalar in just one term."""
        tables = self.members.pointed("tables", "ecfast_tables")
        lowest, rows, teeth, spacing = map(tables.count, ("lowest", "rows", "teeth", "spacing"))
        bits = self.constants.params.order.bit_length()
        require(min(lowest, rows, teeth, spacing) > 0, "the comb lacks a part")
        require(lowest + rows * spacing == bits, "the comb does not fit a scalar")
        require(max(lowest, teeth) <= core_limit("MAX_TEETH"), "the comb has too many teeth")
        require(spacing in (1, 2, 4), "the core cannot read a term with this spacing")
        tall_rows, exponents, blocks = tables.count("tall_rows"), range(lowest, bits, spacing), []
        require(tall_rows == rows or (tall_rows < rows and teeth > 1), "tall_rows is out of range")
        require(tall_rows % teeth == 0 and tall_rows > 0, "tall_rows is not of whole blocks")
        while exponents:
            size = teeth if rows - len(exponents) < tall_rows else teeth - 1
            blocks.append(exponents[:size])
            exponents = exponents[size:]
        return Multiples(tables.table("points"), (range(lowest), *blocks), is_secret=True)

    def sparse_table(self, name: str, first: int) -> Multiples:
        tables = self.members.pointed("tables", "ecfast_sparse_tables")
        window = tables.count("window")
        check_window(self.constants, window, "MAX_TABLE_WINDOW")
        return Multiples(tables.table(name), (range(first, first + window),))


def check_window(constants: Constants, window: int, limit: str) -> None:
    """What the argument in ecfast_multiply.c needs of it, and what the core has room for."""
    suits = 2 <= window <= core_limit(limit) and 2**window < constants.params.order
    require(suits, "a window is out of range")


class BaseByTables(Multiplier):
    work, run, header = "base", "ecfast_base_by_tables", "ecfast_multiply.h"

    def tables(self) -> list[Multiples]:
        return [self.base_tables()]


class PointByWindows(Multiplier):
    work, run, header = "point", "ecfast_point_by_windows", "ecfast_multiply.h"
    methods: ClassVar[tuple[str, ...]] = ("windows", "glv")

    def scratch_bytes(self) -> int:
        return self.own_table_bytes(self.constants.curve.count("window"))


class PointByFrobenius(PointByWindows):
    run, header = "ecfast_point_by_frobenius", "ecfast_multiply_frobenius.h"
    families, methods = ("binary",), ("frobenius",)


class PointByLadder(Multiplier):
    work, run, header = "point", "ecfast_point_by_ladder", "ecfast_multiply_ladder.h"
    families, methods = ("binary",), ("ladder",)


class PointByCollinearLadder(Multiplier):
    work, run, header = "point", "ecfast_point_by_collinear_ladder", "ecfast_collinear.h"
    families, methods = ("jacobian",), ("windows",)

    def check(self) -> None:
        super().check()
        require(self.constants.params.a != 0, "it needs an a that is not 0")


class VerifyBySparseDigits(Multiplier):
    work, run, header = "verify", "ecfast_verify_by_sparse_digits", "ecfast_multiply_vartime.h"

    def tables(self) -> list[Multiples]:
        return [self.sparse_table("lower", 0)]

    def scratch_bytes(self) -> int:
        order_bytes = (self.constants.params.order.bit_length() + 7) // 8
        digits = 2 * (8 * order_bytes + core_limit("SPARE_DIGITS"))
        window = min(self.constants.curve.count("window"), core_limit("VARTIME_WINDOW"))
        return digits * _DIGIT_BYTES + self.own_table_bytes(window)


class ExtendedBaseByTables(BaseByTables):
    run, header = "ecfast_extended_base_by_tables", "ecfast_extended.h"
    families = ("extended",)


class ExtendedPointByLadder(Multiplier):
    work, run, header = "point", "ecfast_extended_point_by_ladder", "ecfast_extended.h"
    families = ("extended",)


class ExtendedVerifyByHalves(Multiplier):
    work, run, header = "verify", "ecfast_extended_verify_by_halves", "ecfast_extended_vartime.h"
    families = ("extended",)

    def tables(self) -> list[Multiples]:
        half = self.constants.params.order.bit_length() // 2
        return [self.sparse_table("lower", 0), self.sparse_table("upper", half)]

    def scratch_bytes(self) -> int:
        field = self.constants.field
        entries, digits = 1 << core_limit("VARTIME_WINDOW"), 4 * (field.modulus.bit_length() + 2)
        return entries * 4 * field.element_bytes + digits * _DIGIT_BYTES


def argument_slots(family: str) -> dict[str, int]:
    """For each group of lane routines, with the slot of the masks."""
    return {"sum": 1 + entry_elements(family), "ladder": 1 + core_limit("LANE_LADDER_ELEMENTS")}


class InLanes(Multiplier):
    """Its routines are checked with the wiring, and their sizes with the file that has them."""

    families: ClassVar[tuple[str, ...]] = ("jacobian", "edwards")
    routines_type = "ecfast_lanes"
    groups: ClassVar[tuple[str, ...]] = ("sum",)  # of the routines that it runs

    @property
    def lanes(self) -> Struct:
        return self.members.pointed("routines", self.routines_type)

    def check_items(self, fewest: int, most: int) -> None:
        lanes = self.lanes.count("count")
        require(most == lanes, f"most_items must be {lanes}")
        require(0 < fewest < 256, "fewest_items is wrong")

    def check_routines(self) -> None:
        for member in ("count", "sum_slots", "ladder_slots"):
            self.lanes.count(member)
        is_edwards, a = self.constants.family == "edwards", self.constants.params.a
        require(not is_edwards or a != 0, "the ladder of this family needs an a that is not 0")

    def scratch_bytes(self) -> int:
        arguments = argument_slots(self.constants.family)
        slots = max(self.lanes.count(f"{x}_slots") + arguments[x] for x in self.groups)
        return slots * self.lanes.count("slot_words") * self.members.word_bits // 8


class BaseInLanes(InLanes):
    work, run, header = "base", "ecfast_base_in_lanes", "ecfast_prime_lanes.h"

    def tables(self) -> list[Multiples]:
        return [self.base_tables()]


class PointInLanes(InLanes):
    work, run, header = "point", "ecfast_point_in_lanes", "ecfast_prime_lanes.h"
    groups = ("ladder",)


class VerifyInLanes(BaseInLanes):
    work, run = "verify", "ecfast_verify_in_lanes"
    groups = ("sum", "ladder")


class _Paired(InLanes):
    def check_items(self, fewest: int, most: int) -> None:
        require(self.lanes.count("count") == 2 * core_limit("QUAD"), "it needs two quads")
        require(fewest == most == 1, "it must take one item")


class _OnPairedHalves(_Paired):
    header, methods = "ecfast_paired_halves.h", ("glv",)

    def check(self) -> None:
        super().check()
        steps = self.constants.of_method.count("ladder_steps")
        require(self.constants.params.order >> steps + 2, "a ladder's step may be exceptional")


class PointByPairedHalves(_OnPairedHalves, PointInLanes):
    run = "ecfast_point_by_paired_halves"


class VerifyByPairedHalves(_OnPairedHalves, VerifyInLanes):
    run = "ecfast_verify_by_paired_halves"


class VerifyByShortRatio(_Paired, VerifyInLanes):
    run, header = "ecfast_verify_by_short_ratio", "ecfast_paired_ratio.h"

    def check(self) -> None:
        super().check()
        require(self.constants.params.cofactor == 1, "it does not suit a curve with a cofactor")


class ExtendedBaseInLanes(BaseInLanes):
    run, header = "ecfast_extended_base_in_lanes", "ecfast_extended_lanes.h"
    families = ("extended",)


class ExtendedPointInLanes(PointInLanes):
    run, header = "ecfast_extended_point_in_lanes", "ecfast_extended_lanes.h"
    families = ("extended",)

    def check_items(self, fewest: int, most: int) -> None:
        """The core would give a single item to ladder_across, which this family lacks."""
        super().check_items(fewest, most)
        require(fewest > 1, "fewest_items is wrong")


class ExtendedVerifyInLanes(ExtendedBaseInLanes):
    work, run = "verify", "ecfast_extended_verify_in_lanes"

    def scratch_bytes(self) -> int:
        lanes, element_bytes = self.lanes, self.constants.field.element_bytes
        workspace = (lanes.count("sum_slots") + GENERAL_ADDEND_SLOTS) * lanes.count("slot_words")
        addends = 2 * lanes.count("count") << core_limit("LANE_VERIFY_WINDOW") - 1
        return workspace * self.members.word_bits // 8 + addends * 4 * element_bytes


class ExtendedPointByLoop(Multiplier):
    """Its routine is checked with the wiring, and its scratch with the file that has it."""

    work, run, header = "point", "ecfast_extended_point_by_loop", "ecfast_loop.h"
    families = ("extended",)
    routines_type = "ecfast_loop"

    def check_routines(self) -> None:
        self.members.pointed("routines", self.routines_type)

    def scratch_bytes(self) -> int:
        return self.members.count("scratch_bytes")


_KINDS: tuple[type[Multiplier], ...] = (
    *(BaseByTables, PointByWindows, PointByFrobenius, PointByLadder, VerifyBySparseDigits),
    *(ExtendedBaseByTables, ExtendedPointByLadder, ExtendedVerifyByHalves, PointByCollinearLadder),
    *(BaseInLanes, PointInLanes, VerifyInLanes),
    *(PointByPairedHalves, VerifyByPairedHalves, VerifyByShortRatio),
    *(ExtendedBaseInLanes, ExtendedPointInLanes, ExtendedVerifyInLanes, ExtendedPointByLoop),
)


def kind_of(members: Struct) -> type[Multiplier]:
    found = [kind for kind in _KINDS if kind.run == members.text("run")]
    require(found, "run is not a function that the prover knows")
    return found[0]


def multipliers_of(constants: Constants) -> list[Multiplier]:
    """Those of one back end, for every kind of work."""
    listed = constants.curve.inner("multipliers")
    members = (listed.inner(str(i)) for i in range(listed.count("count")))
    return [kind_of(each)(constants, each) for each in members]


def tables_of(constants: Constants) -> list[Multiples]:
    found = []
    for each in multipliers_of(constants):
        with within(each.run):
            found += each.tables()
    return list(dict.fromkeys(found))
