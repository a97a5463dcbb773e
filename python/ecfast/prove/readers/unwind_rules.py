# SPDX-License-Identifier: MPL-2.0
"""What unwind data says, in one form for every format, and the bytes that it is read from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ecfast.prove.failure import require


@dataclass(frozen=True)
class Rule:
    """How to find the caller. Places are counted from the stack pointer at the function's start.

    The return address is where the call left it, and so is each register that has no slot.
    """

    depth: int = 0  # of the stack pointer
    slots: Mapping[str, int] = field(default_factory=dict)

    def after_growing(self, size: int, *saved: str) -> "Rule":
        """With `size` more bytes of stack, whose lowest words hold the `saved` registers."""
        depth = self.depth + size
        require(self.slots.keys().isdisjoint(saved), "the unwind data has a register twice")
        return Rule(depth, {**self.slots, **{x: 8 * i - depth for i, x in enumerate(saved)}})


LEAF = Rule()


@dataclass(frozen=True)
class Entry:
    """The unwind data of one function. Addresses are offsets in the code."""

    start: int
    end: int
    rules: Mapping[int, Rule]  # by the address from which each holds; the start is among them
    prologue_end: int = 0  # only on x86-64 Windows


def by_start(entries: Iterable[Entry]) -> dict[int, Entry]:
    found: dict[int, Entry] = {}
    for entry in entries:
        require(entry.start not in found, "the unwind data has a function twice")
        found[entry.start] = entry
    return found


class Cursor:
    """Reads the little-endian numbers of a section that has been linked, with the code at 0."""

    def __init__(self, data: bytes, address: int = 0) -> None:
        self._data, self._start = data, address
        self.address = address

    def __bool__(self) -> bool:
        return self.address < self._start + len(self._data)

    def at(self, address: int) -> "Cursor":
        """Another cursor, which starts there."""
        require(address >= self._start, "the unwind data points outside itself")
        return Cursor(self._data[address - self._start :], address)

    def take(self, size: int) -> bytes:
        taken = self._data[self.address - self._start :][:size]
        require(len(taken) == size, "the unwind data ends too soon")
        self.address += size
        return taken

    def part(self, size: int) -> "Cursor":
        address = self.address
        return Cursor(self.take(size), address)

    def number(self, size: int, *, signed: bool = False) -> int:
        return int.from_bytes(self.take(size), "little", signed=signed)

    def bit_fields(self, *widths: int) -> list[int]:
        """From the lowest bit up."""
        word, fields = self.number(sum(widths) // 8), []
        for width in widths:
            word, value = divmod(word, 1 << width)
            fields.append(value)
        return fields

    def leb128(self, *, signed: bool = False) -> int:
        more, low = divmod(self.number(1), 128)
        if more:
            return low + 128 * self.leb128(signed=signed)
        return low - 128 if signed and low >= 64 else low
