# SPDX-License-Identifier: MPL-2.0
"""Searches windows, tables, methods and lanes for faster ones than tuning.json has, on this CPU.

It also measures which kinds of work the widest lane back end of this CPU should serve. Each group
of settings decides the time of one operation, so each is searched alone. No table may grow by more
than --growth. Exits with 1 if it finds a clear gain, unless it may --write it.
"""

import argparse
import itertools
import json
import random
import statistics
import sys
import tempfile
import time
from dataclasses import asdict, replace
from pathlib import Path

from lane_tuning import better_lanes

from ecfast import gen
from ecfast._base.errors import Error
from ecfast.gen.curves.curve import TUNING_FILE
from ecfast.gen.curves.curve_file import read_any
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from gen.native import RUNNABLE, RUNNABLE_LANES, Core, compile_library, core_sources
from this_cpu import best_backend, lanes_of

CLEAR_GAIN = 0.03
ROUNDS, CALLS = 40, 7


def table_points(curve):
    tuning = curve.tuning
    return curve.base_table_count << tuning.base_window - 1, 1 << tuning.verify_base_window - 1


def candidates(present, growth):
    """For each function: the settings to try, the present ones first."""
    methods = ("ladder", "windows", "frobenius") if present.family == "binary" else (None,)
    shapes = itertools.product(range(4, 9), range(1, 5))
    tried = {
        "ecfast_mul": [
            {"method": m, "window": w} for m in methods for w in (4, 5) if (m, w) != ("ladder", 4)
        ],
        "ecfast_mul_base": [{"base_window": w, "base_passes": passes} for w, passes in shapes],
        "ecfast_mul_double_vartime": [{"verify_base_window": w} for w in range(6, 12)],
    }
    for function, changes in tried.items():
        tunings = [present.tuning, *(replace(present.tuning, **each) for each in changes)]
        suitable = []
        for tuning in dict.fromkeys(tunings):
            try:
                curve = curve_of(present.params, tuning)
            except Error:
                continue
            sizes = zip(table_points(curve), table_points(present), strict=True)
            if all(old / 4 <= new <= growth * old for new, old in sizes):
                suitable.append(tuning)
        yield function, suitable


def times(params, function, tunings, backend):
    """The lowest median of each, from one library in which they take turns."""
    variants = [curve_of(replace(params, name=f"trial{i}"), each) for i, each in enumerate(tunings)]
    with tempfile.TemporaryDirectory() as folder:
        files = generate(variants) | core_sources()
        libraries = {64: compile_library(Path(folder), files, 64, optimise="-O2")}
    cores = [Core(libraries, each, backend) for each in variants]
    rng, point = random.Random(1), variants[0].multiple(3)
    count = 2 if function == "ecfast_mul_double_vartime" else 1
    after = [] if function == "ecfast_mul_base" else [point]
    scalars = [[rng.randrange(1, params.order) for _ in range(count)] for _ in range(CALLS)]

    def timed(core, k):
        start = time.perf_counter_ns()
        assert core.point(function, *k, *after)
        return time.perf_counter_ns() - start

    rounds = [
        [statistics.median(timed(core, k) for k in scalars) for core in cores]
        for _ in range(ROUNDS)
    ]
    return list(map(min, zip(*rounds, strict=True)))


def is_confirmed(present, function, tuning):
    """The best of many may have been lucky, so it must win again.

    All back ends share a curve's settings, so it must also do no clear harm to the others.
    """

    def gain(backend):
        new, old = times(present.params, function, [tuning, present.tuning], backend)
        print(f"    on {backend}, the best takes {new / old:.2f} of the time", flush=True)
        return 1 - new / old

    best, family = best_backend(present.params.name), present.params.family
    others = [
        name for name, each in RUNNABLE.items() if family in each.families and each.word_bits == 64
    ]
    others += [name for name in lanes_of(present.params.name) if name in RUNNABLE_LANES]
    return gain(best) > CLEAR_GAIN and all(gain(x) > -CLEAR_GAIN for x in others if x != best)


def search(params, growth):
    """The settings that are clearly faster than the present ones."""
    present, better = curve_of(params), {}
    for function, tunings in candidates(present, growth):
        found = times(params, function, tunings, best_backend(params.name))
        fastest, gain = tunings[found.index(min(found))], 1 - min(found) / found[0]
        if gain > CLEAR_GAIN and not is_confirmed(present, function, fastest):
            gain = 0
        best = asdict(fastest).items() - asdict(present.tuning).items()
        verdict = (
            f"{dict(best)} saves {gain:.0%}" if gain > CLEAR_GAIN else "none is clearly faster"
        )
        print(f"{params.name} {function}: of {len(tunings)}, {verdict}", flush=True)
        better |= dict(best) if gain > CLEAR_GAIN else {}
    return better


def main() -> int:
    parser = argparse.ArgumentParser("ci/check tuning", description=__doc__)
    parser.add_argument("--curves", nargs="+", default=gen._IN_THE_PACKAGE, metavar="CURVE")
    parser.add_argument("--growth", type=float, default=1, help="a factor (default: 1)")
    parser.add_argument("--lanes-only", action="store_true", help="search nothing else")
    parser.add_argument("--write", action="store_true", help="put the gains into tuning.json")
    options = parser.parse_args()
    table, found = json.loads(TUNING_FILE.read_text()), False
    for params in map(read_any, options.curves):
        better = better_lanes(params, table.get(params.name, {}).get("lanes", {}))
        if params.form == "weierstrass" and not options.lanes_only:
            better |= search(params, options.growth)
        if better:
            table[params.name], found = table.get(params.name, {}) | better, True
    if found and options.write:
        rows = (
            f"  {json.dumps(name)}: {json.dumps(row, sort_keys=True)}"
            for name, row in table.items()
        )
        TUNING_FILE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
    return 1 if found and not options.write else 0


if __name__ == "__main__":
    sys.exit(main())
