# SPDX-License-Identifier: MPL-2.0
"""Runs the GOST engine's own tests on the patched engine, and times it beside the stock one.

It exits with 1 if a test fails, or if the patched engine is not ahead in every cell. A cell's last
figure is from Table 2 of Belyavsky et al., "Set It and Forget It! Turnkey ECC for Instant
Integration" (2020), which timed what is now the stock engine's code on another machine.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from verdicts import Verdicts

from ecfast import gost_engine
from ecfast.bench._library import OPERATIONS
from ecfast.bench._peers import gost_engine_timer
from ecfast.bench._rounds import measure
from ecfast.gost_engine._build import CMAKE_FOLDER

# Thousands of cycles, in the order of OPERATIONS.
PAPER = {
    "id-GostR3410-2001-CryptoPro-A-ParamSet": (123, 385, 91, 404),
    "id-GostR3410-2001-CryptoPro-B-ParamSet": (129, 449, 101, 461),
    "id-GostR3410-2001-CryptoPro-C-ParamSet": (180, 639, 145, 662),
    "id-tc26-gost-3410-2012-256-paramSetA": (101, 204, 69, 240),
    "id-tc26-gost-3410-2012-512-paramSetA": (664, 2197, 625, 2405),
    "id-tc26-gost-3410-2012-512-paramSetB": (652, 2359, 619, 2550),
    "id-tc26-gost-3410-2012-512-paramSetC": (515, 1262, 478, 1387),
}


def check_speed(verdicts, engines):
    with tempfile.TemporaryDirectory() as scratch:
        timers = [gost_engine_timer(Path(scratch), name, x / "gost.so") for name, x in engines]
        report = measure(timers, list(PAPER), iterations=64, rounds=7)
    times = {(x["curve"], x["operation"], x["library"]): x["median"] for x in report["results"]}
    print(f"{report['cpu']['model']}: thousands of cycles as patched / stock / in the paper")
    for curve, published in PAPER.items():
        cells = {
            operation: (*(times[curve, operation, name] / 1e3 for name, _ in engines), figure)
            for operation, figure in zip(OPERATIONS, published, strict=True)
        }
        shown = ", ".join("{} {:.0f} / {:.0f} / {}".format(x, *cells[x]) for x in cells)
        verdicts.note(f"{curve}: {shown}; ahead", all(x[0] < min(x[1:]) for x in cells.values()))


def main() -> int:
    parser = argparse.ArgumentParser("ci/check gost_engine", description=__doc__)
    parser.add_argument("--only", choices=("tests", "speed"))
    only, verdicts = parser.parse_args().only, Verdicts()
    patched = gost_engine.build(targets=["all"])
    if only != "speed":
        # One at a time, because two of them write files of the same name.
        command = [CMAKE_FOLDER / "ctest", "--output-on-failure", "--no-tests=error"]
        verdicts.note("the engine's tests pass", subprocess.call(command, cwd=patched.parent) == 0)
    if only != "tests":
        engines = [("patched-engine", patched), ("stock-engine", gost_engine.build(stock=True))]
        check_speed(verdicts, engines)
    return verdicts.status


if __name__ == "__main__":
    sys.exit(main())
