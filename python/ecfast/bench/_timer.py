# SPDX-License-Identifier: MPL-2.0
"""Makes a program that times a library: an adapter from `peers/` and ecperf's measuring code."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ecfast._errors import ToolError
from ecfast._sources import source_dir
from ecfast._toolbox.cache import cache_dir
from ecfast._toolbox.steps import run_step, say, step
from ecfast._toolbox.toolchain import Toolchain

_ADAPTERS = Path(__file__).with_name("peers")

# The parts of ecperf that know nothing of NSS.
_MEASURING_PARTS = ("counter", "measure", "plan", "report", "stats", "workload")


def compile_timer(program: Path, adapter: str, library: Sequence[str | Path]) -> Path:
    """Write `program` and return it. `library` is the compiler arguments that bring that in."""
    ecperf = source_dir("cmd_ecperf")
    command: list[str | Path] = [*_compiler(), "-o", program]
    command += [f"-I{ecperf}", _ADAPTERS / adapter, _ADAPTERS / "peer_main.c"]
    command += [ecperf / f"ecperf_{part}.c" for part in _MEASURING_PARTS]
    # The library's own folders come first, so that the user's cannot put another copy there.
    command += [*library, *_flags("CPPFLAGS", "CFLAGS", "LDFLAGS")]
    title = f"Compiling the timer for {program.name}"
    run_step(title, command, cwd=program.parent, log=log_file(f"{program.name}-timer"))
    return program


def compile_objects(folder: Path, sources: Sequence[Path], headers: Sequence[str]) -> list[Path]:
    """Compile each source into `folder`, on all cores, with the flags of a timer."""
    command = [*_compiler(), *headers, *_flags("CPPFLAGS", "CFLAGS"), "-c"]

    def compile_one(source: Path) -> Path:
        output = folder / f"{source.name}.o"
        arguments: list[str | Path] = [*command, source, "-o", output]
        finished = subprocess.run(arguments, cwd=folder, capture_output=True, check=False)
        if finished.returncode != 0:
            say(os.fsdecode(finished.stderr))
            raise ToolError(f"cannot compile {source.name}")
        return output

    with step("Compiling the core"), ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(compile_one, sources))


def _compiler() -> list[str]:
    return [*shlex.split(Toolchain.detect().cc), "-O2"]


def _flags(*variables: str) -> list[str]:
    return [flag for variable in variables for flag in shlex.split(os.environ.get(variable, ""))]


def log_file(name: str) -> Path:
    """Return the path for a step's log, which outlives the run."""
    return cache_dir("peers", "logs") / f"{name}.log"
