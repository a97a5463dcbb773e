# SPDX-License-Identifier: MPL-2.0
"""Hands a file to a reader line by line, so that no line can be passed over.

What is left of the preprocessor's powers is refused here: a backslash that joins two lines, a
trigraph, and any character that could end a line for one tool and not for another. So a line means
what it says, and a comment ends where it seems to.
"""

import re
from collections.abc import Iterable, Iterator

from ecfast.prove.failure import NotProved, require

NUMBER = r"(0|[1-9]\d{0,8})"  # a leading zero would mean octal
_COMMENT_TEXT = r"(?:(?!\*/|/\*).)"
COMMENT = rf"/\* ({_COMMENT_TEXT}+) \*/"
CLAIM = rf"/\*@ ({_COMMENT_TEXT}+) \*/"

_FORBIDDEN = re.compile(r"[^\t\n -~]|\?\?|\\[\t ]*$", re.MULTILINE)


def parts(pattern: str, line: str) -> tuple[str, ...]:
    match = re.fullmatch(pattern, line)
    if match is None:
        raise NotProved(f"cannot read {line[:200]!r}")
    return match.groups()


def plain(text: str) -> str:
    """Without the byte-order mark and the line ends of Windows, which compilers ignore."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


class Lines:
    """Lines that are not blank, without their indentation."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._left = list(lines)[::-1]

    @classmethod
    def of_file(cls, text: str) -> "Lines":
        """The lines after the two opening comments."""
        text = plain(text)
        if found := _FORBIDDEN.search(text):
            number = text.count("\n", 0, found.start()) + 1
            raise NotProved(f"line {number} has {found[0]!r}")
        lines = cls(filter(None, map(str.strip, text.split("\n"))))
        lines.take(COMMENT)
        lines.expect("/*")
        for line in lines.until("*/"):
            parts(rf"\*(?: {_COMMENT_TEXT}+)?", line)
        return lines

    def __bool__(self) -> bool:
        return bool(self._left)

    def __iter__(self) -> Iterator[str]:
        while self._left:
            yield self._left.pop()

    def next(self) -> str:
        require(self._left, "it ends too soon")
        return self._left.pop()

    def take(self, pattern: str) -> tuple[str, ...]:
        return parts(pattern, self.next())

    def accept(self, pattern: str) -> re.Match[str] | None:
        """Takes the next line only if it matches."""
        match = re.fullmatch(pattern, self._left[-1]) if self._left else None
        if match:
            self._left.pop()
        return match

    def expect(self, *lines: str) -> None:
        for expected in lines:
            line = self.next()
            require(line == expected, f"has {line[:200]!r} in place of {expected!r}")

    def until(self, end: str) -> "Lines":
        """Takes the lines before `end`, and `end` itself."""
        taken = []
        while (line := self.next()) != end:
            taken.append(line)
        return Lines(taken)

    def guarded(self, header: str, condition: str) -> "Lines":
        """Takes a whole file that has one #include, and all else under one #if."""
        self.expect(f'#include "{header}"', f"#if {condition}")
        inside = self.until("#endif")
        self.finish()
        return inside

    def finish(self) -> None:
        if self._left:
            raise NotProved(f"{self.next()[:200]!r} comes after the end")
