# SPDX-License-Identifier: MPL-2.0
"""The keys, passwords and curves that the everyday commands are given."""

import argparse
import getpass
import json
import warnings
from typing import Any

import ecfast
from ecfast import Curve, PrivateKey, eddsa, xdh
from ecfast._base.algorithms import Algorithm
from ecfast._base.errors import Error, ToolError, UnknownCurve
from ecfast._formats.records import Half, Request
from ecfast._formats.text import as_text
from ecfast._keys import loading
from ecfast._keys.loading import AnyPrivateKey, AnyPublicKey
from ecfast.cli import _files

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
    key: AnyPrivateKey = _named_key(arguments, ("private",), arguments.bare)
    return key


def public_key(arguments: argparse.Namespace, bare: Half | None) -> AnyPublicKey:
    """A private key stands for its public half. `bare` is the default of --bare."""
    key: AnyPrivateKey | AnyPublicKey = _named_key(
        arguments, ("public", "private"), arguments.bare or bare
    )
    return key if isinstance(key, AnyPublicKey) else key.public_key()


def peer_key(name: str, curve: Curve | Algorithm, kid: str | None) -> AnyPublicKey:
    with _files.about(name):
        key: AnyPublicKey = loading.load(
            _files.read_small(name), Request(("public",), bare="public"), curve, kid
        )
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


def new_password(arguments: argparse.Namespace) -> str:
    """The first line of --password-file, or else what is typed twice at the terminal."""
    if (name := arguments.password_file) is None:
        if (typed := _ask("Password: ")) != _ask("Password again: "):
            raise ToolError("the two passwords differ")
        return typed
    if not (line := _first_line(name)):
        with _files.about(name):
            raise Error("the password is empty; it must be on the first line")
    return line


def _first_line(name: str) -> str:
    line = as_text(_files.read_small(name)).partition("\n")[0].removesuffix("\r")
    if "\N{REPLACEMENT CHARACTER}" in line:
        with _files.about(name):
            raise Error("a password file must be in UTF-8 or UTF-16")
    return line


def _ask(prompt: str) -> str:
    # With no terminal, getpass would warn and then read stdin, where the message may be.
    with warnings.catch_warnings():
        warnings.simplefilter("error", getpass.GetPassWarning)
        try:
            return getpass.getpass(prompt)
        except (getpass.GetPassWarning, EOFError):
            raise ToolError("an encrypted key needs a password: give --password-file") from None


def _named_key(arguments: argparse.Namespace, halves: tuple[Half, ...], bare: Half | None) -> Any:
    curve, data = chosen_curve(arguments), _files.read_small(arguments.key)
    given = None if arguments.password_file is None else _first_line(arguments.password_file)
    request = Request(halves, bare=bare, password=given, ask_password=lambda: _ask("Password: "))
    with _files.about(arguments.key):
        return loading.load(data, request, curve, arguments.kid)
