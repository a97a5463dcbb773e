# SPDX-License-Identifier: MPL-2.0
"""What curves, points and keys have in common."""

from collections.abc import Iterator, Mapping
from typing import ClassVar, TypeAlias, TypeVar

from ecfast._base.errors import Error

BytesLike: TypeAlias = bytes | bytearray | memoryview
KeyData: TypeAlias = BytesLike | str | Mapping[str, object]
KeyId: TypeAlias = str | bytes | None
Password: TypeAlias = BytesLike | str

_Self = TypeVar("_Self", bound="Immutable")

_MAX_OPERAND_MEGABYTES = 16
# Python takes a signal only between calls. The slowest hash needs a tenth of a second for this.
PIECE_BYTES = 1 << 20


def view_of(data: BytesLike) -> memoryview:
    """Raise TypeError for what is no buffer, and Error for one that is closed or released."""
    try:
        return memoryview(data)
    except (ValueError, BufferError) as error:
        raise Error(f"cannot read the bytes of this {type(data).__name__}: {error}") from None


def as_bytes(data: BytesLike) -> bytes:
    """Take a snapshot of any buffer. Unlike `bytes(data)`, this refuses integers and lists."""
    return data if type(data) is bytes else view_of(data).tobytes()


def message_view(message: BytesLike) -> memoryview:
    if isinstance(message, str):
        raise TypeError("a message is bytes: a str must be encoded first")
    return view_of(message)


def as_message(message: BytesLike) -> bytes:
    """As `as_bytes`, with advice for a str."""
    return message if type(message) is bytes else message_view(message).tobytes()


def pieces(message: BytesLike) -> Iterator[BytesLike]:
    """Cut a buffer of any size and layout into what a hash takes in one short call."""
    view = message_view(message)
    if view.nbytes <= PIECE_BYTES:
        yield view.tobytes()
        return
    rows = view.cast("B") if view.c_contiguous else view
    step = max(1, PIECE_BYTES * len(rows) // rows.nbytes)
    for start in range(0, len(rows), step):
        piece = rows[start : start + step]
        yield piece if view.c_contiguous else piece.tobytes()


def operand_view(data: BytesLike, what: str) -> memoryview:
    """As `view_of`, for a value of any length that the core works through in one call."""
    view = view_of(data)
    if view.nbytes > _MAX_OPERAND_MEGABYTES << 20:
        raise Error(f"{what} is over the limit of {_MAX_OPERAND_MEGABYTES} MB")
    return view


def as_operand(data: BytesLike, what: str) -> bytes:
    return operand_view(data, what).tobytes()


def reverse_each_half(xy: bytes) -> bytes:
    """Change the byte order of both coordinates of a point."""
    half = len(xy) // 2
    return xy[:half][::-1] + xy[half:][::-1]


def type_name(value: object) -> str:
    """Name a value's class in a message. Ours have their module too, since three share names."""
    kind = type(value)
    module = kind.__module__.partition("._")[0]
    return f"{module}.{kind.__name__}" if module.partition(".")[0] == "ecfast" else kind.__name__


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
