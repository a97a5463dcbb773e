# SPDX-License-Identifier: MPL-2.0
"""Searches windows, tables, methods and lanes for faster ones than a curve has, on this CPU.

Each group of settings decides the time of one operation, so each is searched alone. No table may
grow by more than --growth. Exits with 1 if it finds a clear gain, unless it may --write it.
"""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from ecfast import gen
from ecfast._toolbox.files import write_all
from ecfast.gen.curves.curve import TUNING_FILE
from ecfast.gen.curves.curve_file import read_any
from ecfast.gen.curves.families import curve_of
from ecfast.tuner.lanes import better_lanes
from ecfast.tuner.windows import better_settings


def file_text(table: Mapping[str, Mapping[str, Any]]) -> str:
    """That of tuning.json, with a line for each curve that has any setting of its own."""
    rows = ({key: x for key, x in row.items() if x != {}} for row in table.values())
    lines = (
        f"  {json.dumps(name)}: {json.dumps(row, sort_keys=True)}"
        for name, row in zip(table, rows, strict=True)
        if row
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m ecfast.tuner", description=__doc__)
    parser.add_argument("--curves", nargs="+", default=gen._IN_THE_PACKAGE, metavar="CURVE")
    parser.add_argument("--growth", type=float, default=1, help="a factor (default: 1)")
    parser.add_argument("--lanes-only", action="store_true", help="search nothing else")
    parser.add_argument("--write", action="store_true", help="put the gains into tuning.json")
    options = parser.parse_args(arguments)

    table = json.loads(TUNING_FILE.read_text(encoding="utf-8"))
    found = False
    for curve in map(curve_of, map(read_any, options.curves)):
        better: dict[str, object] = {}
        if (lanes := better_lanes(curve)) is not None:
            better["lanes"] = lanes
        if curve.params.form == "weierstrass" and not options.lanes_only:
            better |= better_settings(curve, options.growth)
        if better:
            table[curve.name] = table.get(curve.name, {}) | better
            found = True
    if found and options.write:
        write_all({TUNING_FILE: file_text(table).encode()})
    return 1 if found and not options.write else 0


if __name__ == "__main__":
    sys.exit(main())
