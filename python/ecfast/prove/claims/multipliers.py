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


@dataclass(frozen=True)
class Multiples:
    """A table that must have (2j + 1) * 2^(first + t * stride) * G, for t below `count`."""

    symbol: str
    window: int
    first: int = 0
    stride: int = 0
    count: int = 1
    is_secret: bool = False  # whether a lookup reads it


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

    def window_of(self, tables: Struct) -> int:
        window = tables.count("window")
        check_window(self.constants, window, "MAX_TABLE_WINDOW")
        return window

    def base_tables(self) -> Multiples:
        tables = self.members.pointed("tables", "ecfast_tables")
        window, count = self.window_of(tables), tables.count("count")
        stride, bits = window * tables.count("passes"), self.constants.params.order.bit_length()
        fits = (count - 1) * stride < bits <= count * stride
        require(fits, "the base tables do not fit a scalar")
        return Multiples(tables.table("points"), window, 0, stride, count, is_secret=True)

    def sparse_table(self, name: str, first: int) -> Multiples:
        tables = self.members.pointed("tables", "ecfast_sparse_tables")
        return Multiples(tables.table(name), self.window_of(tables), first)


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


class InLanes(Multiplier):
    """Its routines are checked with the wiring, and their sizes with the file that has them."""

    families: ClassVar[tuple[str, ...]] = ("jacobian",)
    routines_type = "ecfast_lanes"

    @property
    def lanes(self) -> Struct:
        return self.members.pointed("routines", self.routines_type)

    def check_items(self, fewest: int, most: int) -> None:
        lanes = self.lanes.count("count")
        require(most == lanes, f"most_items must be {lanes}")
        require(0 < fewest < 256, "fewest_items is wrong")

    def check_routines(self) -> None:
        self.lanes.count("count")

    def slots_after_the_state(self) -> int:
        return core_limit("LANE_ARGUMENT_SLOTS")

    def scratch_bytes(self) -> int:
        slots = self.lanes.count("slots") + self.slots_after_the_state()
        return slots * self.lanes.count("slot_words") * self.members.word_bits // 8


class BaseInLanes(InLanes):
    work, run, header = "base", "ecfast_base_in_lanes", "ecfast_jacobian_lanes.h"

    def slots_after_the_state(self) -> int:
        for_sums = 1 + entry_elements(self.constants.family) + core_limit("LANE_SUM_SLOTS")
        return max(for_sums, super().slots_after_the_state())

    def tables(self) -> list[Multiples]:
        tables = self.base_tables()
        require(tables.count > 1, "lanes need more tables")
        return [tables]


class PointInLanes(InLanes):
    work, run, header = "point", "ecfast_point_in_lanes", "ecfast_jacobian_lanes.h"


class VerifyInLanes(BaseInLanes):
    work, run = "verify", "ecfast_verify_in_lanes"


class ExtendedBaseInLanes(BaseInLanes):
    run, header = "ecfast_extended_base_in_lanes", "ecfast_extended_lanes.h"
    families = ("extended",)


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
    *(ExtendedBaseByTables, ExtendedPointByLadder, ExtendedVerifyByHalves),
    *(BaseInLanes, PointInLanes, VerifyInLanes, ExtendedBaseInLanes, ExtendedPointByLoop),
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
