# SPDX-License-Identifier: MPL-2.0
"""Times a TLS 1.3 handshake on stock and patched NSS, with peers/handshake.c."""

import os
import subprocess
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._toolbox.steps import step
from ecfast.bench._clock import take_turns
from ecfast.bench._library import PATCHED, Json, Library
from ecfast.bench._machine import one_core
from ecfast.bench._timer import compile_program

_SIDES = ("client", "server", "both")
_SPREAD = ("median", "q1", "q3", "min")

_Run = dict[str, str]
"""The lines that the program printed, by their first words."""


def build_handshake(folder: Path, nss: Library) -> Path:
    """Write the program into `folder`. It serves any build of the release that `nss` is."""
    assert nss.home is not None
    dist = nss.home / "dist"
    flags = [f"-I{dist}/public/nss", f"-I{dist}/Release/include/nspr", f"-L{dist}/Release/lib"]
    flags += [f"-Wl,-rpath-link,{dist}/Release/lib", "-lssl3", "-lnss3", "-lnssutil3", "-lnspr4"]
    return compile_program(folder / "handshake", ["handshake.c"], flags)


def measure_handshake(
    program: Path, builds: Sequence[Library], iterations: int, rounds: int
) -> Json:
    """Let the builds take turns, and return the report's `handshake`."""
    turns = {build.id: partial(_run, program, build, iterations) for build in builds}
    with one_core(), step("Measuring TLS handshakes"):
        runs = take_turns(turns, rounds)

    agreed = {(run["group"], run["cipher_suite"]) for each in runs.values() for run in each}
    if len(agreed) > 1:
        found = " and ".join(" with ".join(each) for each in sorted(agreed))
        raise ToolError(f"the handshakes cannot be compared: they agreed on {found}")
    first = runs[PATCHED][0]
    return {
        "group": first["group"],
        "key_shares": first["key_shares"].split(),
        "cipher_suite": first["cipher_suite"],
        "results": [result for side in _SIDES for result in _best_rounds(runs, side)],
    }


def _run(program: Path, build: Library, iterations: int) -> _Run:
    finished = subprocess.run(
        [program, str(iterations)],
        env=build.environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    build.check_exit("the TLS handshake", finished)
    lines = (line.partition(" ") for line in os.fsdecode(finished.stdout).split("\n"))
    run = {name: value for name, _, value in lines}
    build.check_loaded(run["freebl"])
    return run


def _best_rounds(runs: dict[str, list[_Run]], side: str) -> list[Json]:
    results: dict[str, Json] = {}
    for library, each in runs.items():
        spreads = [[*map(int, run[side].split())] for run in each]
        results[library] = {
            "side": side,
            "library": library,
            **dict(zip(_SPREAD, min(spreads), strict=True)),
            "round_medians": [spread[0] for spread in spreads],
        }
    ours = results[PATCHED]["median"]
    return [result | {"patched_ratio": ours / result["median"]} for result in results.values()]
