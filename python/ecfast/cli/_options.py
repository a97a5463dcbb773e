# SPDX-License-Identifier: MPL-2.0
"""The options that the everyday commands share."""

import argparse
from collections.abc import Callable
from typing import TypeAlias

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(
    subparsers: Subparsers, name: str, run: Callable[[argparse.Namespace], int], summary: str
) -> argparse.ArgumentParser:
    """The docstring of `run` is the long description."""
    # No abbreviations: `--password` must not be taken for `--password-file`.
    parser = subparsers.add_parser(name, help=summary, description=run.__doc__, allow_abbrev=False)
    parser.set_defaults(run=run)
    return parser


def add_key(parser: argparse.ArgumentParser, what: str | None) -> None:
    """`what` is the help of --key. Without it, the command names its key in another way."""
    if what:
        parser.add_argument("-k", "--key", required=True, metavar="FILE", help=what)
    add_password_file(parser, "holds the key's password (default: ask, if it is encrypted)")
    parser.add_argument(
        "--curve", help="the key's curve, as for keygen; needed if it is not built in"
    )


def add_password_file(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("--password-file", metavar="FILE", help=f"its first line {what}")


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", default="-", metavar="FILE", help="(default: stdout)")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        choices=["binary", "hex", "base64"],
        help="(default: binary, but hex on a terminal)",
    )


def add_explicit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--explicit", action="store_true", help="write the curve's parameters in place of its OID"
    )
