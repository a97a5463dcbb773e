# SPDX-License-Identifier: MPL-2.0
"""A counted loop, in which the calls of a plan are written out and pass their limbs as values.

The first variables are the limbs of the state, element by element. The others never change: they
hold what the start makes for the later parts, and whatever else is the same in every step.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ecfast.gen.lanes.ir import ANY_LANE, EFFECTS, SOURCES, Program, Vector
from ecfast.gen.lanes.ladder import Part, PlannedLadder
from ecfast.gen.lanes.plan import Call, Element
from ecfast.gen.lanes.ranges import exactly

# A back end's own way to write an operation, if it has no instruction for that one.
Lowering = Callable[[Program, Vector], Vector]

_CHANGING_SOURCES = ("bit", "variable")


@dataclass(frozen=True)
class Block:
    ops: list[Vector]
    legend: list[str]  # what each named element is


@dataclass(frozen=True)
class Loop:
    start: Block
    step: Block
    finish: Block
    state: list[Vector]  # the sources that read it
    variable_count: int


def loop_of(plan: PlannedLadder, lowering: Lowering) -> Loop:
    return _Inliner(plan, lowering).loop()


class _Inliner:
    def __init__(self, plan: PlannedLadder, lowering: Lowering) -> None:
        self.plan, self.lowering, self.program = plan, lowering, Program()
        self.limbs_of: dict[Element, list[Vector]] = {}
        self.names: dict[Element, str] = {}
        self.name_counts: Counter[str] = Counter()
        self.legend: list[str] = []
        spans = [span for element in plan.step.before for span in element.bounds]
        self.state = [self.program.source("variable", x, i) for i, x in enumerate(spans)]
        self.fixed: dict[Vector, Vector] = {}  # the variable that holds each such value

    def loop(self) -> Loop:
        plan = self.plan
        start = self._block(plan.start, self._assign_state)
        step = self._block(plan.step, self._assign_state)
        finish = self._block(plan.finish, self._give_results)

        early = set(start.ops)
        for op in step.ops:
            if op.code not in EFFECTS and all(x in early or _is_fixed(x) for x in op.args):
                early.add(op)
                start.ops.append(op)
        # A constant in a variable can be an instruction's operand, and needs no register.
        step = self._after_start(step, lambda x: x in early or _is_fixed(x))
        finish = self._after_start(finish, early.__contains__)
        for value, variable in self.fixed.items():
            start.ops.append(Vector("assign", (value,), variable.immediates, value.range))

        step = replace(step, ops=plan.limbs.products.ordered(step.ops))
        start = replace(start, ops=Program(start.ops).live_ops())
        return Loop(start, step, finish, self.state, len(self.state) + len(self.fixed))

    def _block(self, part: Part, ending: Callable[[Sequence[Element]], None]) -> Block:
        self.program.ops, self.legend, count = [], [], self.plan.limbs.count
        for i, element in enumerate(part.before):
            self.limbs_of[element] = self.state[i * count : (i + 1) * count]
            self.names[element] = f"state{i}"
        for call in part.calls:
            self._inline(call)
        ending(part.after)
        return Block(self.program.ops, self.legend)

    def _after_start(self, block: Block, is_early: Callable[[Vector], bool]) -> Block:
        """Drops what the start has made, and reads that from variables."""
        ops = Program([op for op in block.ops if not is_early(op)]).live_ops()
        for op in ops:
            op.args = tuple(self._variable_for(x) if is_early(x) else x for x in op.args)
        return replace(block, ops=ops)

    def _variable_for(self, x: Vector) -> Vector:
        if x.code == "constant" and x.range == exactly(0):
            return x  # any CPU makes that for nothing
        number = len(self.state) + len(self.fixed)
        return self.fixed.setdefault(x, Vector("variable", (), (number,), x.range))

    def _append(self, op: Vector, args: Sequence[Vector]) -> Vector:
        new = self.lowering(self.program, Vector(op.code, tuple(args), op.immediates, op.range))
        self.program.ops.append(new)
        return new

    def _inline(self, call: Call) -> None:
        operands = (*call.outputs, *call.inputs)
        made: dict[Vector, Vector] = {}
        stored: dict[tuple[int, ...], Vector] = {}

        def value(x: Vector) -> Vector:
            if x.code == "memory":
                return self._limb(operands[x.immediates[0]], x.immediates[1])
            return (
                self.program.source(x.code, x.range, *x.immediates)
                if x.code in SOURCES
                else made[x]
            )

        for op in call.kernel.ops:
            if op.code == "store":
                stored[op.immediates] = value(op.args[0])
            else:
                made[op] = self._append(op, [value(x) for x in op.args])
        for param, element in enumerate(call.outputs):
            limbs = [stored[param, index] for index in range(len(element.bounds))]
            is_result = element in self.plan.finish.after  # then they are words
            self.limbs_of[element] = limbs if is_result else self._named(call, element, limbs)

    def _limb(self, element: Element, index: int) -> Vector:
        if not element.home:
            return self.limbs_of[element][index]
        # The scalar comes first in the argument, and is as long as an element.
        number = (1 + element.home[1]) * self.plan.limbs.words.words + index
        return self.program.source("word", exactly(0), number)

    def _named(self, call: Call, element: Element, limbs: Sequence[Vector]) -> list[Vector]:
        """The names tell the prover where one step of field arithmetic ends and the next begins."""
        purpose = call.kernel.purpose
        self.name_counts[purpose.name] += 1
        name = self.names[element] = f"{purpose.name}{self.name_counts[purpose.name]}"
        inputs = ", ".join(self.names.get(x, "the argument") for x in call.inputs)
        about = call.remark or purpose.contract
        self.legend.append(f"{name}, from {inputs}: {about}" if inputs else f"{name}: {about}")
        named, read = [], {x for op in self.program.ops for x in op.args}
        for index, limb in enumerate(limbs):
            if limb.code in SOURCES or limb.limb_of or limb in read:
                limb = self.program.append("copy", limb.range, limb)
            limb.limb_of = name, index
            named.append(limb)
        return named

    def _assign_state(self, elements: Sequence[Element]) -> None:
        """Each limb goes to its variable as soon as it is made, and the old one has been read."""
        ops = self.program.ops
        limbs = [limb for element in elements for limb in self.limbs_of[element]]
        for old, new in zip(self.state, limbs, strict=True):
            last = max((i for i, op in enumerate(ops) if op is new or old in op.args), default=-1)
            ops.insert(last + 1, Vector("assign", (new,), old.immediates, new.range))

    def _give_results(self, elements: Sequence[Element]) -> None:
        others = [ANY_LANE] * (self.plan.lanes - 1)
        words = [
            (word, lane)
            for element, names in zip(elements, self.plan.results, strict=True)
            for lane in range(len(names))
            for word in self.limbs_of[element]
        ]
        for index, (word, lane) in enumerate(words):
            if lane > 0:
                word = self._append(Vector("permute", (), (lane, *others), word.range), [word])
            self.program.append("result", word.range, word, given=[index])


def _is_fixed(x: Vector) -> bool:
    return x.code in SOURCES and x.code not in _CHANGING_SOURCES
