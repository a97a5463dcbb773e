# SPDX-License-Identifier: MPL-2.0
"""The taint, division, stack and register tests pass with each compiler at each level.

It needs Clang 19, and for every case Clang 14 too. `compiler` may be any command, with flags.
"""

import pytest

from gates.harness import require
from gates.nested import run_tests

TESTS = [f"evidence/test_{name}.py" for name in ("taint", "divisions", "stack", "registers")]


# `make test` has this machine's own compiler at -O2, which is as a rule GCC.
@pytest.mark.over(
    compiler=["gcc", "clang-14", "clang-19"],
    level=["1", "2", "3", "s"],
    sample=[("clang-19", "2")],
)
def test_no_secret_shows(compiler, level, note):
    require(compiler)
    note(f"{compiler} -O{level}: {run_tests(*TESTS, CC=compiler, CFLAGS=f'-O{level}')}")
