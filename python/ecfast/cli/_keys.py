# SPDX-License-Identifier: MPL-2.0
"""The keys, passwords and curves that the everyday commands are given."""

import argparse
import getpass
import json
import warnings
from typing import TYPE_CHECKING, Any, TypeAlias

import ecfast
from ecfast import Curve, PrivateKey, PublicKey, eddsa, xdh
from ecfast._algorithms import Algorithm
from ecfast._errors import Error, InvalidKey, ToolError, UnknownCurve
from ecfast._formats.text import as_text
from ecfast.cli import _files

if TYPE_CHECKING:
    from ecfast._formats.records import AnyRecord

AnyPrivateKey: TypeAlias = PrivateKey | eddsa.PrivateKey | xdh.PrivateKey
AnyPublicKey: TypeAlias = PublicKey | eddsa.PublicKey | xdh.PublicKey

FORMATS = {
    "pem": "PEM",
    "der": "DER",
    "jwk": "a JWK",
    "cose": "a COSE key",
    "openssh": "an OpenSSH key",
}


def inputs(arguments: argparse.Namespace) -> list[str | None]:
    """The files that the key's options name, for `check_files`."""
    key = getattr(arguments, "key", None)
    return [key, arguments.password_file, _files.curve_file(arguments.curve)]


def chosen_curve(arguments: argparse.Namespace) -> Curve | Algorithm | None:
    """A curve that is not built in is generated on first use."""
    if arguments.curve is None:
        return None
    if algorithm := _files.named_algorithm(arguments.curve):
        return algorithm
    try:
        return ecfast.curve(arguments.curve)
    except UnknownCurve:
        from ecfast import gen

        return gen.load(arguments.curve)


def new_key(curve: Curve | Algorithm | None) -> AnyPrivateKey:
    if not isinstance(curve, Algorithm):
        return PrivateKey.generate(curve or "P-256")
    if curve.module == "xdh":
        return xdh.PrivateKey.generate(curve.name)
    return eddsa.PrivateKey.generate(curve.name)


def private_key(arguments: argparse.Namespace) -> AnyPrivateKey:
    key = _any_key(arguments, private=True)
    if isinstance(key, AnyPublicKey):
        with _files.about(arguments.key):
            raise InvalidKey("this is a public key or a certificate, not a private key")
    return key


def public_key(arguments: argparse.Namespace, *, shown: bool = False) -> AnyPublicKey:
    """A private key stands for its public half.

    A key that will be `shown` cannot be bare bytes of RFC 7748 or 8032, which may be private ones.
    """
    key = _any_key(arguments, private=False, bare_octets=not shown)
    return key if isinstance(key, AnyPublicKey) else key.public_key()


def peer_key(name: str, curve: Curve | Algorithm, kid: str | None) -> AnyPublicKey:
    from ecfast._formats import reading

    wanted = curve._params if isinstance(curve, Curve) else curve
    with _files.about(name):
        key = _key_of(reading.only_public_key(_files.read_small(name), wanted, kid), curve)
    assert isinstance(key, AnyPublicKey)
    return key


def refuse_options(arguments: argparse.Namespace, what: str, *options: str) -> None:
    """Fail if any of these was given. `what` is the kind of key that they do not apply to."""
    for option in options:
        if getattr(arguments, option[2:].replace("-", "_"), None) not in (None, False):
            raise ToolError(f"{option} does not apply to a key for {what}")


def key_file(key: AnyPrivateKey | AnyPublicKey, format: str, out: str, **options: Any) -> bytes:
    """`options` are those of the key's own method for this format."""
    if format == "jwk":
        return json.dumps(key.to_jwk()).encode() + b"\n"
    if format == "openssh" and isinstance(key, xdh.PrivateKey | xdh.PublicKey):
        raise ToolError(f"OpenSSH has no keys for {key.algorithm}")
    data: bytes = getattr(key, f"to_{format}")(**options)
    return _files.encoded(data, None, out) if format in ("der", "cose") else data


def password(arguments: argparse.Namespace, *, confirm: bool = False) -> str:
    """The first line of --password-file, or else what is typed at the terminal."""
    if (name := arguments.password_file) is None:
        typed = _ask("Password: ")
        if confirm and _ask("Password again: ") != typed:
            raise ToolError("the two passwords differ")
        return typed
    line = as_text(_files.read_small(name)).partition("\n")[0].removesuffix("\r")
    with _files.about(name):
        if "\N{REPLACEMENT CHARACTER}" in line:
            raise Error("a password file must be in UTF-8 or UTF-16")
        if not line:
            raise Error("the password is empty; it must be on the first line")
    return line


def _ask(prompt: str) -> str:
    # With no terminal, getpass would warn and then read stdin, where the message may be.
    with warnings.catch_warnings():
        warnings.simplefilter("error", getpass.GetPassWarning)
        try:
            return getpass.getpass(prompt)
        except (getpass.GetPassWarning, EOFError):
            raise ToolError("an encrypted key needs a password: give --password-file") from None


def _any_key(
    arguments: argparse.Namespace, *, private: bool, bare_octets: bool = False
) -> AnyPrivateKey | AnyPublicKey:
    from ecfast._formats import reading

    curve, data = chosen_curve(arguments), _files.read_small(arguments.key)
    wanted = curve._params if isinstance(curve, Curve) else curve if bare_octets else None
    with _files.about(arguments.key):
        record = reading.any_key(
            data, lambda: password(arguments), wanted, arguments.kid, private=private
        )
        return _key_of(record, curve)


def _key_of(record: "AnyRecord", wanted: Curve | Algorithm | None) -> AnyPrivateKey | AnyPublicKey:
    """The reader has already held one Weierstrass curve to another."""
    from ecfast._formats.records import OctetPrivateRecord, PrivateRecord, PublicRecord

    if isinstance(record, PrivateRecord | PublicRecord):
        if isinstance(wanted, Algorithm):
            raise InvalidKey(f"the key's curve is {record.curve.name}, not {wanted.name}")
        if isinstance(record, PrivateRecord):
            return PrivateKey._from_record(record, wanted)
        return PublicKey._from_record(record, wanted)
    if wanted and wanted != record.algorithm:
        raise InvalidKey(f"the key's curve is {record.algorithm.name}, not {wanted.name}")
    is_xdh = record.algorithm.module == "xdh"
    if isinstance(record, OctetPrivateRecord):
        return (
            xdh.PrivateKey._from_record(record) if is_xdh else eddsa.PrivateKey._from_record(record)
        )
    return xdh.PublicKey._from_record(record) if is_xdh else eddsa.PublicKey._from_record(record)
