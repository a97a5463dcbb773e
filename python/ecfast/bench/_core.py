# SPDX-License-Identifier: MPL-2.0
"""The core alone: for the curves that NSS lacks, for `--core`, and both ways for `--glv`."""

from collections.abc import Sequence
from pathlib import Path

from ecfast import gen
from ecfast._base.sources import core_files, core_folders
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


def compile_core(
    folder: Path, curves: Sequence[str], *, endomorphism: bool = True
) -> list[str | Path]:
    """Generate and compile it in `folder`, and return the compiler arguments that bring it in."""
    described = [curve_file.record(parameters(curve)) for curve in curves]
    with step("Generating the core"):
        files = gen.write_core(folder, described, endomorphism=endomorphism)
    sources = [path for path in (*files, *core_files(library=True).values()) if path.suffix != ".h"]
    headers = [f"-I{path}" for path in (folder, *core_folders(library=True))]
    return [*headers, *compile_objects(folder, sources, headers)]


def _build(program: Path, curves: Sequence[str], *, endomorphism: bool) -> Path:
    source = program.with_name(f"{program.name}-source")
    core = compile_core(source, curves, endomorphism=endomorphism)
    return compile_timer(program, ["core.c", "core_montgomery.c"], core)
