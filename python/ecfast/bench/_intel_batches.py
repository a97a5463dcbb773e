# SPDX-License-Identifier: MPL-2.0
"""Intel's multi-buffer library, which does eight operations at once on a CPU with IFMA."""

import ctypes
from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from ecfast._base.errors import ToolError
from ecfast.bench import _intel
from ecfast.bench._clock import Call
from ecfast.bench._machine import has_ifma

LANES = 8
_CURVES = {"secp256r1": "nistp256", "secp384r1": "nistp384", "secp521r1": "nistp521"}
_NEEDED = ("libintlc.so.5", "libsvml.so", "libirng.so", "libimf.so", "libcrypto_mb.so.13")


_Order = Literal["big", "little"]


class Item(NamedTuple):
    """The inputs and the right results of each operation, for one item of a batch."""

    key: int
    nonce: int
    e: int
    x: int
    y: int
    secret: int  # of the nonce and the public key
    r: int
    s: int


class _Column:
    """One buffer for each lane. Keys and points are little-endian words, and the rest are bytes."""

    def __init__(self, values: Sequence[int], size: int, order: _Order) -> None:
        self.order = order
        room = size if order == "big" else -(-size // 8) * 8
        self.buffers = [ctypes.create_string_buffer(x.to_bytes(room, order), room) for x in values]
        self._as_parameter_ = (ctypes.c_void_p * LANES)(*map(ctypes.addressof, self.buffers))

    def values(self) -> list[int]:
        return [int.from_bytes(each.raw, self.order) for each in self.buffers]


def calls(curve: str, size: int, items: Sequence[Item]) -> dict[str, Call]:
    """Return each operation's call on the first eight items, once it has given their answers.

    There are none if the library lacks the curve, or cannot use IFMA here.
    """
    if not (curve in _CURVES and _intel.RUNS_HERE and has_ifma()):
        return {}
    library = [ctypes.CDLL(str(_intel.installed() / "lib" / name)) for name in _NEEDED][-1]

    def column(name: str, order: _Order) -> _Column:
        return _Column([getattr(each, name, 0) for each in items[:LANES]], size, order)

    key, nonce, x, y = (column(name, "little") for name in ("key", "nonce", "x", "y"))
    e, r, s, secret = (column(name, "big") for name in ("e", "r", "s", "secret"))
    new_x, new_y = column("", "little"), column("", "little")
    new_r, new_s, shared = (column("", "big") for _ in range(3))
    arguments = {
        "keygen": ("ecpublic_key", new_x, new_y, None, key),
        "derive": ("ecdh", shared, nonce, x, y, None),
        "sign": ("ecdsa_sign", new_r, new_s, e, nonce, key),
        "verify": ("ecdsa_verify", r, s, e, x, y, None),
    }
    found: dict[str, Call] = {}
    for operation, (name, *given) in arguments.items():
        function = getattr(library, f"mbx_{_CURVES[curve]}_{name}_mb8")
        if status := function(*given, None):
            raise ToolError(f"Intel's {name} on {curve} gave the status {status:#x}")
        found[operation] = partial(function, *given, None)
    for made, known in ((new_x, x), (new_y, y), (shared, secret), (new_r, r), (new_s, s)):
        if made.values() != known.values():
            raise ToolError(f"Intel's library gives other answers on {curve}")
    return found
