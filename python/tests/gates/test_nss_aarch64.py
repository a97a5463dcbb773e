# SPDX-License-Identifier: MPL-2.0
"""Patched NSS for AArch64 keeps its branch protection, and passes its gtests under qemu.

It runs ours and the elliptic-curve cases of NSS's, on the tuned back ends and on the portable one.
`curves` is nist, 25519, both with a comma, or all. It needs g++-aarch64-linux-gnu and qemu-user.
"""

import subprocess

import pytest

from ecfast import nss
from ecfast.bench._library import Library
from ecfast.bench._model import NSS_SETTINGS, cross_compiling
from ecfast.bench._trace import TRIPLE
from ecfast.nss._suites import MODES, Suite, run_suite
from gates.nss_builds import cached_build, check_marks, groups_of

pytestmark = [
    pytest.mark.needs(f"{TRIPLE}-gcc", f"{TRIPLE}-g++", "qemu-aarch64"),
    pytest.mark.over(release=["3.110"]),
    pytest.mark.over(curves=["all"], sample=["nist,25519"]),
]


# Without the last word, qemu computes pointer authentication as the hardware does, and slowly.
CPUS = {"aarch64": "max,pauth-impdef=on", "aarch64-neon": "neoverse-n1"}

PATTERNS = {
    "ecfast": ("freebl_gtest", "Ecfast*"),
    "freebl_gtest": ("freebl_gtest", "ECLTest*:*Ed25519*:*ED25519*"),
    "pk11_gtest": ("pk11_gtest", "*Ecdsa*:*Ecdh*:*ImportTestEC*"),
}


def build(release, curves, program):
    options = {"settings": NSS_SETTINGS, "curves": groups_of(curves)}
    with cross_compiling("-mbranch-protection=standard"):
        return cached_build(release, targets=["certutil", program], **options)


@pytest.fixture(scope="module")
def built(release, curves):
    return build(release, curves, "ecperf")


def test_our_objects_keep_branch_protection(built):
    check_marks(built, {"BTI", "PAC"})


def emulator(backend):
    return "qemu-aarch64", "-L", f"/usr/{TRIPLE}", "-cpu", CPUS[backend]


@pytest.mark.parametrize("backend", CPUS)
def test_freebl_chooses_by_the_core(built, backend):
    ecperf = Library("patched", nss.program(built, "ecperf"), nss.environment(built))
    command = [*emulator(backend), *ecperf.command("secp256r1", 1)]
    done = subprocess.run(command, env=ecperf.environment, capture_output=True, text=True)
    report = ecperf.read("secp256r1", done)
    assert {each["backend"] for each in report["results"]} == {backend}


@pytest.mark.over(mode=MODES, backend=CPUS, sample=[("default", each) for each in CPUS])
@pytest.mark.over(suite=PATTERNS, sample=["ecfast", "freebl_gtest"])
def test_a_suite_passes(release, curves, suite, mode, backend, note):
    chosen = Suite(suite, *PATTERNS[suite])
    passed = run_suite(build(release, curves, chosen.program), chosen, mode, emulator(backend))
    note(f"{suite} ({mode}, {backend}): {passed} passed")
    assert passed > 0
