# SPDX-License-Identifier: MPL-2.0
"""The meaning of the AVX2 and AVX-512 instructions of lane kernels. It is trusted.

Each is some moves of 64-bit lanes, or one of OPERATIONS in every lane. A domain gives those their
values: terms for a proof, or integers for a run. No instruction here branches, writes a general
register, or takes an address from a vector. So a kernel's addresses are fixed by its pointers.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, Protocol, TypeVar

from ecfast.prove.failure import NotProved, require
from ecfast.prove.readers.lines import NUMBER, parts

_Word = TypeVar("_Word")

GENERAL = r"%r(?:[acd]x|[sd]i|8|9|1[01])"

_ONES, _LOW_32, _LOW_52 = 2**64 - 1, 2**32 - 1, 2**52 - 1


def _signed_32(x: int) -> int:
    return (x + 2**31 & _LOW_32) - 2**31


OPERATIONS: dict[str, Callable[..., int]] = {
    "add": lambda x, y: x + y & _ONES,
    "sub": lambda x, y: x - y & _ONES,
    "and": lambda x, y: x & y,
    "shl": lambda x, count: x << count & _ONES,
    "shr": lambda x, count: x >> count,
    "mul": lambda x, y: _signed_32(x) * _signed_32(y) & _ONES,
    "mulu": lambda x, y: (x & _LOW_32) * (y & _LOW_32),
    "low": lambda z, x, y: z + ((x & _LOW_52) * (y & _LOW_52) & _LOW_52) & _ONES,
    "high": lambda z, x, y: z + ((x & _LOW_52) * (y & _LOW_52) >> 52) & _ONES,
    "by_sign": lambda mask, x, y: x if mask >> 63 else y,
    "by_bits": lambda mask, x, y: mask & x | ~mask & y,
}

_BINARY = {"vpaddq": "add", "vpsubq": "sub", "vpand": "and", "vpandq": "and"}
_BINARY |= {"vpmuldq": "mul", "vpmuludq": "mulu"}
_SHIFTS = {"vpsllq": "shl", "vpsrlq": "shr"}
_HALVES = {"vpmadd52luq": "low", "vpmadd52huq": "high"}
INSTRUCTIONS = frozenset({*_BINARY, *_SHIFTS, *_HALVES, "vmovdqa", "vmovdqa64", "vpxor", "vpxorq"})
INSTRUCTIONS |= frozenset({"vpbroadcastq", "vpblendd", "vblendvpd", "vpternlogq"})


class Domain(Protocol[_Word]):
    """Memory is at an offset from a general register, which is a multiple of the widest vector."""

    def constant(self, value: int) -> _Word: ...

    def apply(self, code: str, *vectors: Sequence[_Word]) -> Sequence[_Word]: ...

    def read(self, base: str, offset: int, lanes: int) -> Sequence[_Word]: ...

    def write(self, base: str, offset: int, words: Sequence[_Word]) -> None: ...


@dataclass(frozen=True)
class Register:
    number: int
    lanes: int


@dataclass(frozen=True)
class Memory:
    base: str
    offset: int


Operand = Register | Memory | int | str  # the last is a constant's label


@lru_cache(maxsize=1 << 16)
def decoded(line: str) -> tuple[str, tuple[Operand, ...], int]:
    """The mnemonic, the operands with the result last, and the number of lanes."""
    name, *texts = re.split(",? ", line)
    require(name in INSTRUCTIONS, f"cannot read {line!r}")
    operands = tuple(map(_operand, texts))
    sizes = {each.lanes for each in operands if isinstance(each, Register)}
    require(len(sizes) == 1, f"{line!r} mixes operands of different sizes")
    (lanes,) = sizes
    aligned = (x.offset % (8 * lanes) == 0 for x in operands if isinstance(x, Memory))
    require(name == "vpbroadcastq" or all(aligned), f"{line!r} is not aligned")
    return name, operands, lanes


def _operand(text: str) -> Operand:
    if match := re.fullmatch(r"%([yz])mm([12]?\d|3[01])", text):
        return Register(int(match[2]), 4 if match[1] == "y" else 8)
    if match := re.fullmatch(rf"{NUMBER}\(({GENERAL})\)", text):
        return Memory(match[2], int(match[1]))
    if match := re.fullmatch(r"(\.L[0-9a-f]{16})\(%rip\)", text):
        return match[1]
    return int(parts(rf"\${NUMBER}", text)[0])


class LaneKernelMachine(Generic[_Word]):
    """A kernel may read no register that it has not set."""

    def __init__(self, domain: Domain[_Word], constants: Mapping[str, int]) -> None:
        self.domain, self.constants = domain, constants
        self.registers: dict[int, Sequence[_Word]] = {}

    def run(self, lines: Sequence[str]) -> None:
        for line in lines:
            name, operands, lanes = decoded(line)
            match operands:
                case [Register() as source, Memory(base, offset)] if name.startswith("vmovdqa"):
                    self.domain.write(base, offset, self._value(source, lanes))
                case [*sources, Register() as target]:
                    self.registers[target.number] = self._result(name, sources, target)
                case _:
                    raise NotProved(f"cannot read {line!r}")

    def _value(self, operand: Operand, lanes: int) -> Sequence[_Word]:
        if isinstance(operand, Memory):
            return self.domain.read(operand.base, operand.offset, lanes)
        words = self.registers.get(operand.number, ()) if isinstance(operand, Register) else ()
        require(len(words) == lanes, "it reads a register that it has not set")
        return words

    def _result(self, name: str, sources: list[Operand], target: Register) -> Sequence[_Word]:
        domain, lanes = self.domain, target.lanes

        def applied(code: str, *operands: Operand) -> Sequence[_Word]:
            return domain.apply(code, *(self._value(each, lanes) for each in operands))

        match sources:
            case [y, x] if name in _BINARY:
                return applied(_BINARY[name], x, y)
            case [y, x] if name in _HALVES:
                return applied(_HALVES[name], target, x, y)
            case [int(count), x] if name in _SHIFTS and count < 64:
                counts = [domain.constant(count)] * lanes
                return domain.apply(_SHIFTS[name], self._value(x, lanes), counts)
            case [x] if name.startswith("vmovdqa"):
                return self._value(x, lanes)
            case [str(label)] if name == "vpbroadcastq" and label in self.constants:
                return [domain.constant(self.constants[label])] * lanes
            case [Memory(base, offset)] if name == "vpbroadcastq":
                return [*domain.read(base, offset, 1)] * lanes
            case [Register() as y, x] if name.startswith("vpxor") and x == y:
                return [domain.constant(0)] * lanes
            case [mask, y, x] if name == "vblendvpd":
                return applied("by_sign", mask, y, x)
            case [0xCA, y, x] if name == "vpternlogq":
                return applied("by_bits", target, x, y)
            case [int(halves), y, x] if name == "vpblendd" and lanes == 4:
                require((halves & 0x55) * 3 == halves, "a blend splits a lane")
                pairs = zip(self._value(x, lanes), self._value(y, lanes), strict=True)
                return [pair[halves >> 2 * lane & 1] for lane, pair in enumerate(pairs)]
        raise NotProved(f"cannot read this {name}")
