# SPDX-License-Identifier: MPL-2.0
"""Runs the three blocks of a generated loop on terms, each from what may be assumed before it.

The start assumes only its argument. A step, or the finish, assumes the invariant of the state, and
what the start left in those registers and words of the scratch that no step writes. All else is
unset. That holds before every step, if the start and each step leave the invariant true.

The names that the file gives to limbs cut each block into slices that are small enough to prove.
"""

from collections.abc import Mapping, Sequence
from copy import copy

from ecfast.prove.claims.lane_elements import Elements, NamedElements
from ecfast.prove.claims.lane_terms import Input, Terms
from ecfast.prove.claims.polynomial import Polynomial, evaluate
from ecfast.prove.failure import NotProved, require
from ecfast.prove.machines.x86_64_lane_kernel import (
    ONES,
    LaneKernelMachine,
    Memory,
    Register,
    decoded,
    read_operand,
)
from ecfast.prove.machines.x86_64_loop_function import ARGUMENT, SCRATCH
from ecfast.prove.model import Representation
from ecfast.prove.readers.loop_assembly import FINISH, START, STEP, LoopAssembly

Values = Mapping[str, Polynomial]  # of the invariant's variables

_ARGUMENT = 0  # the number of the element that follows the scalar


class _Scratch(Terms):
    """The domain of a loop. Each word of the scratch is a term, or is unset."""

    def __init__(self, scratch_bytes: int, words: int) -> None:
        super().__init__({})
        self.scratch_bytes, self.words = scratch_bytes, words
        self.memory: dict[int, int] = {}

    def offsets(self, base: str, offset: int, lanes: int) -> range:
        inside = base == SCRATCH and offset + 8 * lanes <= self.scratch_bytes
        require(inside and offset % 8 == 0, "it reaches outside its scratch")
        return range(offset, offset + 8 * lanes, 8)

    def read(self, base: str, offset: int, lanes: int) -> list[int]:
        if base == ARGUMENT:
            index, rest = divmod(offset - 8 * self.words, 8)
            require(lanes == 1 and rest == 0 and 0 <= index < self.words, "it reads outside u")
            return [self.limb(Input(_ARGUMENT, 0), index)]
        offsets = self.offsets(base, offset, lanes)
        require(self.memory.keys() >= set(offsets), "it reads scratch that it has not set")
        return [self.memory[at] for at in offsets]

    def write(self, base: str, offset: int, words: Sequence[int]) -> None:
        self.memory.update(zip(self.offsets(base, offset, len(words)), words, strict=True))


class LoopBlocks:
    """The argument's element is the variable u."""

    def __init__(
        self, assembly: LoopAssembly, field: Representation, scratch_bytes: int, mask_offset: int
    ) -> None:
        self.assembly, self.field, self.mask_offset = assembly, field, mask_offset
        self.elements = Elements(assembly.layout, field)
        self.terms = _Scratch(scratch_bytes, field.words)
        self.machine = LaneKernelMachine(self.terms, assembly.constants)
        self.lanes = decoded(assembly.blocks[STEP][0].line)[2]

        self.named = NamedElements(self.terms, self.elements)
        argument = Input(self.named.number("the argument"), 0)
        self.named.known[argument] = self.elements.in_words(Polynomial.variable("u"))
        self._run(START)
        self._after_start = (
            copy(self.machine.registers),
            copy(self.terms.memory),
            copy(self.named.numbers),
        )

    def require_start(self, values: Values) -> None:
        """That the start leaves the invariant true, with these values of its variables."""
        self._back_to_start()
        self._require_invariant(values)

    def require_step(self, before: Values, bit: int, after: Values) -> None:
        self._assume(before, bit)
        self._run(STEP)
        self._require_invariant(after)

    def results(self, before: Values, bit: int, count: int) -> list[Polynomial]:
        """The elements that the finish leaves at the head of the scratch, fully reduced."""
        self._assume(before, bit)
        self._run(FINISH)
        size = self.field.words
        words = (self.terms.read(SCRATCH, 8 * size * i, size) for i in range(count))
        return [self.elements.from_words(self.named.made("a result", x, packs=True)) for x in words]

    def _back_to_start(self) -> None:
        registers, memory, numbers = self._after_start
        self.machine.registers, self.terms.memory = copy(registers), copy(memory)
        self.named.numbers = copy(numbers)

    def _assume(self, values: Values, bit: int) -> None:
        self._back_to_start()
        for instruction in self.assembly.blocks[STEP]:
            _, operands, lanes = decoded(instruction.line)
            self._unset(operands[-1], lanes)
        for i, claim in enumerate(self.assembly.state):
            number = self.named.number(f"element {i} of the state")
            for lane, text in enumerate(claim.lanes):
                value = evaluate(text, values)
                self.named.known[Input(number, lane)] = self.elements.in_limbs(value, claim.ranges)
            for index, place in enumerate(claim.places):
                self.machine.put(read_operand(place), self._limb_in_each_lane(number, index))
        self.terms.write(SCRATCH, self.mask_offset, [self.terms.constant(ONES * bit)])

    def _unset(self, operand: object, lanes: int) -> None:
        match operand:
            case Register(number):
                self.machine.registers.pop(number, None)
            case Memory(base, offset):
                for at in self.terms.offsets(base, offset, lanes):
                    self.terms.memory.pop(at, None)
            case _:
                raise NotProved("an instruction has no place for its result")

    def _require_invariant(self, values: Values) -> None:
        for claim in self.assembly.state:
            vectors = [self.machine.value(read_operand(x), self.lanes) for x in claim.places]
            require(len(claim.lanes) <= self.lanes, "the invariant has too many lanes")
            for lane, text in enumerate(claim.lanes):
                made = self.named.made(
                    "the state", [vector[lane] for vector in vectors], packs=False
                )
                found = self.elements.from_limbs(made, claim.ranges)
                expected = evaluate(text, values).reduced(self.field.modulus)
                require(found == expected, f"a lane is not {text}, as the invariant says")

    def _run(self, block: str) -> None:
        for line, limb_of in self.assembly.blocks[block]:
            self.machine.run([line])
            if limb_of:
                self._name(line, *limb_of)

    def _name(self, line: str, name: str, index: int) -> None:
        """From here on, the instruction's result is known only as that limb."""
        target = decoded(line)[1][-1]
        words = enumerate(self.machine.value(target, self.lanes))
        self.machine.put(target, [self.named.add_limb(name, lane, index, x) for lane, x in words])

    def _limb_in_each_lane(self, number: int, index: int) -> list[int]:
        return [self.terms.limb(Input(number, lane), index) for lane in range(self.lanes)]
