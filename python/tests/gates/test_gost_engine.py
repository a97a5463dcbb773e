# SPDX-License-Identifier: MPL-2.0
"""The patched GOST engine passes its own tests, and beats the stock one and that one's paper."""

import subprocess

import pytest

import limits
from ecfast import gost_engine
from ecfast.bench import _suites
from ecfast.bench._library import OPERATIONS
from ecfast.gost_engine._build import CMAKE_FOLDER
from gates.speed import judge


def test_the_engines_own_tests_pass():
    """One at a time, because two of them write files of the same name."""
    command = [CMAKE_FOLDER / "ctest", "--output-on-failure", "--no-tests=error"]
    subprocess.run(command, cwd=gost_engine.build(targets=["all"]).parent, check=True)


@pytest.mark.quiet
def test_each_operation_is_faster(note):
    rows = _suites.run("gost-engine")["results"]
    judge(note, rows, "stock engine", limits.HOST_OVER_STOCK)
    cycles = {(row["curve"], row["operation"]): row["times"]["patched engine"] for row in rows}
    for curve, published in limits.GOST_ENGINE_KILOCYCLES.items():
        for operation, thousands in zip(OPERATIONS, published, strict=True):
            assert cycles[curve, operation] < 1000 * thousands, (curve, operation)
