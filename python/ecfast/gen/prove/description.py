# SPDX-License-Identifier: MPL-2.0
"""Reads back the file that describes a curve to the core."""

from dataclasses import dataclass

from .failure import require
from .model import Representation, code_lines, parts, until

Members = dict[str, str]


@dataclass(frozen=True)
class Description:
    """An ecfast_curve for one word size, and the back ends that are built with it."""

    word_bits: int
    members: Members
    backends: list[Members]

    def text(self, name: str) -> str:
        require(name in self.members, f"{name} is missing")
        return self.members[name]

    def number(self, name: str) -> int:
        words = [int(word, 0) for word in self.text(name).strip("{ }").split(", ")]
        require(all(0 <= word < 1 << self.word_bits for word in words), f"{name} has a bad word")
        return sum(word << self.word_bits * i for i, word in enumerate(words))

    def representation(self, name: str) -> Representation:
        value, one, words = (
            self.number(f"{name}.{member}") for member in ("value", "one", "words")
        )
        return Representation(value, one, self.word_bits, words)


def read_descriptions(text: str) -> list[Description]:
    lines = code_lines(text)
    until(lines, "static const ecfast_backend backends[] = {")
    backends: dict[int, list[Members]] = {64: [], 32: []}
    entries = iter(until(lines, "};"))
    for line in entries:
        (size,) = parts(r"#if (?:ECFAST_X86_64|ECFAST_WORD_BITS == (32|64))", line)
        backends[int(size or 64)].append(_members(until(entries, "#endif")))
    descriptions = []
    for line in lines:
        word_bits = int(parts(r"#if ECFAST_WORD_BITS == (32|64)", line)[0])
        members = _members(until(lines, "#endif"))
        descriptions.append(Description(word_bits, members, backends.pop(word_bits, [])))
    require(not backends and all(each.backends for each in descriptions), "a word size is missing")
    return descriptions


def _members(lines: list[str]) -> Members:
    pairs = [parts(r"\.([\w.\[\]]+) = (.+),", line) for line in lines[1:-1]]
    members = {pair[0]: pair[1] for pair in pairs}
    require(len(members) == len(pairs), "a member is set twice")
    return members
