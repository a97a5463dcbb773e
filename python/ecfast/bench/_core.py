# SPDX-License-Identifier: MPL-2.0
"""The core alone: for the curves that NSS lacks, for `--core`, and both ways for `--glv`."""

from collections.abc import Sequence
from pathlib import Path

from ecfast import gen
from ecfast._sources import core_files, core_folders
from ecfast._toolbox.steps import step
from ecfast.bench._curves import parameters
from ecfast.bench._library import CORE, GLV_OFF, GLV_ON, Library
from ecfast.bench._timer import compile_objects, compile_timer
from ecfast.gen.curves import curve_file

# The others multiply the generator alone, from tables, and have no doublings for GLV to halve.
_GLV_OPERATIONS = ("derive", "verify")


def build_core(folder: Path, curves: Sequence[str]) -> Library:
    """Write a timer for these curves into `folder`."""
    return Library(CORE, _build(folder / CORE, curves, endomorphism=True), curves=curves)


def build_glv_pair(folder: Path, curves: Sequence[str]) -> list[Library]:
    """Write two timers into `folder` that differ in nothing but the endomorphism."""
    programs = {
        name: _build(folder / name, curves, endomorphism=name == GLV_ON)
        for name in (GLV_ON, GLV_OFF)
    }
    return [Library(name, path, operations=_GLV_OPERATIONS) for name, path in programs.items()]


def _build(program: Path, curves: Sequence[str], *, endomorphism: bool) -> Path:
    generated = program.with_name(f"{program.name}-source")
    described = [curve_file.record(parameters(curve)) for curve in curves]
    with step(f"Generating the code for {program.name}"):
        files = gen.write_core(generated, described, endomorphism=endomorphism)
    sources = [path for path in (*files, *core_files(library=True).values()) if path.suffix != ".h"]
    headers = [f"-I{path}" for path in (generated, *core_folders(library=True))]
    objects = compile_objects(generated, sources, headers)
    return compile_timer(program, ["core.c", "core_montgomery.c"], [*headers, *objects])
