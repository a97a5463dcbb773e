# SPDX-License-Identifier: MPL-2.0
"""Builds programs for Windows x86-64 with MinGW, and runs them under Wine."""

import subprocess
from pathlib import Path

from ecfast._toolbox.cache import cache_dir
from gates.harness import require
from this_cpu import best_backend

MINGW = "x86_64-w64-mingw32-gcc"
DRIVERS = Path(__file__).parent / "windows"


def wine() -> list[str]:
    """The start of a command. Wine keeps its files in ecfast's cache."""
    return ["env", f"WINEPREFIX={cache_dir('wine')}", "WINEDEBUG=-all", require("wine64")]


def link(program: Path, *inputs: str | Path) -> list[str | Path]:
    """Returns the command that runs it. MinGW's stack probe stands in for Microsoft's."""
    flags = ["-O2", "-Wall", "-Werror", "-D__USE_MINGW_ANSI_STDIO"]
    flags += ["-Wl,-u,___chkstk_ms,--defsym,__chkstk=___chkstk_ms"]
    subprocess.run([MINGW, *flags, *inputs, "-o", program], check=True)
    return [*wine(), program]


def check_binding(folder: Path, curves: list[str], *inputs: str | Path) -> None:
    """binding.c must pass, and on this CPU's best back ends."""
    command = link(folder / "binding.exe", DRIVERS / "binding.c", *inputs)
    lines = subprocess.check_output(command, text=True).splitlines()
    assert lines == [f"{curve} {best_backend(curve)}" for curve in curves]
