# SPDX-License-Identifier: MPL-2.0
"""Patched NSS for AArch64 keeps its branch protection, and passes its gtests under qemu.

It runs ours and the elliptic-curve cases of NSS's, on the tuned back ends and on the portable one.
It needs g++-aarch64-linux-gnu and qemu-user.
"""

import platform

import pytest

from ecfast.nss._suites import MODES, TARGETS, Suite, run_suite
from gates.nss_builds import cached_build, check_marks

TRIPLE = "aarch64-linux-gnu"
pytestmark = [
    pytest.mark.needs(f"{TRIPLE}-gcc", f"{TRIPLE}-g++", "qemu-aarch64"),
    pytest.mark.over(release=["3.110"]),
]

VARIABLES = {"CC": f"{TRIPLE}-gcc", "CXX": f"{TRIPLE}-g++", "AR": f"{TRIPLE}-ar"}
VARIABLES |= {"CFLAGS": "-mbranch-protection=standard"}
# NSPR's configure reads these.
VARIABLES |= {"host_alias": TRIPLE, "build_alias": f"{platform.machine()}-linux-gnu"}
VARIABLES |= {"CROSS_COMPILE": "1", "HOST_CC": "cc", "HOST_CFLAGS": "-O"}

# Without the last word, qemu computes pointer authentication as the hardware does, and slowly.
EMULATOR = ("qemu-aarch64", "-L", f"/usr/{TRIPLE}", "-cpu", "max,pauth-impdef=on")

PATTERNS = {
    "ecfast": ("freebl_gtest", "Ecfast*"),
    "freebl_gtest": ("freebl_gtest", "ECLTest*:*Ed25519*:*ED25519*"),
    "pk11_gtest": ("pk11_gtest", "*Ecdsa*:*Ecdh*:*ImportTestEC*"),
}


@pytest.fixture(scope="module")
def built(release):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in VARIABLES.items():
            patch.setenv(name, value)
        settings = {"target_arch": "arm64", "sign_libs": 0}
        return cached_build(release, settings=settings, targets=TARGETS)


def test_our_objects_keep_branch_protection(built):
    check_marks(built, {"BTI", "PAC"})


@pytest.mark.over(mode=MODES, sample=["default"])
@pytest.mark.over(suite=PATTERNS)
def test_a_suite_passes(built, suite, mode, note):
    passed = run_suite(built, Suite(suite, *PATTERNS[suite]), mode, EMULATOR)
    note(f"{suite} ({mode}): {passed} passed")
    assert passed > 0
