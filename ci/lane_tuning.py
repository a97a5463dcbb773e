# SPDX-License-Identifier: MPL-2.0
"""Measures which kinds of work the widest lane back end of this CPU does fastest, on one curve."""

import ctypes
import random
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from ecfast.gen.backends.plan import plan_units
from ecfast.gen.backends.table import BACKENDS
from ecfast.gen.curves.curve import Tuning
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from gen.native import LANES, RUNNABLE_LANES, Core, compile_library, core_sources

KINDS = ("base", "point", "verify", "batch_base", "batch_point", "batch_verify")
ROUNDS, CALLS, ITEMS = 40, 15, 32
# A neighbour on the same core slows lanes and scalar code unequally, so a small gain is no gain.
CLEAR_GAIN = 0.1


def _calls(core, params):
    """For each kind of work that the curve has: a function, and its arguments after the CPU."""
    rng, output = random.Random(1), ctypes.create_string_buffer(ITEMS * 4 * core.order_bytes)
    if params.form != "weierstrass":
        key, peer = rng.randbytes(64), rng.randbytes(64)
        return {
            "base": ("ecfast_eddsa_public_key", output, key),
            "point": ("ecfast_xdh", output, key, peer),
        }
    k, digest = rng.randrange(1, params.order), rng.randbytes(32)
    length, count = ctypes.c_size_t(32), ctypes.c_size_t(ITEMS)
    pair = core.pair("ecfast_ecdsa_sign", core.order_bytes, k, k, digest, length)
    signature = b"".join(map(core.encode, pair)) * ITEMS
    key, point = core.encode(k) * ITEMS, core.encode(core.point("ecfast_mul_base", k)) * ITEMS
    statuses, digest = (ctypes.c_int * ITEMS)(), digest * ITEMS
    return {
        "base": ("ecfast_mul_base", output, key, None),
        "point": ("ecfast_ecdh", output, key, point, None),
        "verify": ("ecfast_ecdsa_verify_vartime", signature, point, digest, length),
        "batch_base": (
            "ecfast_ecdsa_sign_many",
            statuses,
            output,
            key,
            key,
            digest,
            length,
            None,
            count,
        ),
        "batch_point": ("ecfast_ecdh_many", statuses, output, key, point, None, count),
        "batch_verify": (
            "ecfast_ecdsa_verify_many_vartime",
            statuses,
            signature,
            point,
            digest,
            length,
            count,
        ),
    }


def _median_time(core, name, *arguments):
    function, times = getattr(core.library, name), []
    for _ in range(1 if "many" in name else CALLS):
        start = time.perf_counter_ns()
        assert function(core.handle, core.cpu, *arguments) == 0
        times.append(time.perf_counter_ns() - start)
    return statistics.median(times)


def _work_to_move(params, present):
    """The work that the widest back end should take from the one next in line, or leave to it."""
    everything = tuple((name, kind) for name in RUNNABLE_LANES for kind in KINDS)
    curve = curve_of(params, replace(Tuning.of(params), lanes=everything))
    served = plan_units([curve], BACKENDS)[curve]
    names = [unit.backend.name for each in served for unit, _ in each.lanes]
    if not names or names[0] != RUNNABLE_LANES[0]:
        return set()
    widest, *narrower = names
    scalar = LANES[widest].beside
    with tempfile.TemporaryDirectory() as folder:
        files = generate([curve]) | core_sources()
        libraries = {64: compile_library(Path(folder), files, 64, optimise="-O2")}
    cores = {name: Core(libraries, curve, name) for name in (*names, scalar)}
    moved = set()
    for kind, call in _calls(cores[scalar], params).items():
        doing_it = [name for name in names if kind in present.get(name, "").split()]
        other = next((name for name in narrower if name in doing_it), scalar)
        rounds = [[_median_time(cores[x], *call) for x in (widest, other)] for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        ratio = ours / theirs
        print(f"{params.name} {kind}: {widest} takes {ratio:.2f} of {other}'s time", flush=True)
        if ratio >= 1 + CLEAR_GAIN if widest in doing_it else ratio < 1 - CLEAR_GAIN:
            moved.add(kind)
    return moved


def better_lanes(params, present):
    """The setting that is clearly faster than `present`, if two measurements find one.

    A narrower back end keeps its work, since that is chosen for the CPUs that have no other.
    """
    first = _work_to_move(params, present)
    if not (moved := first and first & _work_to_move(params, present)):
        return {}
    widest = RUNNABLE_LANES[0]
    kinds = set(present.get(widest, "").split()) ^ moved
    found = present | {widest: " ".join(kind for kind in KINDS if kind in kinds)}
    lanes = {name: work for name, work in found.items() if work}
    print(f"{params.name}: {lanes} is clearly faster than {present}", flush=True)
    return {"lanes": lanes}
