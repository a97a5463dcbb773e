# SPDX-License-Identifier: MPL-2.0
"""Follows a lane routine's terms, to each result as a polynomial with the ranges of its limbs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

from ecfast.prove.claims.lane_kernels import WORD_BITS, Form, Run, Sum
from ecfast.prove.claims.lane_slices import Cell, Slice, Slicer, Term
from ecfast.prove.claims.polynomial import Polynomial
from ecfast.prove.failure import require, within
from ecfast.prove.machines.x86_64_lane_function import LaneModule
from ecfast.prove.model import Representation
from ecfast.prove.readers.lane_assembly import Range


@dataclass(frozen=True, eq=False)
class Element:
    form: Form
    value: Polynomial  # of its limbs, modulo p
    reduced: bool = False  # whether it is whole words, below p


class LaneRoutines:
    """The routines of one file. Outside this class, a polynomial is of the field's own elements."""

    def __init__(self, module: LaneModule, field: Representation, lanes: int, slots: int) -> None:
        self.assembly, self.field, self.p, self.lanes = module.assembly, field, field.modulus, lanes
        slicer = Slicer(module, lanes, slots)
        self.cells: dict[str, dict[Cell, Term]] = {}
        for role, calls in module.routines.items():
            with within(role):
                self.cells[role] = slicer.final_cells(calls)
        self._proved: dict[tuple[Slice, tuple[Form, ...]], tuple[Form, Sum]] = {}
        self._made: dict[tuple[Slice, tuple[Element, ...]], Element] = {}

    def _ranges(self, role: str) -> tuple[Range, ...]:
        return self.assembly.sum_ranges if role.startswith("sum") else self.assembly.ladder_ranges

    def in_limbs(self, role: str, x: Polynomial) -> Element:
        """As the state of this routine may have it."""
        form = Form(self.assembly.width, self._ranges(role))
        return Element(form, x * Polynomial.constant(self.assembly.radix))

    def in_words(self, x: Polynomial) -> Element:
        lower = self.field.words - 1
        ranges = (*[(0, 2**WORD_BITS - 1)] * lower, (0, self.p - 1 >> WORD_BITS * lower))
        return Element(Form(WORD_BITS, ranges), x * Polynomial.constant(self.field.radix), True)

    @staticmethod
    def mask(bit: int) -> Element:
        return Element(Form(WORD_BITS, ((-bit, -bit),)), Polynomial.constant(-bit))

    def results(self, role: str, given: Mapping[Cell, Element]) -> Callable[[Cell], Polynomial]:
        """What each cell ends with, if only these are set. It must suit the next routine."""
        known: dict[Term, Element] = {}

        def element(term: Term) -> Element:
            if isinstance(term, Cell):
                require(term in given, "it reads an element that is not set")
                return given[term]
            if term not in known:
                known[term] = self._applied(term.slice, tuple(map(element, term.inputs)))
            return known[term]

        def result(cell: Cell) -> Polynomial:
            found, radix = element(self.cells[role].get(cell, cell)), self.assembly.radix
            if role.endswith("finish"):
                require(found.reduced, "a result is not in whole words")
                radix = self.field.radix
            else:
                (width, ranges), limits = found.form, self._ranges(role)
                require(
                    (width, len(ranges)) == (self.assembly.width, len(limits)), "a limb is unset"
                )
                fits = (x[0] >= y[0] and x[1] <= y[1] for x, y in zip(ranges, limits, strict=True))
                require(all(fits), "a result may leave the range of its limbs")
            return (found.value * Polynomial.constant(pow(radix, -1, self.p))).reduced(self.p)

        return result

    def lanewise(
        self,
        role: str,
        count: int,
        state: Sequence[Polynomial] = (),
        argument: Sequence[Polynomial] = (),
        bit: int | None = None,
    ) -> list[Polynomial]:
        """The first elements of the state. Each lane must give them from its own cells alone."""
        slots = {("state", i): self.in_limbs(role, x) for i, x in enumerate(state)}
        slots |= {("argument", 1 + i): self.in_words(x) for i, x in enumerate(argument)}
        slots |= {} if bit is None else {("argument", 0): self.mask(bit)}
        found = []
        for lane in range(self.lanes):
            result = self.results(role, {Cell(*slot, lane): x for slot, x in slots.items()})
            found.append([result(Cell("state", i, lane)) for i in range(count)])
        require(all(each == found[0] for each in found), "its lanes do different things")
        return found[0]

    def sources(self, role: str, cells: Sequence[Cell]) -> set[Cell]:
        """The cells of the state that these are made from."""
        waiting = [self.cells[role].get(cell, cell) for cell in cells]
        seen: set[Term] = set()
        while waiting:
            if (term := waiting.pop()) not in seen:
                seen.add(term)
                waiting += () if isinstance(term, Cell) else term.inputs
        return {term for term in seen if isinstance(term, Cell) and term.area == "state"}

    def _applied(self, slice_: Slice, inputs: tuple[Element, ...]) -> Element:
        """A kernel whose name says so must make whole words, and any other makes limbs."""
        copied = [("limb", (0, i)) for i in range(len(self.assembly.sum_ranges))]
        if [slice_.steps[i] for i in slice_.limbs] == copied:
            return inputs[0]
        if (slice_, inputs) not in self._made:
            packs = slice_.kernel.startswith("kernel_pack")
            key = slice_, tuple(each.form for each in inputs)
            if key not in self._proved:
                with within(slice_.kernel):
                    self._proved[key] = self._prove(Run(*key), packs=packs)
            form, terms = self._proved[key]
            value = Polynomial({})
            for factors, c in terms.items():
                value += reduce(mul, (inputs[i].value for i in factors), Polynomial.constant(c))
            self._made[slice_, inputs] = Element(form, value.reduced(self.p), packs)
        return self._made[slice_, inputs]

    def _prove(self, run: Run, *, packs: bool) -> tuple[Form, Sum]:
        if not packs:
            return Form(self.assembly.width, run.ranges), run.residue(self.assembly.width, self.p)
        require(len(run.ranges) == self.field.words, "it does not write each word")
        run.require_reduced_words(self.p)
        return Form(WORD_BITS, run.ranges), {(0,): 1}
