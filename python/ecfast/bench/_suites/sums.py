# SPDX-License-Identifier: MPL-2.0
"""`multiscalar_vartime` as the sum grows."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

import ecfast
from ecfast.bench._clock import lowest_medians
from ecfast.bench._library import Json
from ecfast.bench._machine import one_core
from ecfast.bench._suites import Suite, row

_COUNTS = (10_000, 1000, 100, 10)


def _measure(curves: Sequence[str], iterations: int, rounds: int) -> Iterator[Json]:
    for curve in map(ecfast.curve, curves):
        rng = random.Random(1)
        scalars = [rng.randrange(curve.order) for _ in range(max(_COUNTS))]
        points = [rng.randrange(curve.order) * curve.generator for _ in scalars]
        sides = {n: [partial(ecfast.multiscalar_vartime, scalars[:n], points[:n])] for n in _COUNTS}
        with one_core():
            times = lowest_medians(sides, iterations, rounds)
        each = {f"{count:,} points": time / count for count, time in times.items()}
        yield row(curve.name, "each point", each, backend=curve.backend)


SUITE = Suite(
    "A sum of multiples, from Python",
    _measure,
    curves=("secp256r1", "secp256k1", "sect233k1"),
    iterations=3,
    rounds=5,
    takes_any_curve=True,
)
