# SPDX-License-Identifier: MPL-2.0
"""`ecfast verify`: check a file's signature."""

import argparse
import re
import sys

from ecfast import InvalidSignature, eddsa, xdh
from ecfast._base.errors import for_the_shell
from ecfast._formats.text import as_text, from_hex_or_base64
from ecfast._keys.loading import AnyPublicKey
from ecfast._schemes import assuming
from ecfast.cli import _files, _keys, _options, _schemes

# `openssl dgst -hex` puts the file's name before a signature, or with -r, after it.
_OPENSSL_LINE = re.compile(r"(?:[\w/-]{1,40}\(.{0,4096}\)= )?([0-9a-f]+)(?: \*.+)?")


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "verify", _run, "check a file's signature")
    _options.add_key(parser, "the signer's public key or certificate")
    parser.add_argument(
        "-s", "--signature", required=True, metavar="FILE", help="in binary, hex or base64"
    )
    _schemes.add_options(parser, low_s="refuse an s above half of the order")


def _run(arguments: argparse.Namespace) -> int:
    """Check a signature. The exit status is 0 if it is good, 1 if it is bad, and 2 on an error."""
    inputs = *_keys.inputs(arguments), arguments.signature, arguments.message
    _files.check_files(*inputs)
    public, data = (
        _keys.public_key(arguments, bare="public"),
        _files.read_small(arguments.signature),
    )
    # DER is never text, and a raw signature is so only with negligible probability.
    line = _OPENSSL_LINE.fullmatch(text := as_text(data).strip())
    signature = from_hex_or_base64(line[1] if line else text) or data
    try:
        _verify(arguments, public, signature)
    except InvalidSignature as error:
        print(f"ecfast: bad signature: {for_the_shell(error)}", file=sys.stderr, flush=True)
        return 1
    _files.write(_files.STANDARD, b"good signature\n")
    return 0


def _verify(arguments: argparse.Namespace, public: AnyPublicKey, signature: bytes) -> None:
    if isinstance(public, xdh.PublicKey):
        raise _schemes.cannot_sign(public)
    if isinstance(public, eddsa.PublicKey):
        signed, context = _schemes.eddsa_inputs(arguments, public.algorithm)
        verify = public.verify_digest if arguments.prehash else public.verify
        verify(signature, signed, context=context)
        return
    choices, digest = _schemes.choices_and_digest(arguments, public)
    try:
        public.verify_digest(
            signature, digest, format=choices.format, low_s=arguments.low_s, scheme=choices.scheme
        )
    except InvalidSignature as error:
        raise assuming(error, *choices) from None
