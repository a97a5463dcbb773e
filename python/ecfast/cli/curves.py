# SPDX-License-Identifier: MPL-2.0
"""`ecfast curves`: list the built-in curves."""

import argparse
import json

import ecfast
from ecfast.cli import _files, _options

# rich would cut names short to fit a narrow terminal.
_UNLIMITED_WIDTH = 1000


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "curves", _run, "list the built-in curves")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")


def _run(arguments: argparse.Namespace) -> int:
    """List the built-in curves, with the length of each one's order and the back end in use."""
    rows: list[dict[str, object]] = [
        {
            "name": curve.name,
            "aliases": curve._params.aliases,
            "field": curve._params.family,
            "bits": curve.order.bit_length(),
            "cofactor": curve.cofactor,
            "backend": curve.backend,
            "oid": curve.oid,
        }
        for curve in ecfast.curves()
    ]
    text = json.dumps(rows, indent=2) + "\n" if arguments.json else _table(rows)
    _files.write(_files.STANDARD, text.encode())
    return 0


def _table(rows: list[dict[str, object]]) -> str:
    from rich.console import Console
    from rich.table import Table

    table = Table(*rows[0], box=None, pad_edge=False)
    for row in rows:
        cells = (", ".join(cell) if isinstance(cell, tuple) else cell for cell in row.values())
        table.add_row(*(str(cell or "-") for cell in cells))
    console = Console(width=_UNLIMITED_WIDTH)
    with console.capture() as captured:
        console.print(table)
    return "".join(f"{line.rstrip()}\n" for line in captured.get().splitlines())
