# SPDX-License-Identifier: MPL-2.0
"""No time that `ecfast bench` gives is below the floor: that of its multiply instructions alone.

A time below it would mean that the benchmark leaves work out. The notes show how far above it each
one is. The counts are those of one call of the core under Valgrind, on x86-64.
"""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from bench.helpers import MEASURE
from ecfast.bench._core import build_core
from ecfast.bench._rounds import measure
from evidence.build import CC, UNDER_VALGRIND, Build
from evidence.traces import record
from this_cpu import CHOSEN_LANES, NO_LANES

pytestmark = [pytest.mark.quiet, pytest.mark.needs("objdump")]

HEADLINE = ("secp256r1", "secp384r1", "secp521r1", "secp256k1", "sect283r1")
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


@pytest.fixture(scope="module")
def rates(tmp_path_factory):
    """The ticks of a mulx, a pclmulqdq and a vpmuludq."""
    program = tmp_path_factory.mktemp("rate") / "rate"
    sources = Path(__file__).with_name("multiply_rate.c"), MEASURE / "ecperf_counter.c"
    subprocess.run([*CC, "-O2", f"-I{MEASURE}", *sources, "-o", program], check=True)
    return [float(each) for each in subprocess.check_output(program).split()]


@pytest.mark.over(curve=HEADLINE, sample=HEADLINE[:1])
def test_each_time_is_above_its_floor(curve, rates, tmp_path, monkeypatch, note):
    if not CHOSEN_LANES.issubset(UNDER_VALGRIND):
        monkeypatch.setenv(NO_LANES, "1")
    report = measure([build_core(tmp_path, [curve])], [curve], iterations=320, rounds=3)
    cells, build = {each["operation"]: each for each in report["results"]}, Build(tmp_path, [curve])
    for operation, function in FUNCTIONS.items():
        counts = multiplies(build, cells[operation]["backend"], curve, function)
        # The kinds run on different units, so the slowest sets the floor.
        floor, count = max((x * rate, x) for x, rate in zip(counts, rates, strict=True))
        ratio = cells[operation]["median"] / floor
        note(f"{curve:10} {operation:7}{count:8} multiplies, {ratio:4.1f} times the floor")
        assert ratio >= 1
