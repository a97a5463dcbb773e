# SPDX-License-Identifier: MPL-2.0
"""Turns lane routines into calls of kernels, with a carry wherever the bounds ask for one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from ecfast.gen.formulas.lanes import CONSTANTS, LaneRoutine, Packing
from ecfast.gen.formulas.routine import Line
from ecfast.gen.kernels.prime_field import Field
from ecfast.gen.lanes import linear
from ecfast.gen.lanes.columns import OUT
from ecfast.gen.lanes.ir import Program, Vector
from ecfast.gen.lanes.limbs import Bounds, Limbs, Multiplier, Range, Unfit, hull, within
from ecfast.gen.lanes.linear import Choice, Expression, Read, Row, Sum
from ecfast.gen.lanes.products import column_bounds, product_kernel, result_bounds, splits
from ecfast.gen.lanes.schedule import scheduled_ops

ACROSS_LANES = 4  # a ladder has no more independent products


@dataclass(eq=False)
class Kernel:
    name: str
    contract: str
    lanes: int
    ops: list[Vector]
    in_place: bool = False  # whether its output may be one of its inputs


@dataclass(eq=False)
class Element:
    bounds: Bounds
    home: tuple[str, int] | None = None  # the place where a routine finds it
    carried: bool = False  # whether a carry could narrow its limbs no further


@dataclass(frozen=True, eq=False)
class Call:
    kernel: Kernel
    outputs: tuple[Element, ...]
    inputs: tuple[Element, ...]
    remark: str


@dataclass(frozen=True)
class Planned:
    routine: LaneRoutine
    calls: list[Call]
    results: list[Element]  # for the first slots of the state
    copy: Kernel


class _Product(NamedTuple):
    lanes: int
    square: bool
    lazy: bool


@dataclass
class Plan:
    """The kernels of one unit. Each product is built last, for all the operands that it gets."""

    limbs: Limbs
    routines: list[Planned] = field(default_factory=list)
    kernels: dict[object, Kernel] = field(default_factory=dict)
    _columns: dict[_Product, Bounds] = field(default_factory=dict)

    def kernel(self, name: str, contract: str, lanes: int, program: Program) -> Kernel:
        """Kernels with the same operations are one."""
        ops = program.live_ops()
        if name == "shuffle" and self.limbs.lazy_across:
            ops = scheduled_ops(ops)
        numbers = {op: i for i, op in enumerate(ops)}
        shape = tuple(
            (op.code, op.immediates, *(numbers.get(x, (x.code, x.immediates)) for x in op.args))
            for op in ops
        )
        in_place = name in ("mix", "carry") and len(program.stored) == 1
        return self._named((lanes, shape), Kernel(name, contract, lanes, ops, in_place))

    def _named(self, key: object, kernel: Kernel) -> Kernel:
        if key not in self.kernels:
            earlier = sum(x.name.partition("_")[0] == kernel.name for x in self.kernels.values())
            kernel.name += f"_{earlier + 1}" * bool(earlier)
        return self.kernels.setdefault(key, kernel)

    def product(self, a: Bounds, b: Bounds, lanes: int, *, square: bool) -> tuple[Kernel, Bounds]:
        """Raises Unfit if one kernel cannot take these operands as well as the earlier ones."""
        limbs = self.limbs
        lazy = limbs.lazy_across and lanes == ACROSS_LANES
        key = _Product(lanes, square, lazy)
        room = Range(-2, 2) if splits(limbs, square=square) else Range(1, 1)
        room = room.times(Range(1, 2)) if square and not limbs.multiplier.halves else room
        if not all(x.times(room).within(limbs.multiplier.factors) for x in (*a, *b)):
            raise Unfit
        own = column_bounds(limbs, a, b)
        columns = hull([own, self._columns.get(key, own)])
        result_bounds(limbs, columns, lazy=lazy)
        self._columns[key] = columns
        name, contract = ("square", "out = a^2") if square else ("mul", "out = a*b")
        exact = lazy or not limbs.words.folded
        bounds = result_bounds(limbs, own, lazy=lazy) if exact else limbs.tight
        return self._named(key, Kernel(name, contract, lanes, [])), bounds

    def build_products(self) -> None:
        for key, columns in self._columns.items():
            kernel = self.kernels[key]
            kernel.ops = product_kernel(self.limbs, columns, square=key.square, lazy=key.lazy)


@cache
def plan_lanes(
    words: Field, multiplier: Multiplier, routines: tuple[LaneRoutine, ...]
) -> Plan | None:
    """In the layout that makes the shortest loops, if any has room for them."""
    plans: list[Plan] = []
    for limbs in Limbs.candidates(words, multiplier):
        if plans and limbs.count > plans[0].limbs.count + 1:
            break
        plan = Plan(limbs)
        with suppress(Unfit):
            for each in routines:
                plan.routines.append((_Across if each.before else _Lanewise)(plan, each).planned())
            plan.build_products()
            plans.append(plan)
    return min(plans, key=_cost, default=None)


def _cost(plan: Plan) -> int:
    loops = (each for each in plan.routines if each.routine.name in ("ladder_across", "sum_add"))
    return sum(len(call.kernel.ops) for each in loops for call in each.calls)


def _expression(line: Line, operand: Callable[[str], Expression]) -> Expression:
    if line.shape.choice:
        return Choice(*map(operand, line.operands[:2]))
    assert line.shape.divisor == 1
    terms = tuple((factor, operand(line.operands[i])) for factor, i in line.shape.linear)
    return terms[0][1] if [factor for factor, _ in terms] == [1] else Sum(terms)


class _Calls:
    """The calls of one routine, as they are worked out."""

    def __init__(self, plan: Plan, routine: LaneRoutine, lanes: int) -> None:
        self.plan, self.limbs, self.routine, self.lanes = plan, plan.limbs, routine, lanes
        self.state_bounds = self.limbs.loose if routine.of_ladder else self.limbs.tight
        self.calls: list[Call] = []
        self.narrowed: dict[Element, Element] = {}

    def run(
        self, name: str, contract: str, program: Program, *inputs: Element, remark: str = ""
    ) -> list[Element]:
        kernel = self.plan.kernel(name, contract, self.lanes, program)
        outputs = [Element(program.bounds(param)) for param in sorted(program.stored)]
        self.calls.append(Call(kernel, tuple(outputs), inputs, remark))
        return outputs

    def ending(self, results: list[Element]) -> Planned:
        program = linear.mix_kernel(self.limbs, [Read(1)], {1: self.state_bounds}, across=False)
        copy = self.plan.kernel("copy", "out = a", self.lanes, program)
        return Planned(self.routine, self.calls, results, copy)

    def constant(self, value: int, remark: str) -> Element:
        program = linear.constant_kernel(self.limbs, value % self.limbs.p)
        (element,) = self.run("constant", f"out = {remark}", program)
        element.carried = True
        return element

    def carry(self, x: Element) -> Element:
        program = linear.carry_kernel(self.limbs, x.bounds)
        (result,) = self.run("carry", "out = a, with its limbs carried", program, x)
        result.carried = True
        return result

    def narrower(self, x: Element) -> Element:
        """A carry narrows the limbs, and a product by 1 the value."""
        if x not in self.narrowed:
            if x.carried and within(x.bounds, self.limbs.tight):
                raise Unfit
            if not x.carried or self.limbs.trims:
                result = self.carry(x)
            else:
                result = self._product(x, self.constant(self.limbs.radix, "1"), "the same, reduced")
            if x.carried and 8 * result.bounds[-1].high >= 7 * x.bounds[-1].high:
                raise Unfit
            self.narrowed[x] = result
        return self.narrowed[x]

    def narrowest(self, x: Element) -> Element:
        while x in self.narrowed:
            x = self.narrowed[x]
        return x

    def kept(self, x: Element) -> Element:
        x = self.narrowest(x)
        while not within(x.bounds, self.state_bounds):
            x = self.narrower(x)
        return x

    def product(self, a: Element, b: Element, remark: str) -> Element:
        def size(x: Element) -> tuple[int, int]:
            lowest, top = x.bounds[0], x.bounds[-1]
            return (lowest.high - lowest.low) * (not x.carried), top.high - top.low

        while True:
            a, b = self.narrowest(a), self.narrowest(b)
            try:
                return self._product(a, b, remark)
            except Unfit:
                self.narrower(max(a, b, key=size))

    def _product(self, a: Element, b: Element, remark: str) -> Element:
        kernel, bounds = self.plan.product(a.bounds, b.bounds, self.lanes, square=a is b)
        result = Element(bounds, carried=True)
        self.calls.append(Call(kernel, (result,), (a,) if a is b else (a, b), remark))
        return result


class _Lanewise(_Calls):
    def __init__(self, plan: Plan, routine: LaneRoutine) -> None:
        super().__init__(plan, routine, plan.limbs.multiplier.lanes)
        self.values = {
            name: Element(self.state_bounds, ("state", i), not routine.of_ladder)
            for i, name in enumerate(routine.formula.state)
        }

    def planned(self) -> Planned:
        formula = self.routine.formula
        for line in formula.lines:
            remark = f"{line.result} = {line.shape.written(line.operands)}"
            if line.shape.products:
                (_, i, j), operands = line.shape.products[0], list(map(self.value, line.operands))
                self.values[line.result] = self.product(operands[i], operands[j], remark)
            else:
                self.values[line.result] = self.mix(line, remark)
        state = [self.values[name] for name in formula.state]
        if self.routine.words:
            return self.ending([*map(self.words, state[: self.routine.words])])
        return self.ending([*map(self.kept, state)])

    def value(self, name: str) -> Element:
        if name not in self.values:
            if name in CONSTANTS:
                top, bottom = CONSTANTS[name]
                value = top * pow(bottom, -1, self.limbs.p)
                self.values[name] = self.constant(self.limbs.radix * value, name)
            else:
                self.values[name] = self.unpacked(name)
        return self.narrowest(self.values[name])

    def mix(self, line: Line, remark: str) -> Element:
        names = line.operands[:2] if line.shape.choice else line.operands
        inputs = list(map(self.value, names))
        expression = _expression(line, lambda name: Read(1 + names.index(name)))
        if isinstance(expression, Read):
            return inputs[0]
        bounds = {1 + i: each.bounds for i, each in enumerate(inputs)}
        program = linear.mix_kernel(self.limbs, [expression], bounds, across=False)
        contract = f"out = {line.shape.written(line.shape.params)}"
        return self.run("mix", contract, program, *inputs, remark=remark)[0]

    def unpacked(self, name: str) -> Element:
        """A shift makes up for the difference between the two radixes, if it goes that way."""
        limbs, home = self.limbs, ("argument", self.routine.formula.argument.index(name))
        shift = max(limbs.radix.bit_length() - limbs.words.radix.bit_length(), 0)
        program, words = linear.unpack_kernel(limbs, shift), Element((), home)
        (x,) = self.run("unpack", f"out = the limbs of a * 2^{shift}", program, words, remark=name)
        x.carried = True
        if limbs.radix < limbs.words.radix:
            factor = limbs.radix**2 * pow(limbs.words.radix, -1, limbs.p)
            return self.product(x, self.constant(factor, "the change of radix"), name)
        # The shift leaves a value as large as the radix, which only an addend can afford.
        affords = not self.routine.of_ladder and (limbs.trims or not limbs.multiplier.halves)
        return x if affords else self.kept(x)

    def words(self, x: Element) -> Element:
        limbs = self.limbs
        ready = limbs.carried(0, 2 * limbs.p - (1 << limbs.top_shift))
        if not limbs.words.folded:
            x = x if limbs.trims else self.carry(x)
            x = self.product(x, self.constant(limbs.words.radix, "the words' radix"), "")
        if not within(x.bounds, ready):
            x = self.carry(x)
        if not within(x.bounds, ready):
            raise Unfit
        return self.run("pack", "out = a, in whole words", linear.pack_kernel(limbs), x)[OUT]


class _Across(_Calls):
    """A name stands for an expression in single lanes of elements, until a product needs it."""

    def __init__(self, plan: Plan, routine: LaneRoutine) -> None:
        super().__init__(plan, routine, ACROSS_LANES)
        self.elements: list[Element] = []
        self.values: dict[str, Expression] = {}
        self.rows: dict[tuple[Expression, ...], Element] = {}
        for i, row in enumerate(routine.before):
            self.name_lanes(Element(self.state_bounds, ("state", i)), row)

    def name_lanes(self, element: Element, names: Sequence[str], *, again: bool = False) -> None:
        self.elements.append(element)
        for lane, name in enumerate(names):
            if again or name not in self.values:
                self.values[name] = Read(len(self.elements) - 1, lane)
        self.rows[tuple(self.values[name] for name in names)] = element

    def planned(self) -> Planned:
        waiting: dict[str, list[Expression]] = {}
        rounds = list(self.routine.rounds)
        for line in self.routine.formula.lines:
            if not line.shape.products:
                self.values[line.result] = _expression(line, self.values.__getitem__)
                continue
            waiting[line.result] = [
                self.values[line.operands[i]] for i in line.shape.products[0][1:]
            ]
            if waiting.keys() == set(rounds[0]):
                names = rounds.pop(0)
                a, b = self.built([tuple(waiting[name][i] for name in names) for i in (0, 1)])
                self.name_lanes(self.product(a, b, " ".join(names)), names, again=True)
                if self.limbs.lazy_across:
                    self.rows.popitem()
                waiting.clear()
        return self.ending(self.final(self.routine.after))

    def final(self, packing: Packing) -> list[Element]:
        rows = [tuple(self.values[name] for name in row) for row in packing]
        spreads = self.routine.name == "ladder_spread"
        groups = [[row] for row in rows] if not self.routine.rounds else [rows]
        return [self.kept(x) for group in groups for x in self.built(group, whole=spreads)]

    def built(
        self, rows: Sequence[tuple[Expression, ...]], *, whole: bool = False
    ) -> list[Element]:
        """One kernel makes all the rows that no element has. A `whole` one fills every lane."""
        new = [row for row in dict.fromkeys(rows) if whole or row not in self.rows]
        if new:
            used: dict[int, int] = {}

            def renumbered(x: Expression) -> Expression:
                match x:
                    case Read(operand, lane):
                        return Read(used.setdefault(operand, len(new) + len(used)), lane)
                    case Sum(terms):
                        return Sum(tuple((factor, renumbered(each)) for factor, each in terms))
                assert isinstance(x, Choice)
                return Choice(renumbered(x.if_clear), renumbered(x.if_set))

            outputs = [renumbered(x[0]) if whole else Row(tuple(map(renumbered, x))) for x in new]
            bounds = {param: self.elements[index].bounds for index, param in used.items()}
            program = linear.mix_kernel(self.limbs, outputs, bounds, across=True)
            inputs = (self.elements[index] for index in used)
            made = self.run("shuffle", "Moves and adds single lanes.", program, *inputs)
            self.rows.update(zip(new, made, strict=True))
        return [self.rows[row] for row in rows]
