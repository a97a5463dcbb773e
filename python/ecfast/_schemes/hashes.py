# SPDX-License-Identifier: MPL-2.0
"""Turns the `hash` argument of signing and verifying into one of hashlib's, or Streebog."""

import functools
import hashlib
from collections.abc import Callable
from typing import Any, TypeAlias

from ecfast._base.errors import Error, quoted
from ecfast._base.values import PIECE_BYTES, BytesLike, pieces
from ecfast._schemes.streebog import streebog256, streebog512

HashChoice: TypeAlias = str | Callable[[], Any] | None

_OWN = {"streebog256": streebog256, "streebog512": streebog512}


class Hash:
    """A hash function: its name in hashlib, its constructor, and its size in bytes."""

    __slots__ = ("_block", "_pads", "hmac_zero_blocks", "name", "new", "size")

    def __init__(self, name: str) -> None:
        self.name = name
        by_name = functools.partial(hashlib.new, name)
        self.new: Callable[..., Any] = _OWN.get(name) or getattr(hashlib, name, by_name)
        self.size: int = self.new().digest_size
        self._block: int = self.new().block_size
        self._pads = [
            int.from_bytes(pad * self._block, "little") ^ 1 << 8 * self.size
            for pad in (b"\x36", b"\x5c")
        ]
        self.hmac_zero_blocks = self.hmac_blocks(bytes(self.size))

    def digest(self, message: BytesLike, prefix: bytes = b"") -> bytes:
        """Hash a buffer of any size and layout, after `prefix`."""
        if type(message) is bytes and len(message) <= PIECE_BYTES:
            state = self.new(prefix + message)
        else:
            state = self.new(prefix)
            for piece in pieces(message):
                state.update(piece)
        digest: bytes = state.digest()
        return digest

    def hmac_blocks(self, key: bytes) -> tuple[bytes, bytes]:
        """Return HMAC's inner and outer blocks for a key that is one digest long.

        A 1 above the key, which the pads cancel, gives the integer the same length for every key.
        """
        number, (inner, outer), size = (
            int.from_bytes(key + b"\1", "little"),
            self._pads,
            self._block,
        )
        return (number ^ inner).to_bytes(size, "little"), (number ^ outer).to_bytes(size, "little")


def choose_hash(choice: HashChoice, order: int) -> Hash:
    """Resolve a name or a constructor. None gives the SHA-2 function that matches the order."""
    if choice is None:
        bits = order.bit_length()
        choice = "sha256" if bits <= 256 else "sha384" if bits <= 384 else "sha512"
    elif not (isinstance(choice, str) or callable(choice)):
        raise _wrong_type(choice)
    return _resolve(choice)


def digest_to_scalar(digest: bytes, order: int) -> int:
    """Read a digest as ECDSA does: its leftmost bits, as many as the order has, reduced."""
    excess = max(0, 8 * len(digest) - order.bit_length())
    return (int.from_bytes(digest, "big") >> excess) % order


def _wrong_type(choice: object) -> TypeError:
    return TypeError(f"hash is a name or a hashlib constructor, not {type(choice).__name__}")


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


@functools.lru_cache(maxsize=64)
def _resolve(choice: str | Callable[[], Any]) -> Hash:
    sample = choice() if callable(choice) else None
    name = getattr(sample, "name", None) if hasattr(sample, "digest") else choice
    if not isinstance(name, str):
        raise _wrong_type(choice)
    known = {_plain(each): each for each in sorted({*hashlib.algorithms_available, *_OWN})}
    if _plain(name) not in known:
        import difflib

        near = [known[each] for each in difflib.get_close_matches(_plain(name)[:100], known)]
        hint = f"did you mean {' or '.join(near)}?" if near else "use one of hashlib's names"
        raise Error(f"unknown hash {quoted(name)}; {hint}")
    try:
        found = Hash(known[_plain(name)])
    except ValueError as error:
        raise Error(f"this Python cannot compute {name}: {error}") from None
    if found.size == 0:
        raise Error(f"{found.name} has no fixed length; hash the message and pass the digest")
    # Such as BLAKE2 with a key or a size of its own, which its name does not tell.
    if sample is not None and sample.digest() != found.new().digest():
        raise Error(f"this is not plain {found.name}; hash the message and pass the digest")
    return found
