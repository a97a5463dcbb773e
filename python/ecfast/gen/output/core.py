# SPDX-License-Identifier: MPL-2.0
"""Puts together every generated file of a core for some curves."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ecfast._base.errors import Error
from ecfast._toolbox.files import write_all
from ecfast.gen.backends.plan import plan_units
from ecfast.gen.backends.table import BACKENDS
from ecfast.gen.backends.unit import Backend
from ecfast.gen.curves.curve import Curve
from ecfast.gen.output.curve_list import curve_type, emit_header, emit_list
from ecfast.gen.output.curve_source import curve_files
from ecfast.gen.targets.table import emit_targets


def generate(curves: Sequence[Curve], backends: Sequence[Backend] = BACKENDS) -> dict[str, str]:
    """The text of each file, by name."""
    if not curves:
        raise Error("a core needs at least one curve")
    for symbol, count in Counter(curve.symbol for curve in curves).items():
        if count > 1:
            raise Error(f"two curves would both be {symbol}: one needs another name")
    curves = sorted(curves, key=curve_type)  # the order of the two lists
    plan = plan_units(curves, backends)
    units = dict.fromkeys(
        unit for served in plan.values() for each in served for unit in each.units
    )
    widths = [(unit.field.width, unit.backend.assembly == "aarch64") for unit in units]
    on_aarch64, elsewhere = (
        max(-(-width // 64) * 8 for width, only_there in widths if is_there or not only_there)
        for is_there in (True, False)
    )
    files = {
        "ecfast_curves.h": emit_header(curves, on_aarch64, elsewhere),
        "ecfast_curves.c": emit_list(curves),
    }
    for curve, served in plan.items():
        files |= curve_files(curve, served)
    for cpu in filter(None, dict.fromkeys(unit.backend.assembly for unit in units)):
        files[f"ecfast_targets_{cpu}.h"] = emit_targets(cpu)
    lanes = dict.fromkeys(x for served in plan.values() for each in served for x, _ in each.lanes)
    files |= {unit.file_name: unit.emit() for unit in units}
    files |= {unit.file_name: unit.emit() for unit in lanes}
    ladders = (x for served in plan.values() for each in served for x in each.ladders)
    return files | {unit.file_name: unit.emit() for unit in ladders}


def write_files(folder: Path, files: dict[str, str]) -> list[Path]:
    """Leaves a file alone if it has the right content, so that build tools see no change."""
    write_all({folder / name: text.encode() for name, text in files.items()})
    return [folder / name for name in sorted(files)]
