# SPDX-License-Identifier: MPL-2.0
"""The calls that `ecfast bench --python` times for XDH and EdDSA."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from ecfast import eddsa, xdh
from ecfast._base.errors import ToolError
from ecfast.bench._curves import scheme

Calls = dict[str, Callable[[], Any]]
"""A library's operations on one input, by name."""


def prepare(name: str, library: str, message: bytes) -> Calls:
    """Give ecfast or `cryptography` new keys, and check that its results are right."""
    if scheme(name) == "xdh":
        calls, right = _xdh(name, library)
    else:
        calls, right = _eddsa(name, library, message)
    if not right:
        raise ToolError(f"{library} gives a wrong result on {name}")
    return calls


def _keygen(name: str, library: str, ours: Callable[[str], Any]) -> Callable[[], Any]:
    """Both libraries make the public key along with the private one."""
    if library == "ecfast":
        return lambda: ours(name)
    module = import_module(f"cryptography.hazmat.primitives.asymmetric.{name.lower()}")
    theirs = getattr(module, f"{name}PrivateKey")
    return lambda: theirs.generate()


def _xdh(name: str, library: str) -> tuple[Calls, bool]:
    ours, other = xdh.PrivateKey.generate(name), xdh.PrivateKey.generate(name)
    key: Any = ours if library == "ecfast" else ours.to_cryptography()
    peer = other.public_key() if library == "ecfast" else other.public_key().to_cryptography()
    calls: Calls = {
        "keygen": _keygen(name, library, ours.generate),
        "derive": lambda: key.exchange(peer),
    }
    return calls, calls["derive"]() == other.exchange(ours.public_key())


def _eddsa(name: str, library: str, message: bytes) -> tuple[Calls, bool]:
    ours = eddsa.PrivateKey.generate(name)
    key: Any = ours if library == "ecfast" else ours.to_cryptography()
    public, signature = key.public_key(), ours.sign(message)
    calls: Calls = {
        "keygen": _keygen(name, library, ours.generate),
        "sign": lambda: key.sign(message),
        "verify": lambda: public.verify(signature, message),
    }
    return calls, calls["verify"]() is None and calls["sign"]() == signature
