# SPDX-License-Identifier: MPL-2.0
"""Streebog, the hash function of GOST R 34.11-2012, in the shape of hashlib's objects."""

from __future__ import annotations

from ecfast._base.values import BytesLike, pieces
from ecfast._core import Secret, built_in_cores


class Streebog:
    """A hash in progress. Its state is in wiped memory, since VKO hashes a secret."""

    __slots__ = ("_core", "_lock", "_memory", "_state", "digest_size", "name")
    block_size = 64

    def __init__(self, digest_size: int, data: BytesLike) -> None:
        import threading  # Only now: few programs use this hash, and all import it.

        self.digest_size, self.name = digest_size, f"streebog{8 * digest_size}"
        self._core = core = next(iter(built_in_cores().values()))
        # The core runs without the GIL, and two threads must not share its count of held bytes.
        ffi, self._lock = core.module.ffi, threading.Lock()
        self._memory = Secret(core, "uint8_t[]", ffi.sizeof("ecfast_streebog"))
        self._state = ffi.cast("ecfast_streebog *", self._memory.memory)
        core._lib.ecfast_streebog_start(self._state, digest_size)
        self.update(data)

    def update(self, data: BytesLike) -> None:
        for piece in map(bytes, pieces(data)):
            with self._lock:
                self._core._lib.ecfast_streebog_add(self._state, self._core.cpu, piece, len(piece))

    def digest(self) -> bytes:
        digest = Secret(self._core, "uint8_t[]", self.digest_size)
        with self._lock:
            self._core._lib.ecfast_streebog_digest(self._state, self._core.cpu, digest.memory)
        return bytes(digest.view)

    def hexdigest(self) -> str:
        return self.digest().hex()

    def copy(self) -> Streebog:
        other = Streebog(self.digest_size, b"")
        with self._lock:
            self._core._lib.ecfast_copy_secret(other._state, self._state, len(self._memory.memory))
        return other

    __copy__ = copy


def streebog256(data: BytesLike = b"") -> Streebog:
    """Start a 32-byte Streebog hash, which has `update`, `digest`, `hexdigest` and `copy`."""
    return Streebog(32, data)


def streebog512(data: BytesLike = b"") -> Streebog:
    """Start a 64-byte Streebog hash."""
    return Streebog(64, data)
