# SPDX-License-Identifier: MPL-2.0
"""Runs the function around a generated loop, on every target and through every step.

Its counter is a number, and its scalar is unknown. So a run shows that the function has one trace
for all scalars, and gives the order of its blocks, with the bits that make each one's mask. The
meaning of the instructions here is trusted.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ecfast.prove.backends import Backend, Features
from ecfast.prove.claims.lookups import Index
from ecfast.prove.failure import NotProved, require, within
from ecfast.prove.machines.disassembly import check_object
from ecfast.prove.machines.function import Pointer
from ecfast.prove.machines.table import CPUS
from ecfast.prove.machines.x86_64_lane_function import Footprint, X86LaneFunction
from ecfast.prove.machines.x86_64_lane_kernel import GENERAL
from ecfast.prove.readers.assembly import Use, on_target, read_targets
from ecfast.prove.readers.lines import NUMBER, parts
from ecfast.prove.readers.loop_assembly import LoopAssembly, read_loop_assembly
from ecfast.prove.readers.objects import assemble, llvm_assembler
from ecfast.prove.targets import Target

SCRATCH, ARGUMENT = "%rdi", "%rsi"  # as the blocks find them

_WORD_BITS = 64
_MOST_STEPS = 32 * 1024  # far more than a loop over the bits of the longest scalar takes
_RETURN_ADDRESS_BYTES = 8


# As kinds of Index, these two count as secret: they may not go on the stack.
@dataclass(frozen=True)
class _ScalarBits(Index):
    """A word whose lowest bit is that bit of the scalar. If `alone`, the others are 0."""

    first: int = 0
    alone: bool = False


@dataclass(frozen=True)
class _Mask(Index):
    """All ones if an odd number of these bits of the scalar are set, and otherwise 0."""

    bits: frozenset[int] = frozenset()


class StoredMask(NamedTuple):
    offset: int  # in the scratch
    bits: frozenset[int]


class BlockRun(NamedTuple):
    block: str
    mask: StoredMask | None  # what was stored since the block before


@dataclass(frozen=True)
class LoopModule:
    assembly: LoopAssembly
    runs: list[BlockRun]
    scalar_words: int  # it reads no more of them
    stack_bytes: int
    features: Features


class X86LoopFunction(X86LaneFunction):
    instructions = (X86LaneFunction.instructions - {"call"}) | {"shr", "shrx", "and", "neg", "xor"}

    def __init__(self, target: Target, footprints: Mapping[str, Footprint]) -> None:
        super().__init__(target, footprints)
        self.most_steps = _MOST_STEPS
        self.runs: list[BlockRun] = []
        self.scalar_words = 0
        self._stored: StoredMask | None = None
        self._has_changed_vectors = False  # since the first block

    def use(self, use: Use, *, follows: bool) -> None:
        require(not self._has_changed_vectors, "it changes a vector between two blocks")
        wanted = {SCRATCH: Pointer("state"), ARGUMENT: Pointer("argument")}
        found = self.run_vectors(use.kernel)
        require(found.items() <= wanted.items(), f"{use.kernel} has other pointers")
        self.runs.append(BlockRun(use.kernel, self._stored))
        self._stored = None

    def check_return(self) -> None:
        super().check_return()
        require(not self._stored, "it stores a mask after its last block")

    def step(self, line: str) -> bool:
        self._has_changed_vectors |= line.startswith("v") and bool(self.runs)
        general = f"({GENERAL})"
        if match := re.fullmatch(rf"mov \${NUMBER}, {general}", line):
            self.registers[match[2]] = int(match[1])
        elif match := re.fullmatch(rf"lea -1\({general}\), {general}", line):
            self.registers[match[2]] = self.plus(match[1], -1)
        elif match := re.fullmatch(rf"shrx {general}, \({general},{general},8\), {general}", line):
            self.registers[match[4]] = self._shifted_word(match[2], match[3], match[1])
        elif match := re.fullmatch(rf"mov {general}, {NUMBER}\({general}\)", line):
            self._store_mask(self._mask(match[1]), self.address(match[3], int(match[2])))
        elif match := re.fullmatch(rf"(shr|and|neg|xor) (?:(\S+), )?{general}", line):
            self.registers[match[3]] = self._computed(match[1], match[2], match[3])
            self.is_zero = None
        else:
            return super().step(line)
        return False

    def _number(self, register: str) -> int:
        if not isinstance(value := self.get(register), int):
            raise NotProved(f"{register} is not a known number")
        return value

    def _mask(self, register: str) -> frozenset[int]:
        match self.get(register):
            case _Mask(bits=bits):
                return bits
            case 0:
                return frozenset()
        raise NotProved(f"{register} is not a mask")

    def _shifted_word(self, base: str, index: str, count: str) -> _ScalarBits:
        word = self._number(index)
        require(self.get(base) == Pointer("argument"), "it reads a word that is not the scalar's")
        self.scalar_words = max(self.scalar_words, word + 1)
        return _ScalarBits(first=_WORD_BITS * word + self._number(count) % _WORD_BITS)

    def _store_mask(self, bits: frozenset[int], address: Pointer) -> None:
        require(
            address.area == "state" and not self._stored, "it stores something else than a mask"
        )
        self._stored = StoredMask(address.offset, bits)

    def _computed(self, name: str, source: str | None, target: str) -> object:
        match name, source, self.get(target):
            case "shr", str(), int(value) if (count := int(*parts(rf"\${NUMBER}", source))) < 64:
                return value >> count
            case "and", "$1", _ScalarBits(first=first):
                return _ScalarBits(first=first, alone=True)
            case "neg", None, _ScalarBits(first=first, alone=True):
                return _Mask(bits=frozenset({first}))
            case "xor", str(), _:
                return _Mask(bits=self._mask(source) ^ self._mask(target))
        raise NotProved(f"cannot follow this {name}")


def read_loop_module(
    text: str,
    macros: str,
    name: str,
    beside: Backend,
    assembler: Callable[[Target], Sequence[str]] = llvm_assembler,
) -> LoopModule:
    """`macros` is the header that it includes, and `name` is its function's."""
    assembly, header = read_loop_assembly(text, name, beside), str(beside.prime)
    lines = {block: [each.line for each in body] for block, body in assembly.blocks.items()}
    footprints = {}
    for block, body in lines.items():
        with within(block):
            footprints[block] = Footprint.of(body)
    with within(header):
        targets = read_targets(macros, "x86_64")

    machines, features = [], Features()
    for target, frame_macros in targets.items():
        with within(f"on {target.triple}"):
            bodies = {name: on_target(name, assembly.function, target, frame_macros)}
            found = assemble(text, {header: macros}, target, assembler(target))
            function = check_object(
                found, bodies, assembly.constants, CPUS["x86_64"], expand=lambda x: lines[x.kernel]
            )[name]
            features |= function.features
            machines.append(machine := X86LoopFunction(target, footprints))
            machine.run(function)
            require(machine.runs == machines[0].runs, "it does other work than on the first target")
    return LoopModule(
        assembly,
        machines[0].runs,
        max(each.scalar_words for each in machines),
        max(each.deepest for each in machines) + _RETURN_ADDRESS_BYTES,
        features,
    )
