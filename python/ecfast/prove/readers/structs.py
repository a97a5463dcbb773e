# SPDX-License-Identifier: MPL-2.0
"""The members of a curve's structs. Each is read as its C type, and none may be left unread."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ecfast.prove.failure import NotProved, require


@dataclass(frozen=True)
class Array:
    """A pointer to these words."""

    words: tuple[int, ...]


@dataclass(frozen=True)
class Declared:
    """A table or a function that another file defines."""

    kind: str
    symbol: str


@dataclass(frozen=True)
class StructType:
    """A pointer to such a struct."""

    name: str


# A tuple is a list in braces, and a str is any other text.
Value = int | tuple[int, ...] | str | Array | Declared | StructType
Members = Mapping[str, Value]

_T = TypeVar("_T")


@dataclass(frozen=True)
class Struct:
    members: Members
    word_bits: int
    path: str = ""
    read: set[str] = field(default_factory=set)

    def _get(self, name: str, kind: type[_T]) -> _T:
        key = self.path + name
        require(key in self.members, f"{key} is missing")
        self.read.add(key)
        value = self.members[key]
        if not isinstance(value, kind):
            raise NotProved(f"{key} has the wrong type")
        return value

    def inner(self, name: str) -> "Struct":
        return replace(self, path=f"{self.path}{name}.")

    def pointed(self, name: str, type_name: str) -> "Struct":
        require(self._get(name, StructType).name == type_name, f"{name} is not an {type_name}")
        return replace(self, path=f"{self.path}{name}->")

    def text(self, name: str) -> str:
        return self._get(name, str)

    def declared(self, name: str) -> Declared:
        return self._get(name, Declared)

    def table(self, name: str) -> str:
        found = self.declared(name)
        require(found.kind == "table", f"{name} is not a table")
        return found.symbol

    def word(self, name: str) -> int:
        return self._number(name, (self._get(name, int),), 1)

    def count(self, name: str) -> int:
        """Small enough that no product of a few overflows a size_t."""
        require(0 <= self._get(name, int) < 1 << 14, f"{name} is out of range")
        return self._get(name, int)

    def number(self, name: str, words: int) -> int:
        return self._number(name, self._get(name, tuple), words)

    def array(self, name: str, words: int) -> int:
        return self._number(name, self.words(name), words)

    def words(self, name: str) -> tuple[int, ...]:
        return self._get(name, Array).words

    def _number(self, name: str, words: tuple[int, ...], count: int) -> int:
        require(len(words) == count, f"{name} does not have {count} words")
        require(all(0 <= word < 1 << self.word_bits for word in words), f"{name} has a bad word")
        return sum(word << self.word_bits * i for i, word in enumerate(words))

    def rows(self, name: str, count: int, length: int) -> list[tuple[int, ...]]:
        """An array whose rows are a few int8_t."""
        rows = [self._get(f"{name}[{i}]", tuple) for i in range(count)]
        fits = all(len(row) == length and max(map(abs, row)) < 128 for row in rows)
        require(fits, f"{name} has a bad row")
        return rows

    def finish(self) -> None:
        unread = self.members.keys() - self.read
        require(not unread, f"{min(unread, default='')} is not a member that the prover knows")
