# SPDX-License-Identifier: MPL-2.0
"""Measures the package's time and memory against its limits. The times need two idle cores."""

import argparse
import itertools
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from environments import ROOT, Environment

import ecfast
from ecfast import PrivateKey

Findings = Iterator[tuple[str, bool]]

TIME_IMPORT = "import time; t = time.perf_counter(); import ecfast; print(time.perf_counter() - t)"
OPERATIONS_IN_A_ROUND = 10
SCALING_ROUNDS = 50


def install(scratch: Path) -> Findings:
    """From the sdist, with no cache, counting the download of the build tools."""
    tools, fresh = Environment(scratch / "tools"), Environment(scratch / "fresh")
    tools.install("build")
    sdist, start = tools.build("sdist", ROOT), time.monotonic()
    fresh.install(sdist, CCACHE_DISABLE="1")
    seconds = time.monotonic() - start
    yield f"a source install takes {seconds:.0f} s (limit 240)", seconds < 240
    times = [1000 * float(fresh.run("python", "-c", TIME_IMPORT)) for _ in range(11)]
    median = statistics.median(times)
    yield f"import ecfast takes {median:.0f} ms (limit 50)", median < 50


def signed_items(name: str) -> list[tuple[ecfast.PublicKey, bytes, bytes]]:
    keys = [PrivateKey.generate(name) for _ in range(100)]
    return [(key.public_key(), key.sign(b"m"), b"m") for key in keys] * 100


def scaling(scratch: Path) -> Findings:
    """The quickest curve is the hardest case, as Python's share of the work is largest there.

    A virtual machine can have less than two whole cores for seconds on end, so the curves take
    turns, and each keeps its best time.
    """
    two_cores = sorted(os.sched_getaffinity(0))
    items = {name: signed_items(name) for name in ("secp160k1", "secp256k1", "P-256", "P-384")}
    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    for _, name, count in itertools.product(range(SCALING_ROUNDS), items, (1, 2)):
        os.sched_setaffinity(0, two_cores[:count])
        start = time.perf_counter()
        assert all(ecfast.verify_many(items[name]))
        times[name, count].append(time.perf_counter() - start)
    for name in items:
        gain = min(times[name, 1]) / min(times[name, 2])
        yield f"verify_many on {name} is {gain:.2f} times as fast on two (limit 1.8)", gain >= 1.8


def one_round(name: str) -> None:
    key = PrivateKey.generate(name)
    public, signature = key.public_key(), key.sign(b"m", extra_entropy=True)
    public.verify(signature, b"m")
    assert ecfast.verify_many([(public, signature, b"n")]) == [False]
    key.exchange(ecfast.PublicKey.from_bytes(name, public.to_bytes(compressed=True)))
    ecfast.multiscalar_vartime([3], [5 * public.point + public.point])


def growth(scratch: Path) -> Findings:
    def resident_after(operations: int) -> int:
        for count in range(operations // OPERATIONS_IN_A_ROUND):
            one_round("K-163" if count % 4 == 0 else "secp160k1")
            if count % 100 == 0:
                key = ecfast.load_private_key(PrivateKey.generate("P-256").to_pem())
                key.public_key().point.precompute()
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() // 1000

    before = resident_after(50_000)
    grown = resident_after(1_000_000) - before
    yield f"a million operations grow the process by {grown} KB (limit 500)", grown < 500


def streaming(scratch: Path) -> Findings:
    key = PrivateKey.generate("P-256")
    (scratch / "key").write_bytes(key.to_pem())
    with (scratch / "large").open("wb") as file:
        file.truncate(2 << 30)
    for words in ("sign -k key large -o signature", "verify -k key -s signature large"):
        command = [sys.executable, "-m", "ecfast", *words.split()]
        process = subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        peak = usage.ru_maxrss / 1000
        passed = process.returncode == 0 and peak < 100
        yield f"ecfast {words.split()[0]} takes {peak:.0f} MB for 2 GB (limit 100)", passed


def main() -> int:
    checks = {check.__name__: check for check in (streaming, scaling, growth, install)}
    parser = argparse.ArgumentParser("ci/check limits", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=checks, default=list(checks))
    names, failures = parser.parse_args().only, 0
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    for name in names:
        with tempfile.TemporaryDirectory() as scratch:
            for finding, passed in checks[name](Path(scratch)):
                print(f"{'ok' if passed else 'FAILED':8}{finding}", flush=True)
                failures += not passed
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
