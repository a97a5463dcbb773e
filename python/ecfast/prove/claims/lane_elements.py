# SPDX-License-Identifier: MPL-2.0
"""What one lane holds of an element: a polynomial modulo p, and the ranges of its limbs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul

from ecfast.prove.claims.lane_kernels import WORD_BITS, Form, Run, Sum
from ecfast.prove.claims.lane_terms import Input, Slice, Terms
from ecfast.prove.claims.polynomial import Polynomial
from ecfast.prove.failure import require, within
from ecfast.prove.model import Representation
from ecfast.prove.readers.lane_claims import LimbLayout, Range


@dataclass(frozen=True, eq=False)
class Element:
    form: Form
    value: Polynomial  # of its limbs, modulo p
    reduced: bool = False  # whether it is whole words, below p


class Elements:
    """Outside this class, a polynomial is of the field's own elements, with no radix."""

    def __init__(self, layout: LimbLayout, field: Representation) -> None:
        self.layout, self.field, self.p = layout, field, field.modulus
        self._proved: dict[tuple[Slice, tuple[Form, ...], bool], tuple[Form, Sum]] = {}
        self._made: dict[tuple[Slice, tuple[Element, ...], bool], Element] = {}

    def in_limbs(self, x: Polynomial, ranges: tuple[Range, ...]) -> Element:
        return Element(Form(self.layout.shifts, ranges), x * Polynomial.constant(self.layout.radix))

    def in_words(self, x: Polynomial) -> Element:
        lower = self.field.words - 1
        ranges = (*[(0, 2**WORD_BITS - 1)] * lower, (0, self.p - 1 >> WORD_BITS * lower))
        return Element(Form.of_words(ranges), x * Polynomial.constant(self.field.radix), True)

    @staticmethod
    def mask(bit: int) -> Element:
        return Element(Form.of_words(((-bit, -bit),)), Polynomial.constant(-bit))

    def from_limbs(self, x: Element, limits: Sequence[Range]) -> Polynomial:
        """Its limbs must be within these."""
        shifts, ranges = x.form
        require((shifts, len(ranges)) == (self.layout.shifts, len(limits)), "a limb is unset")
        fits = (a[0] >= b[0] and a[1] <= b[1] for a, b in zip(ranges, limits, strict=True))
        require(all(fits), "a result may leave the range of its limbs")
        return self._over(x.value, self.layout.radix)

    def from_words(self, x: Element) -> Polynomial:
        require(x.reduced, "a result is not in whole words")
        return self._over(x.value, self.field.radix)

    def from_reduced_limbs(self, slice_: Slice, inputs: tuple[Element, ...]) -> Polynomial:
        """What a slice makes of these, which must be fully reduced."""
        Run(slice_, [each.form for each in inputs]).require_reduced_limbs(
            self.layout.shifts, self.p
        )
        return self._over(self.applied(slice_, inputs, packs=False).value, self.layout.radix)

    def _over(self, x: Polynomial, radix: int) -> Polynomial:
        return (x * Polynomial.constant(pow(radix, -1, self.p))).reduced(self.p)

    def applied(self, slice_: Slice, inputs: tuple[Element, ...], *, packs: bool) -> Element:
        """What a slice makes of these. It must make whole words if it `packs`, and else limbs."""
        copied = [("limb", (0, i)) for i in range(self.layout.count)]
        if [slice_.steps[i] for i in slice_.limbs] == copied:
            return inputs[0]
        if (slice_, inputs, packs) not in self._made:
            forms = tuple(each.form for each in inputs)
            if (slice_, forms, packs) not in self._proved:
                with within(slice_.name):
                    self._proved[slice_, forms, packs] = self._prove(
                        Run(slice_, forms), packs=packs
                    )
            form, terms = self._proved[slice_, forms, packs]
            value = Polynomial({})
            for factors, c in terms.items():
                value += reduce(mul, (inputs[i].value for i in factors), Polynomial.constant(c))
            self._made[slice_, inputs, packs] = Element(form, value.reduced(self.p), packs)
        return self._made[slice_, inputs, packs]

    def _prove(self, run: Run, *, packs: bool) -> tuple[Form, Sum]:
        if not packs:
            return Form(self.layout.shifts, run.ranges), run.residue(self.layout.shifts, self.p)
        require(len(run.ranges) == self.field.words, "it does not write each word")
        run.require_reduced_words(self.p)
        return Form.of_words(run.ranges), {(0,): 1}


class NamedElements:
    """Those whose limbs a file names. Each is proved when something that matters first reads it."""

    def __init__(self, terms: Terms, elements: Elements) -> None:
        self.terms, self.elements = terms, elements
        self.numbers: dict[str, int] = {}  # by name; a name that is taken out can be used again
        self.known: dict[Input, Element] = {}
        self._names: list[str] = []  # by number
        self._limbs: dict[Input, dict[int, int]] = {}
        self._open: set[Input] = set()

    def number(self, name: str) -> int:
        if name not in self.numbers:
            self.numbers[name] = len(self._names)
            self._names.append(name)
        return self.numbers[name]

    def add_limb(self, name: str, lane: int, index: int, word: int) -> int:
        """Returns the term that stands for this word from now on."""
        source = Input(self.number(name), lane)
        limbs = self._limbs.setdefault(source, {})
        require(index not in limbs, f"{name}[{index}] is named twice")
        require(source not in self.known, f"{name} gets a limb too late")
        limbs[index] = word
        return self.terms.limb(source, index)

    def sliced(self, name: str, words: Sequence[int]) -> tuple[Slice, tuple[Element, ...]]:
        slice_, inputs = self.terms.sliced(name, words)
        return slice_, tuple(map(self._element, inputs))

    def made(self, name: str, words: Sequence[int], *, packs: bool) -> Element:
        return self.elements.applied(*self.sliced(name, words), packs=packs)

    def _element(self, source: Input) -> Element:
        if source not in self.known:
            name, limbs = self._names[source.element], self._limbs.get(source, {})
            indices = range(self.elements.layout.count)
            require(limbs.keys() == set(indices), f"lane {source.lane} of {name} is not all set")
            require(source not in self._open, f"{name} is made from itself")
            self._open.add(source)
            self.known[source] = self.made(name, [limbs[i] for i in indices], packs=False)
        return self.known[source]
