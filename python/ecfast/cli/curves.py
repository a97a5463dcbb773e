# SPDX-License-Identifier: MPL-2.0
"""`ecfast curves`: list the built-in curves."""

import argparse
import json
import sys

import ecfast
from ecfast import _catalogue
from ecfast._base import algorithms
from ecfast._core import montgomery
from ecfast.cli import _options


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "curves", _run, "list the built-in curves")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "--all",
        action="store_true",
        help="list the whole catalogue: also X25519, X448, Ed25519, Ed448 and the curves that are "
        "generated on first use, which show no back end",
    )


def _run(arguments: argparse.Namespace) -> int:
    """List the built-in curves, with the length of each one's order and the back end in use."""
    built_in = {curve.name: curve for curve in ecfast.curves()}
    rows = [_row(curve._params, curve.backend) for curve in built_in.values()]
    if arguments.all:
        rows += map(_algorithm_row, algorithms.ALGORITHMS)
        rows += (_row(each, None) for each in _catalogue.entries() if each.name not in built_in)
    if arguments.json:
        print(json.dumps(rows, indent=2))
    else:
        _print_table(rows)
        if not arguments.all and sys.stdout.isatty():
            print("For X25519, Ed25519 and the rest of the catalogue, add --all.", file=sys.stderr)
    return 0


def _row(params: _catalogue.CurveParams, backend: str | None) -> dict[str, object]:
    return {
        "name": params.name,
        "aliases": params.aliases,
        "field": params.family,
        "bits": params.order.bit_length(),
        "cofactor": params.cofactor,
        "backend": backend,
        "oid": params.oid,
    }


def _algorithm_row(algorithm: algorithms.Algorithm) -> dict[str, object]:
    [params] = (each for each in _catalogue.montgomery_entries() if each.name == algorithm.curve)
    names = {"name": algorithm.name, "aliases": (algorithm.alias,), "oid": algorithm.oid}
    return _row(params, montgomery.built_in_cores()[algorithm.curve].backend) | names


def _print_table(rows: list[dict[str, object]]) -> None:
    from rich.table import Table

    from ecfast._toolbox.tables import printed

    table = Table(*rows[0], box=None, pad_edge=False)
    for row in rows:
        cells = (", ".join(cell) if isinstance(cell, tuple) else cell for cell in row.values())
        table.add_row(*(str(cell or "-") for cell in cells))
    with printed() as console:
        console.print(table)
