# SPDX-License-Identifier: MPL-2.0
"""Puts together every generated file of a core for some curves."""

from collections.abc import Sequence
from pathlib import Path

from .._errors import Error
from .backends import BACKENDS
from .curve import Curve
from .emit_curve import WORD_SIZES, emit_curve, emit_header, emit_list, emit_tables
from .field import Field
from .formulas import FIELD_OPERATIONS, ORDER_OPERATIONS, Routine, point_routines
from .text import identifier
from .unit import Backend, Unit


def plan_units(curves: Sequence[Curve]) -> dict[Curve, list[tuple[Unit, Unit]]]:
    """Each curve's field and order arithmetic on each back end.

    Curves that need the same arithmetic share one unit, named after the first of them.
    """
    shared: dict[tuple[Backend, Field, tuple[Routine, ...]], Unit] = {}

    def unit(stem: str, backend: Backend, field: Field, routines: tuple[Routine, ...]) -> Unit:
        with_lookup = backend.own_lookup and routines != ORDER_OPERATIONS
        if not backend.fused:
            routines = tuple(routine.unfused() for routine in routines)
        new = Unit(identifier(stem), backend, field, routines, with_lookup)
        return shared.setdefault((backend, field, routines), new)

    def pair(curve: Curve, backend: Backend) -> tuple[Unit, Unit]:
        routines = FIELD_OPERATIONS + point_routines(curve.p, curve.a)
        return (
            unit(f"{curve.name}_p", backend, curve.field(backend.word_bits), routines),
            unit(f"{curve.name}_n", backend, curve.scalars(backend.word_bits), ORDER_OPERATIONS),
        )

    return {curve: [pair(curve, backend) for backend in BACKENDS] for curve in curves}


def generate(curves: Sequence[Curve]) -> dict[str, str]:
    """The text of each file, by name."""
    if not curves:
        raise Error("a core needs at least one curve")
    files = {"ecfast_curves.h": emit_header(curves), "ecfast_curves.c": emit_list(curves)}
    for curve, pairs in plan_units(curves).items():
        files[f"{curve.symbol}.c"] = emit_curve(curve, pairs)
        for word_bits in WORD_SIZES:
            files[f"{curve.symbol}_tables{word_bits}.c"] = emit_tables(curve, word_bits)
        for unit in (unit for pair in pairs for unit in pair if unit.file_name not in files):
            files[unit.file_name] = unit.backend.emit(unit)
    return files


def write_files(folder: Path, files: dict[str, str]) -> list[Path]:
    """Leaves a file alone if it has the right content, so that build tools see no change."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path, content = folder / name, text.encode()
        if not path.exists() or path.read_bytes() != content:
            path.write_bytes(content)
    return [folder / name for name in sorted(files)]
