# SPDX-License-Identifier: MPL-2.0
"""Two classes of secrets cannot be told apart by their times, and a planted leak can.

Patched freebl gets fixed and short secrets, and the Python package gets zero and the identity.
A Montgomery or Edwards curve gets fixed and short keys, through the core.
The method is that of Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?" (2017).
"""

import math
import random
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

import pytest

import ecfast
from bench.helpers import MEASURE
from ecfast import _catalogue, nss
from ecfast.bench._machine import one_core
from ecfast.gen.curves.curve_file import read_any
from evidence.build import BACKENDS, WORD_SIZES, Build, fastest_backend
from gates import zero_timing
from gates.freebl_probe import Probe
from scope import MONTGOMERY_CURVES

pytestmark = [pytest.mark.quiet, pytest.mark.over(calls=[100_000])]

THRESHOLD = 4.5
KEPT_FRACTIONS = (0.5, 0.75, 0.9, 0.99)
TOLERANCE_FOR_ZERO = 0.02

# The operation, the class that is set against random secrets, and whether a leak is planted.
EXPERIMENTS = (
    ("keygen-seed", "fixed", False),
    ("derive", "fixed", False),
    ("derive", "short", False),
    ("sign-key", "fixed", False),
    ("sign-nonce", "fixed", False),
    ("sign-nonce", "short", False),
    ("sign-nonce", "fixed", True),
    ("sign-nonce", "short", True),
)
CORE_EXPERIMENTS = (
    *((name, kind, False) for name in ("xdh_public_key", "xdh") for kind in ("fixed", "short")),
    *((f"eddsa_{name}", "fixed", False) for name in ("prepare", "public_key", "sign")),
    *(("eddsa_sign_prepared", kind, False) for kind in ("fixed", "short")),
    *(("xdh_public_key", kind, True) for kind in ("fixed", "short")),
)


def draw_secrets(order: int, kind: str, classes: Sequence[int]) -> list[int]:
    """Class 0 is uniform. Class 1 is one value throughout, or has half as many bits."""
    fixed = random.randrange(1, order)
    limits = (order, math.isqrt(order))
    return [fixed if c and kind == "fixed" else random.randrange(1, limits[c]) for c in classes]


def compare(ticks: Sequence[int], classes: Sequence[int]) -> tuple[float, float]:
    """The difference of the classes' means and its standard error, whose ratio is Welch's t.

    Interrupts only ever add time, so the slowest calls are cut off. Of several cuts, this takes the
    one with the largest |t|.
    """
    ordered = sorted(ticks)
    results = []
    for fraction in KEPT_FRACTIONS:
        limit = ordered[int(fraction * len(ordered))]
        groups = [
            [float(t) for t, c in zip(ticks, classes, strict=True) if c == wanted and t <= limit]
            for wanted in (0, 1)
        ]
        # A large leak leaves one class out of the lower cuts, but never out of the last.
        if min(map(len, groups)) > len(ticks) // 100:
            error = math.sqrt(sum(statistics.variance(group) / len(group) for group in groups))
            results.append((statistics.fmean(groups[1]) - statistics.fmean(groups[0]), error))
    return max(results, key=lambda result: abs(result[0]) / result[1])


def judge(note, label: str, ticks: Sequence[int], classes: Sequence[int], planted: bool) -> None:
    difference, error = compare(ticks, classes)
    figures = f"{difference:+7.1f} of {statistics.median_low(ticks):7} ticks"
    note(
        f"{label} against random: {figures}, t = {difference / error:+6.1f}"
        + " (planted)" * planted
    )
    assert (abs(difference) > THRESHOLD * error) == planted


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Probe(nss.build(targets=()), tmp_path_factory.mktemp("probe"))


@pytest.fixture(scope="module")
def core_times(montgomery, tmp_path_factory):
    sources = [Path(__file__).with_name("core_times.c"), MEASURE / "ecperf_counter.c"]
    build = Build(tmp_path_factory.mktemp("core"), [montgomery])
    return build.link("times", sources, WORD_SIZES[-1], (f"-I{MEASURE}", "-std=gnu99"))


@pytest.mark.parametrize(("operation", "kind", "planted"), EXPERIMENTS)
@pytest.mark.over(curve=["secp256r1", "secp256k1", "sect233k1"], sample=["secp256r1"])
def test_freebl(probe, curve, operation, kind, planted, calls, note):
    classes = random.choices((0, 1), k=calls)
    secrets = draw_secrets(_catalogue.require(curve).order, kind, classes)
    with one_core():
        made = probe.run(curve, operation, secrets, planted)
    judge(note, f"{curve} {made.backend} {operation:11} {kind}", made.ticks, classes, planted)


@pytest.mark.parametrize(("function", "kind", "planted"), CORE_EXPERIMENTS)
@pytest.mark.over(montgomery=MONTGOMERY_CURVES)
def test_the_core(core_times, montgomery, function, kind, planted, calls, note):
    backend = fastest_backend(montgomery, BACKENDS)
    length = read_any(montgomery).p.bit_length() // 8 + 1
    classes = random.choices((0, 1), k=calls)
    keys = b"".join(k.to_bytes(length, "little") for k in draw_secrets(256**length, kind, classes))
    command = [core_times, montgomery, backend, function, str(int(planted))]
    with one_core():
        ticks = list(map(int, subprocess.check_output(command, input=keys).split()))
    judge(note, f"{montgomery} {backend} {function:19} {kind}", ticks, classes, planted)


@pytest.mark.parametrize(
    "name", ["secp256r1", "secp256k1", "secp384r1", "sect233k1", "sect163r2", "Wei25519"]
)
def test_zero_and_the_identity_in_python(name, note):
    with one_core():
        found = zero_timing.experiments(ecfast.curve(name))
    note(f"{name}: " + ", ".join(f"{what} {excess:+.1%}" for what, excess in found.items()))
    assert [what for what, x in found.items() if abs(x) > TOLERANCE_FOR_ZERO] == ["planted"]
