# SPDX-License-Identifier: MPL-2.0
"""The core alone, generated with and without the GLV endomorphism, for `--glv`."""

from collections.abc import Sequence
from pathlib import Path

from ecfast import gen
from ecfast._sources import source_dir
from ecfast._toolbox.steps import step
from ecfast.bench._library import GLV_OFF, GLV_ON, Library
from ecfast.bench._timer import compile_timer

# The others multiply the generator alone, from tables, and have no doublings for GLV to halve.
_OPERATIONS = ("derive", "verify")


def build_cores(folder: Path, curves: Sequence[str]) -> list[Library]:
    """Write two timers into `folder` that differ in nothing but the endomorphism."""
    core = source_dir("freebl_ecl")
    libraries = []
    for name in (GLV_ON, GLV_OFF):
        generated = folder / f"{name}-source"
        with step(f"Generating the core for {name}"):
            files = gen.write_core(generated, curves, endomorphism=name == GLV_ON)
        sources = [path for path in files if path.suffix != ".h"] + sorted(core.glob("src/*.c"))
        headers = [f"-I{path}" for path in (generated, core / "include", core / "src")]
        program = compile_timer(folder / name, "core.c", [*headers, *sources])
        libraries.append(Library(name, program, operations=_OPERATIONS))
    return libraries
