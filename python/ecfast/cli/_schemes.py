# SPDX-License-Identifier: MPL-2.0
"""What `sign` and `verify` have in common: their options, and the hash of the message."""

import argparse
import os
from typing import NamedTuple

from ecfast import PublicKey, _schemes, sm2, xdh
from ecfast._base.errors import ToolError
from ecfast._core import Scheme
from ecfast._keys.eddsa import checked_context, prehash_of
from ecfast._schemes.hashes import Hash
from ecfast._schemes.signature_forms import SignatureFormat
from ecfast.cli import _files, _keys, _options


class Choices(NamedTuple):
    """What the options and their defaults come to for a key on a Weierstrass curve."""

    scheme: Scheme
    hash: Hash
    format: SignatureFormat
    id: bytes


def add_options(parser: argparse.ArgumentParser, *, low_s: str) -> None:
    parser.add_argument(
        "message", nargs="?", default="-", metavar="FILE", help="the message (default: stdin)"
    )
    parser.add_argument(
        "--hash",
        help="a name from Python's hashlib, streebog256 or streebog512 "
        "(default: the scheme's own, by the curve's size)",
    )
    parser.add_argument(
        "--format",
        choices=["der", "raw"],
        help="raw is r || s (default: der; EdDSA and GOST have only raw)",
    )
    parser.add_argument("--low-s", action="store_true", help=low_s)
    parser.add_argument(
        "--scheme",
        choices=["ecdsa", "sm2", "gost"],
        help="(default: sm2 on the SM2 curve, gost on a GOST curve, and otherwise ecdsa)",
    )
    parser.add_argument(
        "--id", type=os.fsencode, help=f"the SM2 signer's (default: {sm2.DEFAULT_ID.decode()})"
    )
    context = parser.add_mutually_exclusive_group()
    context.add_argument(
        "--context", type=os.fsencode, metavar="TEXT", help="EdDSA's context, of up to 255 bytes"
    )
    context.add_argument(
        "--context-hex", type=_options.from_hex, metavar="HEX", help="the same, in hex"
    )
    parser.add_argument(
        "--prehash", action="store_true", help="use Ed25519ph or Ed448ph, which need little memory"
    )


def cannot_sign(key: xdh.PrivateKey | xdh.PublicKey) -> ToolError:
    return ToolError(f"an {key.algorithm} key only agrees on secrets; Ed25519 and Ed448 sign")


def eddsa_inputs(arguments: argparse.Namespace, algorithm: str) -> tuple[bytes, bytes]:
    """Return the whole message, or with --prehash its digest, and the context."""
    _keys.refuse_options(
        arguments, algorithm, "--hash", "--low-s", "--scheme", "--id", "--extra-entropy"
    )
    if arguments.format == "der":
        raise ToolError(f"--format der does not apply to a key for {algorithm}")
    context = checked_context(arguments.context or arguments.context_hex or b"")
    if arguments.prehash:
        return prehash_of(algorithm, _files.read_chunks(arguments.message)), context
    return _files.read_whole(arguments.message), context


def choices_and_digest(arguments: argparse.Namespace, public: PublicKey) -> tuple[Choices, bytes]:
    """Hash the message, which may be of any length."""
    curve = public.curve
    _keys.refuse_options(arguments, curve.name, "--context", "--context-hex", "--prehash")
    scheme = _schemes.chosen(curve, arguments.scheme)
    format = _schemes.format_of(scheme, arguments.format, arguments.low_s)
    if arguments.id is not None and scheme != "sm2":
        raise ToolError("--id is for --scheme sm2 only")
    id = sm2.DEFAULT_ID if arguments.id is None else arguments.id
    hash = _schemes.hash_of(scheme, curve, arguments.hash)
    state = hash.new(_schemes.prefix_of(scheme, curve, public._xy, hash, id))
    for chunk in _files.read_chunks(arguments.message):
        state.update(chunk)
    return Choices(scheme, hash, format, id), bytes(state.digest())
