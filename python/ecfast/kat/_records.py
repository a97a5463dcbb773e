# SPDX-License-Identifier: MPL-2.0
"""What the readers of `name = value` files share: records that know their lines."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from ecfast import _catalogue
from ecfast._base.errors import Error
from ecfast._catalogue import CurveParams
from ecfast.kat._cases import HASHES, Case

Lines: TypeAlias = Iterable[tuple[int, str]]
"""Each line's number, and its text without the space around it."""

Found: TypeAlias = Iterator[tuple[CurveParams, Case]]

FIELD = re.compile(r"(\w+)\s*=\s*(.*)")
HEX = re.compile(r"[0-9a-fA-F]+")


class Damaged(Error):
    """The message starts with the line's number."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def paragraphs(lines: Lines) -> Iterator[list[tuple[int, str]]]:
    """The runs of lines between empty ones, without comments."""
    run: list[tuple[int, str]] = []
    for number, text in [*lines, (0, "")]:
        if not text and run:
            yield run
            run = []
        elif text and not text.startswith("#"):
            run.append((number, text))


def curve_named(line: int, name: str) -> CurveParams:
    try:
        # NIST has no K-256, but files in its format use that name.
        return _catalogue.require("secp256k1" if name == "K-256" else name[:80])
    except Error as error:
        raise Damaged(line, str(error)) from None


def hash_named(line: int, label: str) -> str:
    name = label.lower().replace("sha2-", "sha").replace("-", "")
    if name not in HASHES:
        raise Damaged(line, f"the hash {label!r:.80} is none of {', '.join(HASHES)}")
    return name


class Record:
    """Each field's line and text, by its name. Asking for a missing one raises Damaged."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.fields: dict[str, tuple[int, str]] = {}

    @classmethod
    def of(cls, lines: list[tuple[int, str]]) -> "Record":
        record = cls(lines[0][0])
        for line, text in lines:
            record.add(line, text)
        return record

    def add(self, line: int, text: str) -> None:
        field = FIELD.fullmatch(text)
        if field is None:
            raise Damaged(line, f"expected `name = value`, not {text!r:.60}")
        if field[1] in self.fields:
            raise Damaged(line, f"a second {field[1]:.60} in one record")
        self.fields[field[1]] = line, field[2]

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def __getitem__(self, name: str) -> tuple[int, str]:
        self.require(name)
        return self.fields[name]

    def require(self, *names: str) -> None:
        for name in names:
            if name not in self.fields:
                raise Damaged(self.line, f"the record that starts here has no {name:.60}")

    def digits(self, name: str) -> str:
        line, text = self[name]
        if not HEX.fullmatch(text):
            raise Damaged(line, f"{name} is not in hex")
        return text

    def numbers(self, *names: str) -> list[int]:
        return [int(self.digits(name), 16) for name in names]

    def data(self, name: str) -> bytes:
        digits = self.digits(name)
        if len(digits) % 2:
            raise Damaged(self[name][0], f"{name} has an odd number of digits")
        return bytes.fromhex(digits)
