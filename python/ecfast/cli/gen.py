# SPDX-License-Identifier: MPL-2.0
"""`ecfast gen`: write a C library for some curves."""

import argparse
from pathlib import Path

from ecfast._base.errors import Error
from ecfast.cli import _files, _options


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "gen", _run, "generate a C library for any curve")
    parser.add_argument("curves", nargs="*", metavar="CURVE", help=_options.ANY_CURVE)
    parser.add_argument("--built-in", action="store_true", help="also take every built-in curve")
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write it; no file there is ever overwritten "
        "(default: ecfast_ and the first curve's name)",
    )
    parser.add_argument("--no-proofs", action="store_true", help="do not run the prover")


def _run(arguments: argparse.Namespace) -> int:
    """Check a curve's parameters, and write a self-contained C library with a header, a self-test
    and its proofs. Prints the library's folder.
    """
    from ecfast import gen

    if not (arguments.curves or arguments.built_in):
        raise Error("name a CURVE, or give --built-in (see `ecfast gen --help`)")
    curves = [*_files.curve_sources(arguments.curves), *gen._IN_THE_PACKAGE * arguments.built_in]
    folder = arguments.out or (None if arguments.curves else "ecfast_built_in")
    print(gen.write_library(folder, curves, proofs=not arguments.no_proofs))
    return 0
