# SPDX-License-Identifier: MPL-2.0
"""Sets a benchmark run beside the floor: the time of its multiply instructions alone, on x86-64.

The counts are those of one call of the core under Valgrind. The rate is measured here, so give it
the JSON of a run on this machine.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ecfast import _catalogue
from evidence.build import CC, UNDER_VALGRIND, Build
from evidence.traces import record
from this_cpu import NO_LANES

HEADLINE = ("P-256", "P-384", "P-521", "secp256k1", "B-283")
FUNCTIONS = {
    "keygen": "mul_base",
    "derive": "ecdh",
    "sign": "ecdsa_sign",
    "verify": "ecdsa_verify_vartime",
}
_VALGRIND_LOAD_ADDRESS = 0x108000
_KINDS = {
    "integer": r"mulx|i?mulq?\s",
    "carry-less": r"v?pclmul",
    "lanes": r"vpmulu?dq",
    # For Valgrind, a 256-bit product became two narrow ones and this.
    "wide": r"vinserti128 \$0x1,\w+\(%rip\)",
}


def multiplies(build, backend, curve, function):
    """How many integer, carry-less and vector multiply instructions one call executes."""
    (trace,) = record(build, backend, curve, function, samples=1)
    executed = Counter(int(address, 16) for address in re.findall(rb"I +(\w+),", trace))
    driver = build.driver(backend, for_valgrind=True)
    listing = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", driver], text=True)
    integer, carry_less, lanes, wide = (
        sum(
            executed[int(address, 16) + _VALGRIND_LOAD_ADDRESS]
            for address in re.findall(rf"^ *(\w+):\t(?:{pattern})", listing, re.M)
        )
        for pattern in _KINDS.values()
    )
    return integer, carry_less - wide, lanes


def main() -> int:
    parser = argparse.ArgumentParser("ci/check floor", description=__doc__)
    parser.add_argument("run", type=Path, help="the output of `ecfast bench --json`")
    parser.add_argument("--curves", nargs="+", default=HEADLINE, metavar="CURVE")
    options = parser.parse_args()
    results = json.loads(options.run.read_bytes())["results"]
    cells = {(r["curve"], r["operation"]): r for r in results if r["library"] == "patched"}
    curves = [_catalogue.require(name).name for name in options.curves]
    if missing := {(curve, each) for curve in curves for each in FUNCTIONS} - cells.keys():
        parser.error(f"the run has no time for {' '.join(min(missing))} on patched NSS")
    used = {cells[curve, each]["backend"] for curve in curves for each in FUNCTIONS}
    if unknown := used - set(UNDER_VALGRIND):
        parser.error(f"Valgrind cannot run {min(unknown)} here: time a run with {NO_LANES}=1")

    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "rate")
        subprocess.run(
            [*CC, "-O2", Path(__file__).with_name("multiply_rate.c"), "-o", program], check=True
        )
        rates = [float(each) for each in subprocess.check_output(program).split()]
        print("ticks for a mulx, a pclmulqdq and a vpmuludq:", *(f"{x:.2f}" for x in rates))
        build = Build(Path(folder), curves)
        for curve, operation in ((curve, each) for curve in curves for each in FUNCTIONS):
            cell = cells[curve, operation]
            counts = multiplies(build, cell["backend"], curve, FUNCTIONS[operation])
            # The kinds run on different units, so the slowest sets the floor.
            floor, count = max(
                (count * rate, count) for count, rate in zip(counts, rates, strict=True)
            )
            ratio = cell["median"] / floor
            print(f"{curve:10} {operation:7}{count:8} multiplies, {ratio:4.1f} times the floor")
    return 0


if __name__ == "__main__":
    sys.exit(main())
