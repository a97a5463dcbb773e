# SPDX-License-Identifier: MPL-2.0
"""`ecfast sign`: sign a file."""

import argparse
import sys
from typing import Any

from ecfast import PrivateKey, eddsa, gost, sm2, xdh
from ecfast.cli import _files, _keys, _options, _schemes

_NATIONAL_NAMES = {"sm2": "SM2", "gost": "GOST R 34.10"}


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "sign", _run, "sign a file")
    _options.add_key(parser, "the private key")
    _schemes.add_options(parser, low_s="keep s at or below half of the order")
    parser.add_argument(
        "--extra-entropy", action="store_true", help="mix fresh randomness into the nonce"
    )
    _options.add_encoding(parser)
    _options.add_output(parser)


def _run(arguments: argparse.Namespace) -> int:
    """Sign a file. The same key and file give the same signature."""
    inputs = *_keys.inputs(arguments), arguments.message
    _files.check_files(*inputs, out=arguments.out, force=arguments.force)
    key = _keys.private_key(arguments)
    signature = _sign(arguments, key)
    data = _files.encoded(signature, arguments.encoding, arguments.out)
    _files.write(arguments.out, data, force=arguments.force)
    # Last, so that a failure still prints one line.
    if (
        isinstance(key, PrivateKey)
        and arguments.scheme is None
        and (national := key.curve._params.national_scheme)
    ):
        usual = f"keys on {key.curve.name} are usually for {_NATIONAL_NAMES[national]} signatures"
        advice = f"give --scheme {national}, or --scheme ecdsa"
        print(f"ecfast: warning: signed with ECDSA, but {usual}: {advice}", file=sys.stderr)
    return 0


def _sign(arguments: argparse.Namespace, key: _keys.AnyPrivateKey) -> bytes:
    if isinstance(key, xdh.PrivateKey):
        raise _schemes.cannot_sign(key)
    if isinstance(key, eddsa.PrivateKey):
        signed, context = _schemes.eddsa_inputs(arguments, key.algorithm)
        return (key.sign_digest if arguments.prehash else key.sign)(signed, context=context)
    digest = _schemes.digest(arguments, key.public_key())
    if arguments.scheme == "gost":
        return gost.sign_digest(key, digest, extra_entropy=arguments.extra_entropy)
    options: dict[str, Any] = {
        "format": arguments.format or "der",
        "extra_entropy": arguments.extra_entropy,
    }
    if arguments.scheme == "sm2":
        return sm2.sign_digest(key, digest, **options)
    options |= {"hash": arguments.hash, "low_s": arguments.low_s}
    return key.sign_digest(digest, scheme="ecdsa", **options)
