# SPDX-License-Identifier: MPL-2.0
"""The patched GOST engine beside the stock one, by peers/gost_engine.c."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ecfast import gen, gost_engine
from ecfast._toolbox.cache import cache_dir
from ecfast.bench._curves import scheme
from ecfast.bench._library import Json
from ecfast.bench._peers import gost_engine_timer
from ecfast.bench._rounds import measure
from ecfast.bench._suites import Suite, rows_of

# To a `Library`, the plain names mean NSS.
_SIDES = {"patched engine": False, "stock engine": True}


def _measure(curves: Sequence[str], iterations: int, rounds: int) -> list[Json]:
    with tempfile.TemporaryDirectory(dir=cache_dir("peers")) as scratch:
        timers = [
            gost_engine_timer(Path(scratch), name, gost_engine.build(stock=stock) / "gost.so")
            for name, stock in _SIDES.items()
        ]
        return rows_of(measure(timers, curves, iterations, rounds))


SUITE = Suite(
    "The GOST engine, patched and stock",
    _measure,
    curves=[name for name in gen.BUILT_IN if scheme(name) == "gost"],
    iterations=64,
    rounds=7,
)
