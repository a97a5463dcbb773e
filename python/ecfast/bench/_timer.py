# SPDX-License-Identifier: MPL-2.0
"""Makes a program that times a library: an adapter from `peers/` and ecperf's measuring code."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ecfast._sources import source_dir
from ecfast._toolbox.cache import cache_dir
from ecfast._toolbox.steps import run_step
from ecfast._toolbox.toolchain import Toolchain

_ADAPTERS = Path(__file__).with_name("peers")

# The parts of ecperf that know nothing of NSS.
_MEASURING_PARTS = ("counter", "measure", "plan", "report", "stats", "workload")


def compile_timer(program: Path, adapter: str, library: Sequence[str | Path]) -> Path:
    """Write `program` and return it. `library` is the compiler arguments that bring that in."""
    ecperf = source_dir("cmd_ecperf")
    command: list[str | Path] = [*shlex.split(Toolchain.detect().cc), "-O2", "-o", program]
    command += [f"-I{ecperf}", _ADAPTERS / adapter, _ADAPTERS / "peer_main.c"]
    command += [ecperf / f"ecperf_{part}.c" for part in _MEASURING_PARTS]
    # The library's own folders come first, so that the user's cannot put another copy there.
    command += library
    for variable in ("CPPFLAGS", "CFLAGS", "LDFLAGS"):
        command += shlex.split(os.environ.get(variable, ""))
    title = f"Compiling the timer for {program.name}"
    run_step(title, command, cwd=program.parent, log=log_file(f"{program.name}-timer"))
    return program


def log_file(name: str) -> Path:
    """Return the path for a step's log, which outlives the run."""
    return cache_dir("peers", "logs") / f"{name}.log"
