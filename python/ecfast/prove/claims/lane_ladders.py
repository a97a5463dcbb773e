# SPDX-License-Identifier: MPL-2.0
"""Checks the steps of the ladders in lanes against the group law, as ecfast_lanes.h states them."""

from collections.abc import Sequence
from itertools import product

from ecfast._base.sources import core_limit
from ecfast.prove.claims.collinear import Collinear
from ecfast.prove.claims.extended_routines import LADDER_DOUBLE, LADDER_SUM
from ecfast.prove.claims.lane_elements import Element
from ecfast.prove.claims.lane_routines import LaneRoutines
from ecfast.prove.claims.lane_slices import Cell
from ecfast.prove.claims.polynomial import Polynomial, evaluate
from ecfast.prove.failure import require, within


def check_montgomery_ladder(routines: LaneRoutines) -> None:
    """Q is (x : z) and R is (x2 : z2). The u of their difference is l, and s is (A + 2)/4."""
    values = {name: Polynomial.variable(name) for name in ("x", "z", "x2", "z2", "l", "s")}

    def read(*texts: str) -> list[Polynomial]:
        return [evaluate(text, values).reduced(routines.p) for text in texts]

    def state(q: Sequence[str], r: Sequence[str], bit: int) -> list[Polynomial]:
        points = (r, q) if bit else (q, r)
        return read(*(f"{x} {sign} {z}" for x, z in points for sign in "+-"), "l", "s")

    before, double = (
        state(("x", "z"), ("x2", "z2"), 0),
        [x.format("x2", "z2") for x in LADDER_DOUBLE],
    )
    for bit in (0, 1):
        with within("ladder_start"):
            found = routines.lanewise("ladder_start", 6, (), read("l", "s"), bit)
            require(found == state(("1", "0"), ("l", "1"), bit), "it is wrong")
        with within("ladder_step"):
            found = routines.lanewise("ladder_step", 6, before, (), bit)
            require(found == state(LADDER_SUM, double, bit), "it is wrong")
    with within("ladder_finish"):
        require(routines.lanewise("ladder_finish", 2, before) == read("2*x", "2*z"), "it is wrong")


class CollinearLadder(Collinear):
    """Its start, its steps and its finish, in lanes."""

    def __init__(self, routines: LaneRoutines, *, a_is_zero: bool) -> None:
        super().__init__(routines.p)
        self.routines, self.a_is_zero = routines, a_is_zero

    def check(self) -> None:
        afters = []
        for bit in (0, 1):
            with within("ladder_start"):
                self.check_start(bit)
            with within("ladder_step"):
                found = self.routines.lanewise("ladder_step", 6, self.state, (), bit)
                self.require_step(found, bit)
                afters.append(found[:5])
        for first in range(0, self.routines.lanes, core_limit("QUAD")):
            self._check_quad(first, afters)
        with within("ladder_finish"):
            self.check_finish()

    def _check_quad(self, first: int, afters: list[list[Polynomial]]) -> None:
        """The ladder of lane `first`, across its quad. `afters` has each bit's next state."""
        routines, own = self.routines, [Cell("state", i, first) for i in range(len(self.state))]
        # Each step, with the lanes of the masks that it may read.
        steps = {"ladder_across": [first]} if first == 0 else {}
        if "ladder_pair" in routines.cells:
            steps["ladder_pair"] = list(range(first, first + core_limit("QUAD")))
        with within("ladder_gather"):
            packing = self._packing(own, list(steps))
        for (role, lanes), (bit, after) in product(steps.items(), enumerate(afters)):
            with within(role):
                masks = {Cell("argument", 0, lane): routines.elements.mask(bit) for lane in lanes}
                found = self._from_packed(role, packing, list(packing), masks)
                self.require_same(found, [after[i] for i in packing.values()])
        with within("ladder_across"):
            is_kept = first == 0 or routines.cells["ladder_across"].keys().isdisjoint(packing)
            require(is_kept, "it changes the second quad")
        with within("ladder_spread"):
            self.require_same(self._from_packed("ladder_spread", packing, own, {}), self.state)

    def _packing(self, own: list[Cell], steps: Sequence[str]) -> dict[Cell, int]:
        """Which element of the state is in each cell that a later routine may come to read."""
        routines, state = self.routines, self.state
        live = routines.sources("ladder_spread", own)
        while more := {x for role in steps for x in routines.sources(role, list(live))} - live:
            live |= more
        given = {x: routines.in_limbs("ladder", y) for x, y in zip(own, state, strict=True)}
        result = routines.results("ladder_gather", given)
        held = {cell: result(cell) for cell in sorted(live)}
        require(all(x in state for x in held.values()), "a cell gets no element of the state")
        return {cell: state.index(x) for cell, x in held.items()}

    def _from_packed(
        self, role: str, packing: dict[Cell, int], cells: list[Cell], masks: dict[Cell, Element]
    ) -> list[Polynomial]:
        routines, state = self.routines, self.state
        given = {cell: routines.in_limbs(role, state[i]) for cell, i in packing.items()}
        return list(map(routines.results(role, given | masks), cells))

    def check_start(self, bit: int) -> None:
        """Q = P and R = -2P."""
        self._define_sum("t", "x", "y", "x", rise="3*x^2 + c", run="2*y")
        self.define(
            s="2*y", x0="x*s^2", y0="y*s^3", a0="c*s^4", x1="x0", y1="y0", x2="xt", y2="-yt"
        )
        found = self.routines.lanewise("ladder_start", 6, (), self.read("x", "y", "c"), bit)
        self._require_points(found, bit)

    def check_finish(self) -> None:
        """The argument is on the first curve, which w leads back to. Its x is not 0 if its a is."""
        argument = self.read("xp*w^2", "yp*w^3", "a*w^4")[: 2 if self.a_is_zero else 3]
        self.define(z="xp*yp*w^2" if self.a_is_zero else "a*yp*w^3")
        found = self.routines.lanewise("ladder_finish", 3, self.state + self.read("2*m"), argument)
        self.require_same(found, self.read("xq*w^2*z^2", "yq*w^3*z^3", "z"))
