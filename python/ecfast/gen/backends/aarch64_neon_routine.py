# SPDX-License-Identifier: MPL-2.0
"""Turns a planned routine into instructions. x0 points to its state, and x1 to its argument.

An element moves among three forms, each of which is made only when a step asks for it:

    limbs       one in each general register, for the scalar unit
    chunks      four limbs in each vector, as in memory, for sums, choices and carries
    a pair      two elements with their limbs in turn, for the vector unit
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial

from ecfast.gen.backends import aarch64_neon_forms as forms
from ecfast.gen.backends.aarch64_code import Instruction
from ecfast.gen.backends.aarch64_neon_units import LANES, NeonCode, ScalarUnit, VectorUnit
from ecfast.gen.neon.columns import clearing_digits, product
from ecfast.gen.neon.field import LIMB_BITS, LimbField
from ecfast.gen.neon.rounds import rounds_of
from ecfast.gen.neon.steps import Plan, Step, carry_widths

_POINTERS = {"state": 0, "argument": 1}
_LIMB_BYTES = LIMB_BITS // 8
_HEAD_START = 8  # the cycles by which a sum should precede the product that reads it


def instructions_of(field: LimbField, plan: Plan) -> list[Instruction]:
    return _Builder(field, plan).build()


class _Builder:
    def __init__(self, field: LimbField, plan: Plan) -> None:
        self.field, self.plan, self.code = field, plan, NeonCode()
        self.add = self.code.add
        self.chunk_starts = range(0, field.count, LANES)
        self._limbs: dict[Step, list[Instruction]] = {}  # of what the scalar unit has made
        self._pairs: dict[Step, tuple[tuple[Step, ...], list[Instruction]]] = {}  # or the other
        self._chunks: dict[Step, list[Instruction]] = {}  # or a sum, a choice or a carry
        self._loads: list[tuple[Step, range, Instruction]] = []  # each with the limbs that it reads
        self._name_counts: Counter[str] = Counter()
        self.limb, self.chunk = cache(self._limb), cache(self._chunk)
        self.words, self.word = cache(self._words), cache(self._word)
        self.zipped, self.name = cache(self._zipped), cache(self._name)
        self.mask_of_bit = cache(self._mask_of_bit)

    def build(self) -> list[Instruction]:
        for start, products in rounds_of(self.field, self.plan):
            self.code.clock = start - _HEAD_START
            for step in (x for each in products for x in each.inputs):
                self._prepare(step)
            self.code.clock = start
            if products[1:]:
                self._multiply_pair(products)
            else:
                self._multiply(products[0])
        self.code.clock = 0
        stores = [x for index, step in self.plan.results.items() for x in self._stores(index, step)]
        self._keep_loads_first(stores)
        return _needed(self.code.instructions, [store for _, _, store in stores])

    def _prepare(self, step: Step) -> None:
        """Makes a step that is no product, after any such steps that it reads."""
        if step.kind in ("sum", "choice", "carry", "reduce") and step not in self._chunks:
            for each in step.inputs:
                self._prepare(each)
            if step.kind == "reduce":
                self._reduce(step)
                return
            make = {"sum": self._sum, "choice": self._choice, "carry": self._carry}[step.kind]
            self._chunks[step] = make(step)
            for start, chunk in zip(self.chunk_starts, self._chunks[step], strict=True):
                chunk.remark = f"/*@ {self.name(step)}[{start}:{self._end_of(start)}] */"

    def _name(self, step: Step) -> str:
        self._name_counts[step.name] += 1
        return f"{step.name}_{self._name_counts[step.name]}"

    def _end_of(self, start: int) -> int:
        return min(start + LANES, self.field.count)

    def _place(self, step: Step, limb: int) -> tuple[int, int]:
        return _POINTERS[step.kind], 8 * self.field.words * step.numbers[0] + _LIMB_BYTES * limb

    def _load(self, kind: str, step: Step, limbs: range) -> Instruction:
        load = self.add(forms.LOADS[kind], *self._place(step, limbs.start))
        self._loads.append((step, limbs, load))
        return load

    def _chunk_kind(self, index: int, start: int) -> str:
        """Of the access to a chunk of that element of the state or the argument."""
        if start + LANES > 2 * self.field.words:
            return "d"
        return "unaligned q" if index * self.field.words % 2 else "q"

    def _limb(self, step: Step, index: int) -> Instruction | int:
        if step in self._limbs:
            return self._limbs[step][index]
        if step.kind == "constant":
            return step.numbers[index]
        if step.kind in _POINTERS:
            return self._load("w", step, range(index, index + 1))
        word = self.word(step, index // 2)
        return self.add(forms.HIGH_LIMB, word) if index % 2 else word

    def _word(self, step: Step, index: int) -> Instruction:
        return self.add(forms.FROM_HALF, self.chunk(step, index // 2 * LANES), index % 2)

    def _words(self, step: Step) -> list[Instruction]:
        return self.code.words_of(self._limbs[step])

    def _chunk(self, step: Step, start: int) -> Instruction:
        if step in self._chunks:
            return self._chunks[step][start // LANES]
        if step in self._limbs:
            return self.code.from_words(self.words(step)[start // 2 : start // 2 + 2])
        if step in self._pairs:
            steps, vectors = self._pairs[step]
            first, *second = vectors[start // 2 : start // 2 + 2]
            return self.add(forms.UNZIP[steps.index(step)], first, *(second or [first]))
        if step.kind == "constant":
            return self.code.vector(*step.numbers[start : start + LANES])
        return self._load(
            self._chunk_kind(step.numbers[0], start), step, range(start, start + LANES)
        )

    def _zipped(self, steps: tuple[Step, ...], index: int) -> Instruction:
        if steps[0] in self._pairs and self._pairs[steps[0]][0] == steps:
            return self._pairs[steps[0]][1][index]
        return self.add(forms.ZIP[index % 2], *(self.chunk(x, index // 2 * LANES) for x in steps))

    def _multiply(self, step: Step) -> None:
        readers = {x: partial(self.limb, x) for x in step.inputs}
        unit = ScalarUnit(self.code, *(readers[x] for x in step.inputs))
        *lower, top = product(self.field, unit, square=step.is_square)
        self._keep_limbs(step, [*map(unit.low_bits, lower, self.field.widths), top])

    def _keep_limbs(self, step: Step, limbs: list[Instruction]) -> None:
        self._limbs[step] = limbs
        for index, limb in enumerate(limbs):
            limb.remark = f"/*@ {self.name(step)}[{index}:{index + 1}] */"

    def _multiply_pair(self, steps: tuple[Step, ...]) -> None:
        field, code = self.field, self.code
        sides = list(zip(*(step.inputs for step in steps), strict=True))
        readers = {side: partial(self.zipped, side) for side in sides}
        unit = VectorUnit(code, clearing_digits(field), *(readers[side] for side in sides))
        sums = product(field, unit, square=sides[0] == sides[1])
        widths, vectors = [*field.widths[:-1], LIMB_BITS], []
        code.clock = 0  # each limb is due as soon as its sum is
        for start in range(0, field.count, 2):
            indices = range(start, min(start + 2, field.count))
            vector = self.add(forms.UNZIP[0], sums[indices[0]], sums[indices[-1]])
            if widths[start] < LIMB_BITS:
                masks = code.masks([widths[i] for i in indices for _ in steps])
                vector = self.add(forms.AND, vector, masks)
            names = ", ".join(map(self.name, steps))
            vector.remark = f"/*@ {names}[{start}:{indices.stop}] */"
            vectors.append(vector)
        self._pairs |= dict.fromkeys(steps, (steps, vectors))

    def _sum(self, step: Step) -> list[Instruction]:
        """Factors are small, so each of their bits is a shift."""
        terms = sorted(zip(step.numbers, step.inputs, strict=True), key=lambda term: term[0] < 0)
        chunks = []
        for start in self.chunk_starts:
            total = None
            for factor, x in terms:
                for bit in (i for i in range(abs(factor).bit_length()) if abs(factor) >> i & 1):
                    part = self.chunk(x, start)
                    part = self.add(forms.SHIFT_UP, part, bit) if bit else part
                    if total:
                        total = self.add(forms.ADD if factor > 0 else forms.SUB, total, part)
                    else:
                        total = part if factor > 0 else self.add(forms.NEGATE, part)
            assert total
            chunks.append(total)
        return chunks

    def _mask_of_bit(self, index: int) -> Instruction:
        bit = self.add(forms.LOADS["w"], _POINTERS["argument"], 8 * self.field.words * index)
        return self.add(forms.SPREAD, self.add(forms.SCALAR_NEGATE, bit))

    def _choice(self, step: Step) -> list[Instruction]:
        mask = self.mask_of_bit(step.numbers[0])
        return [
            self.add(forms.INSERT_IF, *(self.chunk(x, start) for x in step.inputs), mask)
            for start in self.chunk_starts
        ]

    def _carry(self, step: Step) -> list[Instruction]:
        field, code, add = self.field, self.code, self.add
        carries, chunks = [code.vector(0)], []
        for start in self.chunk_starts:
            x, widths = (
                self.chunk(step.inputs[0], start),
                carry_widths(field)[start : start + LANES],
            )
            counts = [width for width in widths if width < LIMB_BITS] or [1]
            if len(set(counts)) == 1:
                carries.append(add(forms.SHIFT_DOWN, x, counts[0]))
            else:
                carries.append(add(forms.SHIFT_EACH, x, code.vector(*(-each for each in counts))))
            kept = add(forms.AND, x, code.masks(widths)) if widths != [LIMB_BITS] else x
            chunks.append(add(forms.ADD, kept, add(forms.EXTRACT, *carries[-2:], 12)))
        above = add(forms.SPREAD_LANE, carries[-1], (field.count - 1) % LANES)
        for i, start in enumerate(self.chunk_starts):
            if any(digits := field.digits(field.excess * field.trims)[start : start + LANES]):
                chunks[i] = add(forms.ADD_TIMES, chunks[i], above, code.vector(*digits))
        return chunks

    def _reduce(self, step: Step) -> None:
        """The top limb tells the multiple of p that is nearest. Less that, a value is above -p and
        below p, so its sign tells whether to add p."""
        field, code, unit = self.field, self.code, ScalarUnit(self.code)
        limbs = [self.limb(step.inputs[0], i) for i in range(field.count)]
        sums = [self.add(forms.SCALAR_EXTEND, limb) for limb in limbs]
        scale = field.top_bits + LIMB_BITS - 3
        reciprocal = (1 << scale + field.shift(field.count - 1)) // field.modulus
        halves = unit.add_carry(None, unit.add_multiple(None, sums[-1], reciprocal), scale - 1)
        multiple = unit.add_carry(None, unit.add_shifted(halves, code.scalar(1), 0), 1)
        for _ in range(2):
            for i, digit in enumerate(field.digits(-field.modulus)):
                sums[i] = unit.add_multiple(sums[i], multiple, digit) if digit else sums[i]
            for i, width in enumerate(field.widths[:-1]):
                sums[i + 1] = unit.add_carry(sums[i + 1], sums[i], width)
                sums[i] = unit.low_bits(sums[i], width)
            multiple = unit.add_carry(None, sums[-1], 2 * LIMB_BITS - 1)
        self._limbs[step] = [*sums[:-1], self.add(forms.LOW_LIMB, sums[-1])]

    def _stores(self, index: int, step: Step) -> list[tuple[int, range, Instruction]]:
        """Each with the element of the state and the limbs that it writes."""
        self._prepare(step)
        base = 8 * self.field.words * index
        if step in self._limbs:
            words = [*self.words(step), self.code.scalar(0)][: self.field.words]
            parts = [("x", range(2 * i, 2 * i + 2), x) for i, x in enumerate(words)]
        else:
            parts = [
                (
                    self._chunk_kind(index, start),
                    range(start, start + LANES),
                    self.chunk(step, start),
                )
                for start in self.chunk_starts
            ]
        return [
            (index, limbs, self.add(forms.STORES[kind], x, 0, base + _LIMB_BYTES * limbs.start))
            for kind, limbs, x in parts
        ]

    def _keep_loads_first(self, stores: Sequence[tuple[int, range, Instruction]]) -> None:
        """A load may be run again until its last reader. One element may be its own argument."""
        readers: dict[Instruction, list[Instruction]] = {load: [] for _, _, load in self._loads}
        for each in _needed(self.code.instructions, [store for _, _, store in stores]):
            for operand in (x for x in each.operands if x in readers):
                readers[operand].append(each)
        formula = self.plan.formula
        may_alias = len(formula.state) == len(formula.argument) == 1
        for index, written, store in stores:
            store.follows = [
                reader
                for step, limbs, load in self._loads
                if step.numbers[0] == index and (step.kind == "state" or may_alias)
                if limbs.start < written.stop and written.start < limbs.stop
                for reader in readers[load]
                if reader.form.bank
            ]
            store.due = max([store.due, *(each.due for each in store.follows)])


def _needed(
    instructions: Sequence[Instruction], stores: Sequence[Instruction]
) -> list[Instruction]:
    needed = set(stores)
    for each in reversed(instructions):
        if each in needed:
            needed.update(each.operands)
    return [each for each in instructions if each in needed]
