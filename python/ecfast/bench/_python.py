# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench --python`: the package beside `cryptography` and `coincurve`, call for call."""

import argparse
import hashlib
import itertools
import json
import platform
from collections.abc import Callable
from importlib import metadata
from typing import Any, NamedTuple

from rich import box
from rich.table import Table

import ecfast
from ecfast import Curve, PrivateKey, schnorr
from ecfast._base.errors import ToolError, UnknownCurve
from ecfast._core import BaseCore
from ecfast._core.montgomery import built_in_cores
from ecfast._schemes.hashes import choose_hash
from ecfast._toolbox.tables import printed
from ecfast.bench import _python_montgomery
from ecfast.bench._clock import lowest_medians
from ecfast.bench._curves import MONTGOMERY, OwnCurve, label, parameters, select_curves
from ecfast.bench._library import Json
from ecfast.bench._machine import cpu_model, one_core
from ecfast.bench._python_montgomery import Calls

_LIBRARIES = ("ecfast", "cryptography", "coincurve")
_INPUTS = 32
_WORK = {"keygen": "base", "derive": "point", "sign": "base", "verify": "verify"} | {
    "sign_recoverable": "base",
    "schnorr_sign": "base",
    "schnorr_verify": "verify",
}
MESSAGE = bytes(64)


class _Calls(NamedTuple):
    """A library's operations on one input. `verify` raises or is false for a bad signature."""

    keygen: Callable[[], Any]
    derive: Callable[[], Any]
    sign: Callable[[], Any]
    verify: Callable[[], Any]


def run(arguments: argparse.Namespace) -> int:
    try:
        versions = {name: metadata.version(name) for name in _LIBRARIES}
    except metadata.PackageNotFoundError as error:
        raise ToolError(f"--python needs {error.name}: install ecfast's `peers` extra") from None
    names = select_curves(arguments.curves, beyond_nss=True)
    if own := [name for name in names if isinstance(name, OwnCurve)]:
        raise ToolError(f"--python times the built-in curves, and {own[0]} is not one")
    alone = [name for name in names if name not in MONTGOMERY and not _has_peer(ecfast.curve(name))]
    if alone and arguments.curves:
        raise ToolError(f"neither cryptography nor coincurve has {alone[0]}")
    with one_core():
        results = [
            result
            for name in names
            if name not in alone
            for result in _measure(name, arguments.iterations, arguments.rounds)
        ]
    report = {
        "format": "ecfast-bench-python",
        "version": 1,
        "cpu": cpu_model(),
        "python": platform.python_version(),
        "versions": versions,
        "results": results,
    }
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        _print_table(report)
    return 0


def _has_peer(curve: Curve) -> bool:
    try:
        PrivateKey.from_int(curve, 1).to_cryptography()
    except UnknownCurve:
        return False
    return True


def _ecfast(key: PrivateKey, peer: ecfast.PublicKey, signature: bytes) -> _Calls:
    curve, public = key.curve, key.public_key()
    return _Calls(
        lambda: PrivateKey.generate(curve),
        lambda: key.exchange(peer),
        lambda: key.sign(MESSAGE, scheme="ecdsa"),
        lambda: public.verify(signature, MESSAGE, scheme="ecdsa"),
    )


def _cryptography(ours: PrivateKey, our_peer: ecfast.PublicKey, signature: bytes) -> _Calls:
    """It signs with a random nonce, which is its default and its faster way."""
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec

    key, peer = ours.to_cryptography(), our_peer.to_cryptography()
    curve, public, ecdh = key.curve, key.public_key(), ec.ECDH()
    ecdsa = ec.ECDSA(getattr(hashes, choose_hash(None, ours.curve.order).name.upper())())
    return _Calls(
        lambda: ec.generate_private_key(curve),
        lambda: key.exchange(ecdh, peer),
        lambda: key.sign(MESSAGE, ecdsa),
        lambda: public.verify(signature, MESSAGE, ecdsa),
    )


def _coincurve(ours: PrivateKey, our_peer: ecfast.PublicKey, signature: bytes) -> _Calls:
    """Its exchange takes the peer as bytes, and hashes the shared point."""
    import coincurve

    key, peer = coincurve.PrivateKey.from_int(ours.to_int()), our_peer.to_bytes()
    public = key.public_key
    return _Calls(
        lambda: coincurve.PrivateKey(),
        lambda: key.ecdh(peer),
        lambda: key.sign(MESSAGE),
        lambda: public.verify(signature, MESSAGE),
    )


def peer_verification(peer: str, key: PrivateKey, signature: bytes) -> Callable[[], Any]:
    """Return the call by which `cryptography` or `coincurve` verifies a signature of MESSAGE."""
    library = {"cryptography": _cryptography, "coincurve": _coincurve}[peer]
    return library(key, key.public_key(), signature).verify


def _prepare(curve: Curve, library: Callable[..., _Calls]) -> _Calls:
    """Give a library new keys, and check that its results are right."""
    key, peer = PrivateKey.generate(curve), PrivateKey.generate(curve).public_key()
    calls = library(key, peer, key.sign(MESSAGE, low_s=True, scheme="ecdsa"))
    key.public_key().verify(calls.sign(), MESSAGE, scheme="ecdsa")
    shared = (key.to_int() * peer.point).to_bytes(compressed=True)
    secret = hashlib.sha256(shared).digest() if library is _coincurve else shared[1:]
    if calls.verify() is False or calls.derive() != secret:
        raise ToolError(f"{library.__name__.lstrip('_')} gives a wrong result on {curve.name}")
    return calls


def _of_bitcoin(library: str) -> Calls:
    """What only coincurve has too, on a digest and with fresh randomness for BIP 340."""
    import coincurve

    ours = PrivateKey.generate("secp256k1")
    theirs, digest = coincurve.PrivateKey(ours.to_bytes()), hashlib.sha256(MESSAGE).digest()
    public, x_only, signature = (
        ours.public_key(),
        theirs.public_key_xonly,
        theirs.sign_schnorr(digest),
    )
    raw, recovery_id = ours.sign_recoverable(MESSAGE, format="raw", low_s=True)
    if raw + bytes([recovery_id]) != theirs.sign_recoverable(MESSAGE) or not x_only.verify(
        schnorr.sign(ours, digest), digest
    ):
        raise ToolError("ecfast and coincurve disagree on secp256k1")
    if library == "ecfast":
        return {
            "sign_recoverable": lambda: ours.sign_recoverable(MESSAGE, format="raw", low_s=True),
            "schnorr_sign": lambda: schnorr.sign(ours, digest),
            "schnorr_verify": lambda: schnorr.verify(public, signature, digest),
        }
    return {
        "sign_recoverable": lambda: theirs.sign_recoverable(MESSAGE),
        "schnorr_sign": lambda: theirs.sign_schnorr(digest),
        "schnorr_verify": lambda: x_only.verify(signature, digest),
    }


def _inputs(curve: str, count: int) -> tuple[BaseCore, dict[str, list[Calls]]]:
    """Return ecfast's core, and so many inputs for each library that has the curve."""
    if curve in MONTGOMERY:
        return built_in_cores()[parameters(curve).name], {
            name: [_python_montgomery.prepare(curve, name, MESSAGE) for _ in range(count)]
            for name in _LIBRARIES[:2]
        }
    found = ecfast.curve(curve)
    libraries = (_ecfast, _cryptography, *([_coincurve] if curve == "secp256k1" else []))
    inputs = {
        name: [_prepare(found, library)._asdict() for _ in range(count)]
        for name, library in zip(_LIBRARIES, libraries, strict=False)
    }
    for name in ("ecfast", "coincurve") if curve == "secp256k1" else ():
        inputs[name] = [calls | _of_bitcoin(name) for calls in inputs[name]]
    return found._core, inputs


def _measure(curve: str, iterations: int, rounds: int) -> list[Json]:
    core, inputs = _inputs(curve, min(_INPUTS, iterations))
    results = []
    for operation in inputs["ecfast"][0]:
        sides = {
            name: [each[operation] for each in calls]
            for name, calls in inputs.items()
            if operation in calls[0]
        }
        best = lowest_medians(sides, iterations, rounds)
        row = {
            "curve": curve,
            "backend": core.backend_for(_WORK[operation]),
            "operation": operation,
        }
        results.append(row | {"microseconds": best})
    return results


def _print_table(report: Json) -> None:
    table = Table("curve", "operation", box=box.HORIZONTALS, show_edge=False, pad_edge=False)
    for heading in ("ecfast", "cryptography", "ratio", "coincurve", "ratio"):
        table.add_column(heading, justify="right")
    for result in report["results"]:
        ours, *peers = map(result["microseconds"].get, _LIBRARIES)
        pairs = ((f"{peer:.1f}", f"{ours / peer:.2f}") if peer else ("", "") for peer in peers)
        cells = itertools.chain(*pairs)
        table.add_row(label(result["curve"]), result["operation"], f"{ours:.1f}", *cells)
    versions = ", ".join(f"{name} {version}" for name, version in report["versions"].items())
    backends = ", ".join(dict.fromkeys(result["backend"] for result in report["results"]))
    print(f"{report['cpu']} ({backends}); Python {report['python']}; {versions}")
    print("\nMedian time of one call, in microseconds\n")
    with printed() as console:
        console.print(table)
    print("\nratio: ecfast's time over that of the peer to its left. Lower is better.")
