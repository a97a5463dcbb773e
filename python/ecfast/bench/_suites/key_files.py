# SPDX-License-Identifier: MPL-2.0
"""The loading and saving of plain key files, beside `cryptography`."""

import datetime
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ed25519
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

import ecfast
from ecfast import eddsa, load_private_key, load_public_key, xdh
from ecfast._base.errors import ToolError
from ecfast.bench._clock import Call, lowest_medians
from ecfast.bench._curves import scheme
from ecfast.bench._library import Json
from ecfast.bench._machine import one_core
from ecfast.bench._suites import Suite, row

_KEYS = 32
_IN_OPENSSH = ("secp256r1", "secp384r1", "secp521r1", "Ed25519")
_SIDES = ("ecfast", "cryptography")

_SPKI, _PKCS8 = PublicFormat.SubjectPublicKeyInfo, PrivateFormat.PKCS8
# Our method that saves, and what `cryptography` is told for a public key and for a private one.
_FORMS = {
    "der": ("to_der", (Encoding.DER, _SPKI), (Encoding.DER, _PKCS8)),
    "pem": ("to_pem", (Encoding.PEM, _SPKI), (Encoding.PEM, _PKCS8)),
    "ssh": (
        "to_openssh",
        (Encoding.OpenSSH, PublicFormat.OpenSSH),
        (Encoding.PEM, PrivateFormat.OpenSSH),
    ),
}


def _certificate(public: Any, encoding: Encoding) -> bytes:
    name, day = x509.Name.from_rfc4514_string("CN=example.org"), datetime.datetime(2027, 1, 1)
    builder = x509.CertificateBuilder(name, name, public, x509.random_serial_number(), day, day)
    builder = builder.add_extension(x509.BasicConstraints(False, None), critical=True)
    return builder.sign(ed25519.Ed25519PrivateKey.generate(), None).public_bytes(encoding)


def _calls_for(key: Any, form: str) -> dict[str, tuple[Call, Call]]:
    """Our call and theirs, by what they do."""
    method, for_public, for_private = _FORMS[form]
    public, theirs = key.public_key(), key.to_cryptography()
    save_public = partial(theirs.public_key().public_bytes, *for_public)
    save_private = partial(theirs.private_bytes, *for_private, serialization.NoEncryption())
    calls: dict[str, tuple[Call, Call]] = {}
    for half, ours, load, save, password in (
        ("public", public, load_public_key, save_public, ()),
        ("private", key, load_private_key, save_private, (None,)),
    ):
        data, their_load = save(), getattr(serialization, f"load_{form}_{half}_key")
        if load(data) != ours:
            raise ToolError(f"ecfast and cryptography disagree on a {half} key as {form}")
        calls[f"load {half} {form}"] = partial(load, data), partial(their_load, data, *password)
        calls[f"save {half} {form}"] = getattr(ours, method), save
    if form != "ssh":
        issued = _certificate(theirs.public_key(), for_public[0])
        read = getattr(x509, f"load_{form}_x509_certificate")
        calls[f"certificate {form}"] = (
            partial(load_public_key, issued),
            lambda: read(issued).public_key(),
        )
    return calls


def _all_of(calls: Sequence[Call]) -> None:
    """One call is so brief that reading the clock would count."""
    for call in calls:
        call()


def _measure(curves: Sequence[str], iterations: int, rounds: int) -> Iterator[Json]:
    for curve in curves:
        module: Any = {"eddsa": eddsa, "xdh": xdh}.get(scheme(curve), ecfast)
        keys = [module.PrivateKey.generate(curve) for _ in range(_KEYS)]
        for form in (each for each in _FORMS if each != "ssh" or curve in _IN_OPENSSH):
            by_key = [_calls_for(key, form) for key in keys]
            for what in by_key[0]:
                sides = {
                    side: [partial(_all_of, [each[what][place] for each in by_key])]
                    for place, side in enumerate(_SIDES)
                }
                with one_core():
                    times = lowest_medians(sides, iterations, rounds)
                yield row(curve, what, {side: time / _KEYS for side, time in times.items()})


SUITE = Suite(
    "Key files, from Python",
    _measure,
    curves=(
        "secp256r1",
        "secp384r1",
        "secp521r1",
        "secp256k1",
        "Ed25519",
        "Ed448",
        "X25519",
        "X448",
    ),
    iterations=7,
    rounds=6,
)
