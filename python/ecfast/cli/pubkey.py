# SPDX-License-Identifier: MPL-2.0
"""`ecfast pubkey`: write a public key."""

import argparse

from ecfast import PublicKey
from ecfast._base.errors import ToolError
from ecfast.cli import _files, _keys, _options


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "pubkey", _run, "extract or convert a public key")
    parser.add_argument("key", nargs="?", default="-", metavar="FILE", help="(default: stdin)")
    _options.add_key(parser, None)
    parser.add_argument(
        "--format",
        choices=[*_keys.FORMATS, "point"],
        default="pem",
        help="point is the bare point, in hex (default: pem)",
    )
    parser.add_argument("--compressed", action="store_true", help="write x and one bit of y")
    _options.add_explicit(parser)
    _options.add_output(parser)


def _run(arguments: argparse.Namespace) -> int:
    """Write the public key of a private key, a certificate, a request or another public key."""
    out, compressed, explicit = arguments.out, arguments.compressed, arguments.explicit
    _files.check_files(*_keys.inputs(arguments), out=out, force=arguments.force)
    if arguments.format in ("jwk", "cose", "openssh") and (compressed or explicit):
        raise ToolError(f"{_keys.FORMATS[arguments.format]} can be neither compressed nor explicit")
    if arguments.format == "point" and explicit:
        raise ToolError("a bare point has no parameters to make explicit")
    # Bare bytes get no default here: a private key that was taken for public would be written out.
    public = _keys.public_key(arguments, bare=None)
    if not isinstance(public, PublicKey):
        _keys.refuse_options(arguments, public.algorithm, "--compressed", "--explicit")
    options = {name: True for name in ("compressed", "explicit") if getattr(arguments, name)}
    if arguments.format == "point":
        data = _files.encoded(public.to_bytes(**options), "hex", out)
    else:
        data = _keys.key_file(public, arguments.format, out, **options)
    _files.write(out, data, force=arguments.force)
    return 0
