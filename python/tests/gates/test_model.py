# SPDX-License-Identifier: MPL-2.0
"""On AArch64 cores, our modelled cycles are within their limits of s2n-bignum's and AWS-LC's.

It needs g++-aarch64-linux-gnu, qemu-user and llvm-19.
"""

import pytest

import limits
from ecfast.bench import _model
from ecfast.bench._trace import TOOLS, TRIPLE

CORES = ["neoverse-n1", "neoverse-v2"]  # in the order of their limits

pytestmark = [
    pytest.mark.needs(f"{TRIPLE}-g++", *TOOLS),
    pytest.mark.over(core=CORES),
]


@pytest.fixture(scope="module")
def ratios(core):
    """By peer, curve and operation."""
    rows = _model.run([core], None, stock=False)["results"]
    return {
        (peer, row["curve"], row["operation"]): ratio
        for row in rows
        for peer, ratio in row["ratios"].items()
    }


def misses(ratios, note, peer, core, most):
    found = {cell: ratios[(peer, *cell)] for cell in most}
    for (curve, operation), ratio in found.items():
        note(f"{core} {curve} {operation}: {ratio:.3f} of {peer}'s modelled cycles")
    return {cell: ratio for cell, ratio in found.items() if ratio > most[cell]}


def test_we_meet_the_targets_against_s2n_bignum(ratios, core, note):
    most = {cell: x[CORES.index(core)] for cell, x in limits.MODELLED_OVER_S2N_BIGNUM.items()}
    assert misses(ratios, note, "s2n-bignum", core, most) == {}


def test_signing_verification_and_p521_are_ahead_of_aws_lc(ratios, core, note):
    cells = [(x, y) for x in _model.CURVES if x != "X25519" for y in ("sign", "verify")]
    cells += [("secp521r1", "keygen"), ("secp521r1", "derive")]
    most = dict.fromkeys(cells, limits.MODELLED_OVER_AWS_LC)
    assert misses(ratios, note, "aws-lc", core, most) == {}
