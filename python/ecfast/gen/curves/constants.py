# SPDX-License-Identifier: MPL-2.0
"""What a curve hands to the core, as numbers that no back end has encoded yet."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol


class Layout(Protocol):
    """All that a curve may know of how its elements are held: x is `width` bits of x * radix."""

    @property
    def width(self) -> int: ...

    @property
    def radix(self) -> int: ...


@dataclass(frozen=True)
class Element:
    """A pointer to a field element."""

    value: int


@dataclass(frozen=True)
class Bits:
    """A pointer to an element's words, which hold these bits as they are."""

    value: int


@dataclass(frozen=True)
class Words:
    """A pointer to these words."""

    words: tuple[int, ...]


@dataclass(frozen=True)
class Table:
    """A pointer to many field elements."""

    name: str
    contract: str
    elements: Sequence[int]


@dataclass(frozen=True)
class Scalar:
    """An integer in the order's words, in two's complement."""

    value: int


@dataclass(frozen=True)
class Modulus:
    """A pointer to the ecfast_modulus of a prime, with R = 1."""

    value: int


@dataclass(frozen=True)
class Provided:
    """A function that each back end has under this name."""

    name: str
    type: str = "ecfast_routine"
    prefix: str | None = None  # of its file, if that is not one of the back end's own


@dataclass(frozen=True)
class Struct:
    """A pointer to a struct of the core."""

    type: str
    members: "Members"
    name: str | None = None  # if the member that points to it does not tell it from others


# A str is C text, a list is a run of words, and a tuple is a few small integers.
Constant = (
    Element
    | Bits
    | Words
    | Table
    | Scalar
    | Modulus
    | Provided
    | Struct
    | str
    | int
    | list[int]
    | tuple[int, ...]
)
Members = Mapping[str, Constant]


def provided(*names: str) -> dict[str, Constant]:
    return {name: Provided(name) for name in names}
