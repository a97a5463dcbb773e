# SPDX-License-Identifier: MPL-2.0
"""What curves, points and keys have in common."""

from collections.abc import Mapping
from typing import ClassVar, TypeAlias, TypeVar

BytesLike: TypeAlias = bytes | bytearray | memoryview
KeyData: TypeAlias = BytesLike | str | Mapping[str, object]
Password: TypeAlias = BytesLike | str

_Self = TypeVar("_Self", bound="Immutable")


def as_bytes(data: BytesLike) -> bytes:
    """Take a snapshot of any buffer. Unlike `bytes(data)`, this refuses integers and lists."""
    return data if type(data) is bytes else memoryview(data).tobytes()


class Immutable:
    """An object that is its own copy, and that only checked constructors make."""

    __slots__ = ()
    _MADE_BY: ClassVar[str]

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise TypeError(f"a {type(self).__name__} is made by {self._MADE_BY}")

    def __copy__(self: _Self) -> _Self:
        return self

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self
