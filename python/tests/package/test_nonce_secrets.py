# SPDX-License-Identifier: MPL-2.0
"""RFC 6979 and Streebog leave nothing on the stack, and no branch or address shows their input."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

import ecfast
from ecfast import gen

pytestmark = pytest.mark.long

HASHES = len(ecfast.curve("P-256")._core.hashes)
CASES = HASHES + 2
MEMCHECK = "valgrind", "--quiet", "--error-limit=no"


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    """Runs nonce_secrets.c on a small curve, whose library wipes little of the stack."""
    folder = gen.write_library(tmp_path_factory.mktemp("nonces"), ["secp160r1"], proofs=False)
    subprocess.run(["make", "-s", "CPPFLAGS=-DCT_VERIF", "libecfast.a"], cwd=folder, check=True)

    def run(runner=(), replaced="nothing"):
        command = [*shlex.split(os.environ.get("CC") or "cc"), "-O2", "-Iinclude", "-o", "check"]
        command += [Path(__file__).with_name("nonce_secrets.c"), "libecfast.a"]
        # Lazy binding would run the dynamic linker in the middle of the first call alone.
        subprocess.run([*command, f"-Wl,-z,now,--wrap={replaced}"], cwd=folder, check=True)
        counts = subprocess.check_output([*runner, folder / "check"]).split()
        return [int(count) > 0 for count in counts]

    return run


def test_nothing_is_left_on_the_stack(findings):
    assert findings() == [False] * CASES
    assert findings(replaced="ecfast_wipe_stack") == [True] * CASES


def test_no_branch_or_address_depends_on_a_secret(findings):
    assert findings(MEMCHECK) == [False] * CASES
    assert findings(MEMCHECK, replaced="ecfast_scalar_check") == [True] * HASHES + [False, True]
