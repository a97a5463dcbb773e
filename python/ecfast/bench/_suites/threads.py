# SPDX-License-Identifier: MPL-2.0
"""`verify_many` on two cores beside one."""

from collections.abc import Iterator, Sequence
from functools import partial

import ecfast
from ecfast._base.errors import ToolError
from ecfast.bench._clock import Call, median_time, take_turns
from ecfast.bench._library import Json
from ecfast.bench._machine import on_cores
from ecfast.bench._suites import Suite, row

_KEYS, _ITEMS = 100, 10_000
_SIDES = {"two cores": 2, "one core": 1}


def _verification(curve: str) -> Call:
    keys = [ecfast.PrivateKey.generate(curve) for _ in range(_KEYS)]
    items = [(key.public_key(), key.sign(b"m"), b"m") for key in keys] * (_ITEMS // _KEYS)
    if not all(ecfast.verify_many(items)):
        raise ToolError(f"verify_many gives a wrong result on {curve}")
    return partial(ecfast.verify_many, items)


def _turn(call: Call, count: int, iterations: int) -> float:
    with on_cores(count) as cores:
        if len(cores) != count:
            raise ToolError("this suite needs Linux and two cores")
        return median_time([call], iterations) / _ITEMS


def _measure(curves: Sequence[str], iterations: int, rounds: int) -> Iterator[Json]:
    """A virtual machine can lose a core for seconds on end, so the curves take turns too."""
    turns = {
        (curve, side): partial(_turn, call, count, iterations)
        for curve, call in zip(curves, map(_verification, curves), strict=True)
        for side, count in _SIDES.items()
    }
    times = take_turns(turns, rounds)
    for curve in curves:
        yield row(curve, "verify_many", {side: min(times[curve, side]) for side in _SIDES})


SUITE = Suite(
    "Each of 10,000 verifications, from Python",
    _measure,
    # The quickest curve is the hardest case, as Python's share of the work is largest there.
    curves=("secp160k1", "secp256k1", "secp256r1", "secp384r1"),
    iterations=1,
    rounds=50,
    takes_any_curve=True,
)
