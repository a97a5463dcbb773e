# SPDX-License-Identifier: MPL-2.0
"""The vectors catch the three faults that the turnkey paper found in OpenSSL and in GOST."""

import sys
from pathlib import Path

from kat.libraries import made, names, prove

GENERATOR_AT_X_0 = "id-GostR3410-2001-CryptoPro-C-ParamSet"
GOST_WITH_COFACTOR = "id-tc26-gost-3410-2012-256-paramSetA"
POINT_AT_X_0 = "secp128r1"
COFACTOR = "secp112r2"


def run(folder, curves, *faults):
    harness = sys.executable, Path(__file__).with_name("faulty.py"), *faults
    suites = [*map(made, curves)]
    result = prove(folder, suites, harness)
    assert result.ran == names(suites), result.output
    assert result.passed == (not result.failed)
    return set(result.failed)


def test_with_no_fault_every_case_passes(tmp_path):
    assert run(tmp_path, [GENERATOR_AT_X_0, GOST_WITH_COFACTOR, POINT_AT_X_0, COFACTOR]) == set()


def test_the_ladder_that_divides_by_x(tmp_path):
    failed = run(tmp_path, [GENERATOR_AT_X_0, POINT_AT_X_0], "x-zero-ladder")
    assert f"{GENERATOR_AT_X_0} public-key: key 2" in failed
    elsewhere = {name for name in failed if name.startswith(POINT_AT_X_0)}
    assert f"{POINT_AT_X_0} ecdh: a point with x = 0" in elsewhere
    assert all("x = 0" in name for name in elsewhere)


def test_the_scalar_that_is_padded_by_the_order(tmp_path):
    failed = run(tmp_path, [COFACTOR, POINT_AT_X_0], "padded-by-order")
    assert f"{COFACTOR} ecdh-cofactor: a point of order 4, with key n - 1" in failed
    assert all(name.startswith(COFACTOR) and "point" in name for name in failed)


def test_the_cofactor_that_the_reduction_absorbs(tmp_path):
    failed = run(tmp_path, [GOST_WITH_COFACTOR], "absorbed-cofactor")
    for order in ("2", "4", "2n", "4n"):
        assert f"{GOST_WITH_COFACTOR} vko: a point of order {order}, with key n - 1" in failed
    assert all(" vko: a" in name and "point" in name for name in failed)
