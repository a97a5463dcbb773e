# SPDX-License-Identifier: MPL-2.0
"""Chooses vector registers for a lane kernel, by Belady's rule.

An instruction may read one operand from memory, so a value takes a register only if it will be
used again before the value that it would push out.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ecfast.gen.lanes.ir import SOURCES, Vector

_NEVER = 1 << 30


@dataclass
class VectorRegisters:
    ops: Sequence[Vector]
    names: Sequence[str]
    load: Callable[[Vector, str], str]  # the line that brings a source into a register
    address: Callable[[Vector], str | None]  # of a source that an instruction can read in place
    spill_address: Callable[[int], str]
    move: str
    lines: list[str] = field(default_factory=list)
    spills: int = 0
    _held: dict[Vector, str] = field(default_factory=dict)
    _spilled: dict[Vector, int] = field(default_factory=dict)
    _uses: dict[Vector, list[int]] = field(default_factory=lambda: defaultdict(list))
    _pinned: set[Vector] = field(default_factory=set)

    def __post_init__(self) -> None:
        for position, op in reversed(list(enumerate(self.ops))):
            for arg in dict.fromkeys(op.args):
                self._uses[arg].append(position)

    def begin(self, op: Vector) -> None:
        """A spill's slot stays taken until the instruction that reads it last has been written."""
        self._spilled = {x: slot for x, slot in self._spilled.items() if self._uses[x]}
        self._pinned = set(op.args)
        for arg in self._pinned:
            self._uses[arg].pop()

    def next_use(self, x: Vector) -> int:
        return self._uses[x][-1] if self._uses[x] else _NEVER

    def is_held(self, x: Vector) -> bool:
        return x in self._held

    def in_memory(self, x: Vector) -> str | None:
        if x in self._spilled:
            return self.spill_address(self._spilled[x])
        return self.address(x) if x.code in SOURCES else None

    def register(self, x: Vector) -> str:
        if x not in self._held:
            name = self._held[x] = self._free()
            place = self.in_memory(x)
            self.lines.append(f"{self.move} {place}, {name}" if place else self.load(x, name))
        return self._held[x]

    def anywhere(self, x: Vector) -> str:
        """Leaves room for the result, and for a sum that may follow."""
        place = None if x in self._held else self.in_memory(x)
        later = [y for y in self._held if self.next_use(y) > self.next_use(x) and self._is_clean(y)]
        room = len(self.names) - len(self._held) + len(set(later) - self._pinned)
        return place if place and (not self._uses[x] or room < 3) else self.register(x)

    def result(self, op: Vector, replacing: Vector | None = None) -> str:
        """The register for an operation's result, which may have to be that of one argument."""
        if replacing:
            name = self.register(replacing)
            if self._uses[replacing]:
                original, name = name, self._free()
                self.lines.append(f"{self.move} {original}, {name}")
        self.release(op)
        self._pinned = set()
        self._held[op] = name if replacing else self._free()
        return self._held[op]

    def release(self, op: Vector) -> None:
        for arg in (arg for arg in op.args if not self._uses[arg]):
            self._held.pop(arg, None)

    def _is_clean(self, x: Vector) -> bool:
        return x.code in SOURCES or x in self._spilled

    def _free(self) -> str:
        taken = set(self._held.values())
        for name in self.names:
            if name not in taken:
                return name
        victim = max((x for x in self._held if x not in self._pinned), key=self.next_use)
        name = self._held.pop(victim)
        if not self._is_clean(victim):
            slot = min(set(range(self.spills + 1)) - set(self._spilled.values()))
            self._spilled[victim], self.spills = slot, max(self.spills, slot + 1)
            self.lines.append(f"{self.move} {name}, {self.spill_address(slot)}")
        return name
