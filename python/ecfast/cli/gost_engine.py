# SPDX-License-Identifier: MPL-2.0
"""`ecfast gost-engine`: get, patch and build OpenSSL's GOST engine."""

import argparse

from ecfast.cli import _options


def register(subparsers: _options.Subparsers) -> None:
    """Add the command and its action."""
    parser = subparsers.add_parser("gost-engine", help="get, patch and build OpenSSL's GOST engine")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    build = _options.add_command(actions, "build", _build, "build the engine")
    build.add_argument("--stock", action="store_true", help="leave it unpatched, for comparison")


def _build(arguments: argparse.Namespace) -> int:
    """Build the engine with ecfast's multiplication, and print the folder that holds gost.so."""
    from ecfast import gost_engine

    print(gost_engine.build(stock=arguments.stock))
    return 0
