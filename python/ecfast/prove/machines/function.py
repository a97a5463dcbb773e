# SPDX-License-Identifier: MPL-2.0
"""Runs a whole function on one target, given what one CPU's instructions mean.

It follows pointers and the stack exactly. So it shows that the function keeps its ABI, that its
unwind data is true at each instruction, and which elements each kernel works on.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from ecfast.prove.backends import Features
from ecfast.prove.claims.lookups import LANE_BYTES, ONES, Lanes, Lookup, is_secret
from ecfast.prove.failure import NotProved, require, within
from ecfast.prove.machines.unwinding import check_rules
from ecfast.prove.model import Call, Place, Routine
from ecfast.prove.readers.assembly import ALIGNMENT, LOOP, Statement, Use
from ecfast.prove.readers.unwind_rules import Rule
from ecfast.prove.targets import Target

_CALLS = ("call ", "bl ")
_STEPS_FOR_EACH_ENTRY = 1000
_LOOKUP_STACK_BYTES = 256  # it stores no secret there


@dataclass(frozen=True)
class Function:
    """A function of one target's object file, whose bytes are known to be these statements."""

    body: Sequence[Statement]
    rules: Sequence[Sequence[Rule]]  # those that an unwinder applies within each statement
    features: Features


class Stretch(Protocol):
    """A kernel or a block, as the function around it sees it."""

    @property
    def stack_bytes(self) -> int: ...

    @property
    def changed(self) -> frozenset[str]:
        """The registers. A vector's name is v and its number."""


@dataclass(frozen=True)
class Pointer:
    area: str
    offset: int = 0  # in the stack, from where its pointer was at the call


@dataclass(frozen=True)
class Callers:
    """What the caller left in a register, or in one lane of it."""

    register: str
    lane: int = 0


@dataclass(frozen=True)
class Half:
    """The low or the high lane of a word that is not a number."""

    word: object
    high: bool


def halves(word: object) -> Lanes:
    """The two lanes of a general register's value."""
    if isinstance(word, int):
        return word & ONES, word >> 32
    return (word, None) if is_secret(word) else (Half(word, False), Half(word, True))


def _joined(lanes: Lanes) -> object:
    match lanes:
        case int(low), int(high):
            return low | high << 32
        case Half(word), _ if lanes == halves(word):
            return word
    return None


class FunctionMachine(ABC):
    stack_pointer: ClassVar[str]
    stack_alignment: ClassVar[int]
    operand: ClassVar[str]  # of a kernel: a pattern with a `base` and an `offset`
    instructions: ClassVar[frozenset[str]]  # the tests run each of these on a CPU

    def __init__(self, target: Target, arguments: Sequence[object], lookup: Lookup | None) -> None:
        self.target, self.lookup = target, lookup
        self.registers: dict[str, object] = dict(zip(target.arguments, arguments, strict=False))
        self.registers[self.stack_pointer] = Pointer("stack")
        self.vectors: dict[int, Lanes] = {}
        self.stack: dict[int, object] = {}  # by lane
        self.deepest = 0
        self.most_steps = _STEPS_FOR_EACH_ENTRY * lookup.count if lookup else 0  # in loops
        self.is_zero: bool | None = None  # the flag, if it is known
        self.kernels: Mapping[str, Stretch] = {}
        self.uses: list[tuple[Use, list[Pointer]]] = []
        self.element_bytes = self.kernel_depth = 0

    def take(self, line: str) -> bool:
        require(line.partition(" ")[0] in self.instructions, f"cannot read {line!r}")
        return self.step(line)

    @abstractmethod
    def step(self, line: str) -> bool:
        """Runs one instruction, and says whether it branches."""

    @abstractmethod
    def lanes_of(self, register: str) -> Lanes:
        """As much of any register as an ABI can keep for the caller."""

    def check_return(self) -> None:
        require(self.depth == 0, "the stack pointer is not restored")
        for register in self.target.kept:
            require(self.holds(register, None), f"{register} is changed and not restored")
        left = (lane for lanes in self.vectors.values() for lane in lanes)
        require(not any(map(is_secret, left)), "a vector register is left with a secret")

    def get(self, register: str) -> object:
        return self.registers.get(register, Callers(register))

    def plus(self, register: str, amount: int) -> object:
        match self.get(register):
            case Pointer(area, offset):
                return Pointer(area, offset + amount)
            case int(value):
                return (value + amount) % 2**64
        raise NotProved(f"the value of {register} is not known")

    def address(self, register: str, offset: int) -> Pointer:
        if not isinstance(found := self.plus(register, offset), Pointer):
            raise NotProved(f"{register} is not a pointer")
        return found

    @property
    def depth(self) -> int:
        return -self.address(self.stack_pointer, 0).offset

    def move_stack(self, amount: int) -> None:
        require(amount % self.stack_alignment == 0, "the stack pointer is not aligned")
        self.registers[self.stack_pointer] = self.plus(self.stack_pointer, amount)
        require(self.depth >= 0, "the stack pointer is not restored")
        self.deepest = max(self.deepest, self.depth)
        self.stack = {at: value for at, value in self.stack.items() if at >= -self.depth}

    def load(self, address: Pointer, size: int) -> Lanes:
        if address.area == "table" and self.lookup:
            return self.lookup.load(address.offset, size)
        if address.area == "point" and self.lookup:
            return self.lookup.load_point(address.offset, size)
        return tuple(self.stack.get(at) for at in self._slots(address, size))

    def store(self, address: Pointer, lanes: Lanes) -> None:
        if address.area == "point" and self.lookup:
            self.lookup.store(address.offset, lanes)
        else:
            require(not any(map(is_secret, lanes)), "stores a secret on the stack")
            self.stack.update(
                zip(self._slots(address, LANE_BYTES * len(lanes)), lanes, strict=True)
            )

    def _slots(self, address: Pointer, size: int) -> range:
        inside = address.area == "stack" and -self.depth <= address.offset <= -size
        require(inside and address.offset % LANE_BYTES == 0, "reaches outside its frame")
        return range(address.offset, address.offset + size, LANE_BYTES)

    def push(self, *registers: str) -> None:
        self.move_stack(-8 * len(registers))
        lanes = tuple(lane for register in registers for lane in self.lanes_of(register))
        self.store(self.address(self.stack_pointer, 0), lanes)

    def pop(self, *registers: str) -> None:
        for i, register in enumerate(registers):
            lanes = self.load(self.address(self.stack_pointer, 8 * i), 8)
            self.registers[register] = _joined(lanes)
        self.move_stack(8 * len(registers))

    def holds(self, register: str, slot: int | None) -> bool:
        """Whether the caller's value of a register is in that slot, or else in the register."""
        lanes = self.lanes_of(register)
        if slot is not None:
            lanes = tuple(self.stack.get(slot + LANE_BYTES * i) for i in range(len(lanes)))
        if len(lanes) == 2:
            return lanes == halves(Callers(register))
        return lanes == tuple(Callers(register, i) for i in range(len(lanes)))

    def branches(self) -> bool:
        """For a branch that is taken unless the last result was 0."""
        require(self.is_zero is not None, "a branch depends on something that is not known")
        return not self.is_zero

    def run(self, function: Function) -> None:
        body, pad = function.body, self.target.landing_pad
        require(not pad or body[:1] == [pad], "it has no landing pad")
        position, loop = 0, None
        for _ in range(len(body) + self.most_steps):
            require(position < len(body), "it runs past its end")
            statement, rules, position = body[position], function.rules[position], position + 1
            check_rules(rules, self)
            if isinstance(statement, Use):
                self.use(statement, follows=isinstance(body[max(position - 2, 0)], Use))
            elif statement == "ret":
                require(position == len(body), "there is code after ret")
                _check_padding(body)
                return self.check_return()
            elif statement == LOOP:
                loop = position
            elif not statement.startswith(".") and self.take(statement):
                require(loop, "a branch has no label")
                position = loop or 0
            if isinstance(statement, Use) or statement.startswith(_CALLS):
                # An unwinder can start within it, when any of its changes may have been made.
                check_rules(rules, self)
        raise NotProved("it does not end")

    def use(self, use: Use, *, follows: bool) -> None:
        """What a kernel writes on the stack becomes unknown, so it cannot be a saved value."""
        require(not self.lookup and (follows or not self.uses), "its kernels are not in one run")
        kernel, self.kernel_depth = self.kernels[use.kernel], self.depth
        matches = [re.fullmatch(self.operand, each) for each in use.operands]
        require(all(matches), f"cannot read the operands of {use.kernel}")
        pointers = [self.address(m["base"], int(m["offset"])) for m in matches if m]
        self.uses.append((use, pointers))
        self.store(
            self.address(self.stack_pointer, 0), (None,) * (kernel.stack_bytes // LANE_BYTES)
        )
        for pointer in (each for each in pointers if each.area == "stack"):
            self.store(pointer, (None,) * (self.element_bytes // LANE_BYTES))
        self.registers |= dict.fromkeys(kernel.changed)
        self.vectors |= {int(name[1:]): (None,) * 4 for name in kernel.changed if name[0] == "v"}
        self.is_zero = None

    def routine(self) -> Routine:
        """Kernels keep their slots at the bottom of the frame, and temporaries are above those."""
        slots = max((self.kernels[use.kernel].stack_bytes for use, _ in self.uses), default=0)
        bottom = slots - self.kernel_depth

        def place(pointer: Pointer) -> Place:
            start = bottom if pointer.area == "stack" else 0
            index, rest = divmod(pointer.offset - start, self.element_bytes)
            require(index >= 0 and rest == 0, "an operand does not start at an element")
            return "temporary" if pointer.area == "stack" else pointer.area, index

        calls = [
            Call(use.kernel, place(output), tuple(map(place, inputs)))
            for use, (output, *inputs) in self.uses
        ]
        return Routine(calls, self.deepest + 8)  # with a return address


def _check_padding(body: Sequence[Statement]) -> None:
    """Another assembler may pad where this one had no need. So padding may come only at the head of
    a loop that has no directive, where an unwinder treats it as it does the loop's first line."""
    lines = [each if isinstance(each, str) else each.kernel for each in body]
    for i in (i for i, line in enumerate(lines) if re.fullmatch(ALIGNMENT, line)):
        is_loop = re.match(rf"{LOOP}\n(?:[a-z].*\n)*?[a-z.]+ 1b\n", "\n".join(lines[i + 1 :]))
        require(is_loop, "it has padding that is not at the head of a loop")


def run_routine(
    kind: type[FunctionMachine],
    target: Target,
    function: Function,
    kernels: Mapping[str, Stretch],
    element_bytes: int,
) -> Routine:
    machine = kind(target, [Pointer("state"), Pointer("argument")], None)
    machine.kernels, machine.element_bytes = kernels, element_bytes
    machine.run(function)
    return machine.routine()


def run_lookup(
    kind: type[FunctionMachine], target: Target, function: Function, lookup: Lookup
) -> None:
    arguments = [Pointer("point"), Pointer("table"), lookup.count, *lookup.indices]
    machine = kind(target, arguments, lookup)
    with within(f"on {target.triple}"):
        machine.run(function)
        require(machine.deepest <= _LOOKUP_STACK_BYTES, "it uses too much stack")
