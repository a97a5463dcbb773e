# SPDX-License-Identifier: MPL-2.0
"""Makes the vectors of every catalogue curve, and runs them in OpenSSL by TAP and by evp_test."""

import argparse
import sys
import tempfile
from pathlib import Path

from ecfast import _catalogue, kat
from kat import libraries


def main() -> int:
    parser = argparse.ArgumentParser("ci/check vectors", description=__doc__)
    parser.add_argument("--curves", nargs="+", default=[c.name for c in _catalogue.entries()])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    failed, by_tap, by_evp_test = [], 0, 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        harness = libraries.openssl_harness(folder)
        for curve in arguments.curves:
            suites = [kat.make(curve, seed=arguments.seed)]
            tap = libraries.prove(folder, suites, harness)
            tap_passed = tap.passed and tap.ran == libraries.names(
                suites, libraries.openssl_supports
            )
            text = kat.write(suites, "evp")
            evp = libraries.run_evp_test(folder, text)
            print(f"{curve}: {len(tap.ran)} cases by TAP, {evp[1]} by evp_test", flush=True)
            by_tap, by_evp_test = by_tap + len(tap.ran), by_evp_test + evp[1]
            if not tap_passed or evp != (True, libraries.evp_count(text), 0, 0):
                failed.append(curve)
                print(f"TAP failed {tap.failed}; evp_test had {evp[2]} errors and {evp[3]} skips")
    print(f"{by_tap} cases by TAP and {by_evp_test} by evp_test on {len(arguments.curves)} curves")
    print(f"FAILED: {' '.join(failed)}" if failed else "OpenSSL agrees with all of them")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
