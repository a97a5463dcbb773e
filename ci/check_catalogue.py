# SPDX-License-Identifier: MPL-2.0
"""Generates, proves, compiles and tests each curve of the catalogue, and random ones from SageMath.

Each gets a library of its own, as from `ecfast gen`, and then the cases of `ecfast kat` on the best
back end and on the portable one. The random ones, whose sizes are furthest from those that
`make test` sees, also get its checks for constant time and for a wiped stack.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

import random_curves

from ecfast import _catalogue, gen, kat
from ecfast._base.errors import ToolError
from ecfast.gen.curves import curve_file
from ecfast.gen.loader import build_and_open
from evidence.build import CONSTANT_TIME, FUNCTIONS, UNDER_VALGRIND, Build, curves_of
from evidence.test_stack import faults
from evidence.test_taint import leaks


def passes(params) -> bool:
    suite = kat.make(params)
    line, failed = f"{params.name:40}", []
    for backend in ("auto", "portable"):
        os.environ["ECFAST_BACKEND"] = backend
        build_and_open.cache_clear()
        started = time.monotonic()
        try:
            curve = build_and_open(params, gen.load)
        except ToolError as error:
            print(f"{line} FAILED: {error}", flush=True)
            return False
        if backend == "auto":
            line += f"{time.monotonic() - started:4.0f} s to load, {len(suite.cases)} cases on"
        line += f" {curve.backend}"
        failed += kat.failures(curve, suite)
    print(line, *(f"\n    FAILED: {each.operation}, {each.name}" for each in failed), flush=True)
    return not failed


def keeps_secrets(params) -> bool:
    backends = [name for name in UNDER_VALGRIND if curves_of(name, [curve_file.record(params)])]
    with tempfile.TemporaryDirectory() as folder:
        curves = [curve_file.record(params)]
        build = Build(Path(folder), curves)
        for backend in (backends[0], "portable64"):
            left, deep = faults([build.driver(backend)], backend, curves, FUNCTIONS)
            if found := [*leaks(build, backend, curves, CONSTANT_TIME), *left, *deep]:
                print(f"    FAILED on {backend}: {found}", flush=True)
                return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser("ci/check catalogue", description=__doc__)
    parser.add_argument("--only", choices=("catalogue", "random"))
    parser.add_argument("--seed", type=int, default=0, help="for the random curves")
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:
        if options.only != "random":
            results += map(passes, _catalogue.entries())
        if options.only != "catalogue":
            curves = map(curve_file.read, random_curves.descriptions(options.seed))
            results += (passes(params) and keeps_secrets(params) for params in curves)
    print(f"{sum(results)} of {len(results)} curves passed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
