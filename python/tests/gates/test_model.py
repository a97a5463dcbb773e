# SPDX-License-Identifier: MPL-2.0
"""On AArch64 cores, our modelled cycles are within their limits of s2n-bignum's and AWS-LC's.

It needs g++-aarch64-linux-gnu, qemu-user and llvm-19.
"""

import pytest

import limits
from ecfast.bench import _model
from ecfast.bench._trace import TOOLS, TRIPLE

CORES = ["neoverse-n1", "neoverse-v2"]  # in the order of their limits

pytestmark = pytest.mark.needs(f"{TRIPLE}-g++", *TOOLS)


def limits_of(core, curve):
    """By peer and operation."""
    most = {
        ("s2n-bignum", operation): each[CORES.index(core)]
        for (name, operation), each in limits.MODELLED_OVER_S2N_BIGNUM.items()
        if name == curve
    }
    ahead = ["sign", "verify"] * (curve != "X25519") + ["keygen", "derive"] * (curve == "secp521r1")
    return most | {("aws-lc", operation): limits.MODELLED_OVER_AWS_LC for operation in ahead}


# The model's time grows with the length of a trace, and the larger curves have most of that.
@pytest.mark.over(core=CORES)
@pytest.mark.over(curve=_model.CURVES, sample=["X25519", "Ed25519", "secp256r1"])
def test_we_meet_the_targets(core, curve, note):
    rows = {row["operation"]: row for row in _model.run([core], [curve], stock=False)["results"]}
    most = limits_of(core, curve)
    assert most, f"{curve} has no limit"
    found = {(peer, operation): rows[operation]["ratios"][peer] for peer, operation in most}
    for (peer, operation), ratio in found.items():
        note(f"{core} {curve} {operation}: {ratio:.3f} of {peer}'s modelled cycles")
    assert {cell: ratio for cell, ratio in found.items() if ratio > most[cell]} == {}
