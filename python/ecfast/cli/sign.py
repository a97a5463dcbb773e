# SPDX-License-Identifier: MPL-2.0
"""`ecfast sign`: sign a file."""

import argparse

from ecfast import eddsa, xdh
from ecfast._keys.loading import AnyPrivateKey
from ecfast.cli import _files, _keys, _options, _schemes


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
    return 0


def _sign(arguments: argparse.Namespace, key: AnyPrivateKey) -> bytes:
    if isinstance(key, xdh.PrivateKey):
        raise _schemes.cannot_sign(key)
    if isinstance(key, eddsa.PrivateKey):
        signed, context = _schemes.eddsa_inputs(arguments, key.algorithm)
        return (key.sign_digest if arguments.prehash else key.sign)(signed, context=context)
    choices, digest = _schemes.choices_and_digest(arguments, key.public_key())
    return key.sign_digest(
        digest,
        hash=arguments.hash,
        format=choices.format,
        low_s=arguments.low_s,
        extra_entropy=arguments.extra_entropy,
        scheme=choices.scheme,
    )
