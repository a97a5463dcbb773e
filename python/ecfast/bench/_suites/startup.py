# SPDX-License-Identifier: MPL-2.0
"""A Python that imports the package beside one that does nothing."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from functools import partial

from ecfast.bench._clock import lowest_medians
from ecfast.bench._library import Json
from ecfast.bench._machine import one_core
from ecfast.bench._suites import Suite, row

_PROGRAMS = {"import ecfast": "import ecfast", "nothing": "pass"}


def _measure(_: Sequence[str], iterations: int, rounds: int) -> Iterator[Json]:
    sides = {
        name: [partial(subprocess.check_call, [sys.executable, "-I", "-c", program])]
        for name, program in _PROGRAMS.items()
    }
    with one_core():
        times = lowest_medians(sides, iterations, rounds)
    yield row(None, "start and end", times)


SUITE = Suite("A new Python process", _measure, curves=(), iterations=11, rounds=3)
