# SPDX-License-Identifier: MPL-2.0
"""Times two classes of secrets, and tests whether they can be told apart.

Patched freebl gets fixed and short secrets, and the Python package gets zero and the identity.
A Montgomery or Edwards curve gets fixed and short keys, through the core.
The method is that of Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?" (2017).
"""

import argparse
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import zero_timing
from freebl_probe import Probe

from ecfast import _catalogue, nss
from ecfast.gen.curves.curve_file import read_any
from evidence.build import BACKENDS, WORD_SIZES, Build, fastest_backend
from scope import MONTGOMERY_CURVES

THRESHOLD = 4.5
KEPT_FRACTIONS = (0.5, 0.75, 0.9, 0.99)
CALL_LIMITS = (1000, 4_000_000)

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


def as_expected(
    label: str, times: Sequence[int], classes: Sequence[int], unit: str, planted: bool
) -> bool:
    """Prints a row, and returns whether a leak shows just if it was planted."""
    difference, error = compare(times, classes)
    flagged = abs(difference) > THRESHOLD * error
    print(
        f"{label} against random: {difference:+7.1f} of {statistics.median_low(times):7} {unit}, "
        f"t = {difference / error:+6.1f}",
        *["LEAK"] * flagged,
        *["(planted)"] * planted,
        flush=True,
    )
    return flagged == planted


def through_freebl(probe: Probe, curve: str, count: int) -> Iterator[bool]:
    for operation, kind, planted in EXPERIMENTS:
        classes = random.choices((0, 1), k=count)
        secrets = draw_secrets(_catalogue.require(curve).order, kind, classes)
        calls = probe.run(curve, operation, secrets, planted)
        label = f"{curve} {calls.backend} {operation:11} {kind}"
        yield as_expected(label, calls.ticks, classes, "ticks", planted)


def through_the_core(program: Path, curve: str, count: int) -> Iterator[bool]:
    backend = fastest_backend(curve, BACKENDS)
    length = (read_any(curve).p or 0).bit_length() // 8 + 1
    for function, kind, planted in CORE_EXPERIMENTS:
        classes = random.choices((0, 1), k=count)
        keys = b"".join(
            k.to_bytes(length, "little") for k in draw_secrets(256**length, kind, classes)
        )
        command = [str(program), curve, backend, function, str(int(planted))]
        times = list(map(int, subprocess.check_output(command, input=keys).split()))
        yield as_expected(f"{curve} {backend} {function:19} {kind}", times, classes, "ns", planted)


def main() -> int:
    parser = argparse.ArgumentParser("ci/check timing", description=__doc__)
    parser.add_argument(
        "--curves",
        nargs="+",
        default=["secp256r1", "secp256k1", *MONTGOMERY_CURVES],
        choices=dict.fromkeys([*nss.CURVES, *MONTGOMERY_CURVES]),
    )
    parser.add_argument("--calls", type=int, default=100_000, help="for each row (default: 100000)")
    options = parser.parse_args()
    if not CALL_LIMITS[0] <= options.calls <= CALL_LIMITS[1]:
        parser.error("--calls must be from {} to {}".format(*CALL_LIMITS))
    in_core = [curve for curve in options.curves if curve in MONTGOMERY_CURVES]
    in_freebl = [curve for curve in options.curves if curve not in in_core]

    results: list[bool] = []
    with tempfile.TemporaryDirectory() as folder:
        if in_freebl:
            probe = Probe(nss.build(targets=()), Path(folder))
        if in_core:
            source = Path(__file__).with_name("core_times.c")
            program = Build(Path(folder), in_core).link("times", [source], WORD_SIZES[-1])
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
        if in_freebl:
            results.append(zero_timing.within_tolerance())
        for curve in in_freebl:
            results += through_freebl(probe, curve, options.calls)
        for curve in in_core:
            results += through_the_core(program, curve, options.calls)
    print(f"|t| exceeds {THRESHOLD} for the planted leaks alone" if all(results) else "FAILED")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
