# SPDX-License-Identifier: MPL-2.0
"""Times multiscalar_vartime from Python, in microseconds for each point, as the sum grows."""

import argparse
import random
import sys
import timeit

import ecfast

COUNTS = (10, 100, 1000, 10000)


def main() -> int:
    parser = argparse.ArgumentParser("ci/check sums", description=__doc__)
    parser.add_argument("--curves", nargs="+", default=("P-256", "secp256k1", "K-233"))
    print(f"{'points':28}", *(f"{count:6}" for count in COUNTS))
    falls = True
    for curve in map(ecfast.curve, parser.parse_args().curves):
        rng = random.Random(1)
        scalars = [rng.randrange(curve.order) for _ in range(COUNTS[-1])]
        points = [rng.randrange(curve.order) * curve.generator for _ in scalars]
        costs = []
        for count in COUNTS:
            terms = scalars[:count], points[:count]
            times = timeit.repeat(lambda terms=terms: ecfast.multiscalar_vartime(*terms), number=1)
            costs.append(min(times) / count * 1e6)
        print(f"{curve.name:12}{curve.backend:16}", *(f"{cost:6.1f}" for cost in costs))
        falls &= costs[-1] < costs[-2]
    return 0 if falls else 1


if __name__ == "__main__":
    sys.exit(main())
