# SPDX-License-Identifier: MPL-2.0
"""A formula as steps on whole elements, with a carry wherever a limb's range asks for one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Literal

from ecfast.gen.formulas.routine import Line, Routine
from ecfast.gen.lanes.ranges import Bounds, Range, Unfit, exactly, hull, signed, unsigned, within
from ecfast.gen.neon.columns import product_bounds, term_count
from ecfast.gen.neon.field import LIMB_BITS, LimbField

_LARGEST_SHIFTED_FACTOR = 16  # a larger factor of a sum takes a product
_MOST_NARROWINGS = 6  # of the operands of one step
_CARRY_COST = 2  # for each limb, in products of limbs

Kind = Literal["state", "argument", "constant", "sum", "choice", "carry", "product", "reduce"]


@dataclass(eq=False)
class Step:
    """It makes one element. What its `numbers` are depends on its kind:

    state, argument     which element of that it reads
    constant            its limbs
    sum                 the factor of each input
    choice              which element of the argument has the bit that picks the second input
    """

    kind: Kind
    name: str
    bounds: Bounds
    inputs: tuple["Step", ...] = ()
    numbers: tuple[int, ...] = ()

    @property
    def is_square(self) -> bool:
        return self.inputs[0] is self.inputs[1]


@dataclass(frozen=True)
class Plan:
    formula: Routine
    steps: list[Step]  # each after its inputs
    results: dict[int, Step]  # for the elements of the state that change


@cache
def field_for(p: int, routines: tuple[Routine, ...]) -> LimbField:
    """The cheaper of the first two layouts that have room for these routines."""

    def costs() -> Iterator[tuple[int, LimbField]]:
        for field in LimbField.candidates(p):
            with suppress(Unfit):
                yield sum(_cost(field, plan_of(field, each)) for each in routines), field

    return min(islice(costs(), 2), key=lambda each: each[0])[1]


@cache
def plan_of(field: LimbField, formula: Routine) -> Plan:
    return _Planner(field, formula).plan()


def _cost(field: LimbField, plan: Plan) -> int:
    products = sum(term_count(field, square=x.is_square) for x in plan.steps if x.kind == "product")
    return products + _CARRY_COST * field.count * sum(x.kind == "carry" for x in plan.steps)


class _Planner:
    """Each method raises Unfit if the layout has no room."""

    def __init__(self, field: LimbField, formula: Routine) -> None:
        self.field, self.formula = field, formula
        self._steps: dict[object, Step] = {}
        self._narrowed: dict[Step, Step] = {}
        self._values: dict[str, Step] = {}
        self._is_multiplying_by_one = False  # whose factor cannot itself wait for such a product
        areas: dict[Kind, Sequence[str]] = {"state": formula.state, "argument": formula.argument}
        for kind, names in areas.items():
            for i, name in enumerate(names):
                self._values[name] = self._step(kind, name, field.bounds, numbers=(i,))

    def plan(self) -> Plan:
        first = dict(self._values)
        for line in self.formula.unfused().lines:
            self._values[line.result] = self._result_of(line)
        results = {
            i: self._fitted(self._values[name])
            for i, name in enumerate(self.formula.state)
            if self._values[name] is not first[name]
        }
        needed = set(results.values())
        for step in reversed(self._steps.values()):
            needed.update(step.inputs if step in needed else ())
        return Plan(self.formula, [x for x in self._steps.values() if x in needed], results)

    def _step(
        self, kind: Kind, name: str, bounds: Bounds, *inputs: Step, numbers: Sequence[int] = ()
    ) -> Step:
        step = Step(kind, name, bounds, inputs, tuple(numbers))
        return self._steps.setdefault((kind, inputs, step.numbers), step)

    def _result_of(self, line: Line) -> Step:
        shape, name = line.shape, line.result
        operands = [self._values[each] for each in line.operands]
        if shape.choice:
            x, y = map(self._narrowest, operands[:2])
            bounds = hull(x.bounds, y.bounds)
            return self._step("choice", name, bounds, x, y, numbers=operands[2].numbers)
        if shape.products:
            ((_, i, j),) = shape.products
            return self._product(name, operands[i], operands[j])
        result = self._sum(name, [(factor, operands[i]) for factor, i in shape.linear])
        if shape.divisor > 1:
            return self._times(result, pow(shape.divisor, -1, self.field.modulus))
        if shape.canonical:
            widths = *self.field.widths[:-1], self.field.top_bits
            return self._step("reduce", name, tuple(map(unsigned, widths)), result)
        return result

    def _constant(self, limbs: Sequence[int]) -> Step:
        return self._step("constant", "", tuple(map(exactly, limbs)), numbers=limbs)

    def _times(self, x: Step, residue: int) -> Step:
        field = self.field
        constant = self._constant(field.limbs(residue * field.radix % field.modulus))
        return self._product(x.name, x, constant)

    def _product(self, name: str, a: Step, b: Step) -> Step:
        for _ in range(_MOST_NARROWINGS):
            a, b = self._narrowest(a), self._narrowest(b)
            for x, y in ((a, b), (b, a))[: 1 if b.kind == "constant" else 2]:
                if bounds := product_bounds(self.field, x.bounds, y.bounds, square=x is y):
                    return self._step("product", name, bounds, x, y)
            self._narrow(max((x for x in (a, b) if x.kind != "constant"), key=self._size))
        raise Unfit

    def _sum(self, name: str, terms: Sequence[tuple[int, Step]]) -> Step:
        """Where the whole could overflow a limb, a part of it is carried first."""
        terms = [
            (1, self._times(x, f)) if abs(f) > _LARGEST_SHIFTED_FACTOR else (f, self._narrowest(x))
            for f, x in terms
        ]
        factors, inputs = zip(*terms, strict=True)
        if factors == (1,):
            return terms[0][1]
        bounds = _sum_bounds(terms)
        if all(each.within(signed(LIMB_BITS)) for each in bounds):
            return self._step("sum", name, bounds, *inputs, numbers=factors)
        *rest, (factor, x) = sorted(terms, key=lambda term: abs(term[0]) * self._size(term[1]))
        if not within(x.bounds, self.field.bounds):
            return self._sum(name, [*rest, (factor, self._fitted(x))])
        if factor % 2 == 0:
            half = self._fitted(self._sum(x.name, [(abs(factor) // 2, x)]))
            return self._sum(name, [*rest, (2 if factor > 0 else -2, half)])
        if len(rest) < 2:
            raise Unfit
        return self._sum(name, [(1, self._fitted(self._sum(name, rest))), (factor, x)])

    def _size(self, x: Step) -> float:
        """How far its limbs can be from 0, where 1 is as far as a routine's inputs."""
        pairs = zip(x.bounds, self.field.bounds, strict=True)
        return max(max(-own.low, own.high) / usual.high for own, usual in pairs)

    def _narrowest(self, x: Step) -> Step:
        """Of the elements so far that are congruent to x."""
        while x in self._narrowed:
            x = self._narrowed[x]
        return x

    def _narrow(self, x: Step) -> None:
        """Where the limbs of p are all but full, taking it off a sum is quicker than a carry."""
        middle = (x.bounds[1].low + x.bounds[1].high) >> self.field.widths[1]
        if self.field.wraps and (multiple := round(middle / 2)) and x.kind != "product":
            limbs = [multiple * limb for limb in self.field.limbs(self.field.modulus)]
            self._narrowed[x] = self._sum(x.name, [(1, x), (-1, self._constant(limbs))])
        else:
            self._narrowed[x] = self._fitted(x, always=True)

    def _fitted(self, x: Step, *, always: bool = False) -> Step:
        """Within the field's bounds. A carry narrows the limbs, and a product by 1 the value."""
        bounds = self.field.bounds
        for each in (x, self._narrowest(x)):
            if within(each.bounds, bounds) and not always:
                return each
        result = self._step("carry", x.name, _carry_bounds(self.field, x.bounds), x)
        if not within(result.bounds, bounds) and not self._is_multiplying_by_one:
            self._is_multiplying_by_one = True
            result = self._times(result, 1)
            self._is_multiplying_by_one = False
        if not within(result.bounds, bounds):
            raise Unfit
        self._narrowed.setdefault(x, result)
        return result


def _sum_bounds(terms: Sequence[tuple[int, Step]]) -> Bounds:
    total = [exactly(0)] * len(terms[0][1].bounds)
    for factor, x in terms:
        total = [y.plus(z.times(exactly(factor))) for y, z in zip(total, x.bounds, strict=True)]
    return tuple(total)


def carry_widths(field: LimbField) -> list[int]:
    """The bits that each limb keeps in a carry. The top one may keep them all."""
    return [*field.widths[:-1], field.top_bits if field.trims else LIMB_BITS]


def _carry_bounds(field: LimbField, bounds: Bounds) -> Bounds:
    """Each limb takes just its neighbour's carry, so none waits for another."""
    widths = carry_widths(field)
    *carries, above = (Range(x.low >> w, x.high >> w) for x, w in zip(bounds, widths, strict=True))
    kept = [x if w == LIMB_BITS else unsigned(w) for x, w in zip(bounds, widths, strict=True)]
    digits = field.digits(field.excess * field.trims)
    rows = zip(kept, [exactly(0), *carries], digits, strict=True)
    return tuple(x.plus(carry).plus(above.times(exactly(digit))) for x, carry, digit in rows)
