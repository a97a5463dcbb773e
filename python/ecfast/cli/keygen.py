# SPDX-License-Identifier: MPL-2.0
"""`ecfast keygen`: make a private key."""

import argparse

from ecfast import PrivateKey
from ecfast._base.errors import ToolError
from ecfast.cli import _files, _keys, _options


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "keygen", _run, "make a private key")
    parser.add_argument(
        "--curve",
        help="a name such as P-384, Ed25519 or X25519, an OID, or a file for `ecfast gen` "
        "(default: P-256)",
    )
    parser.add_argument(
        "--format", choices=list(_keys.FORMATS), default="pem", help="(default: pem)"
    )
    _options.add_explicit(parser)
    parser.add_argument("--encrypt", action="store_true", help="ask for a password for the key")
    _options.add_password_file(parser, "is a password for the key")
    _options.add_output(parser)


def _run(arguments: argparse.Namespace) -> int:
    """Make a private key, which in PEM and DER is PKCS #8. Only its owner can read the file."""
    _files.check_files(*_keys.inputs(arguments), out=arguments.out, force=arguments.force)
    encrypt, explicit = arguments.encrypt or arguments.password_file is not None, arguments.explicit
    if arguments.format in ("jwk", "cose") and (encrypt or explicit):
        raise ToolError(f"{_keys.FORMATS[arguments.format]} can be neither encrypted nor explicit")
    if arguments.format == "openssh" and explicit:
        raise ToolError("an OpenSSH key cannot be explicit")
    key = _keys.new_key(_keys.chosen_curve(arguments))
    if not isinstance(key, PrivateKey):
        _keys.refuse_options(arguments, key.algorithm, "--explicit")
    options: dict[str, object] = {"explicit": explicit} if explicit else {}
    if encrypt:
        options["password"] = _keys.new_password(arguments)
    data = _keys.key_file(key, arguments.format, arguments.out, **options)
    _files.write(arguments.out, data, force=arguments.force, secret=True)
    return 0
