# SPDX-License-Identifier: MPL-2.0
"""`ecfast openssl`: build a provider for OpenSSL."""

import argparse
from pathlib import Path

from ecfast.cli import _files, _options


def register(subparsers: _options.Subparsers) -> None:
    """Add the command and its action."""
    parser = subparsers.add_parser("openssl", help="build a provider for OpenSSL 3 and later")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    build = _options.add_command(actions, "build", _build, "build the provider")
    about = f"{_options.ANY_CURVE} (default: the built-in curves)"
    build.add_argument("curves", nargs="*", metavar="CURVE", help=about)
    build.add_argument(
        "--prefix",
        type=Path,
        metavar="DIR",
        help="build for the OpenSSL that is installed here (default: the one the compiler finds)",
    )


def _build(arguments: argparse.Namespace) -> int:
    """Build a provider, and print the folder that holds ecfast.so and openssl.cnf. With
    OPENSSL_CONF set to that file, unchanged programs use it.
    """
    from ecfast import openssl

    print(openssl.build(_files.curve_sources(arguments.curves) or None, prefix=arguments.prefix))
    return 0
