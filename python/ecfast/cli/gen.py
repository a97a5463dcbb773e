# SPDX-License-Identifier: MPL-2.0
"""`ecfast gen`: write a C library for some curves."""

import argparse
from pathlib import Path


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "gen",
        help="generate a C library for any curve",
        description="Check a curve's parameters, and write a self-contained C library with a "
        "header, a self-test and its proofs. Prints the library's folder.",
    )
    parser.add_argument(
        "curves",
        nargs="+",
        metavar="CURVE",
        help="a name or OID from the catalogue, a JSON description, an OpenSSL parameter file, "
        "or - for stdin",
    )
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="DIR",
        help="where to write it; no file there is ever overwritten "
        "(default: ecfast_ and the first curve's name)",
    )
    parser.add_argument("--no-proofs", action="store_true", help="do not run the prover")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    import sys

    from ecfast import gen
    from ecfast._formats.text import MAX_BYTES

    curves = [
        sys.stdin.buffer.read(MAX_BYTES + 1) if each == "-" else each for each in arguments.curves
    ]
    print(gen.write_library(arguments.out, curves, proofs=not arguments.no_proofs))
    return 0
