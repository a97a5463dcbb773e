# SPDX-License-Identifier: MPL-2.0
"""With every operand marked undefined, Memcheck sees no branch or address that depends on one."""

import pytest

from evidence.build import CONSTANT_TIME, TAKE_A_SCALAR, curves_of
from evidence.driver import drive


def leaks(build, backend, curves, functions, fault="none"):
    """The cases that Memcheck reports. Which values are tainted makes no difference to it."""
    command = ["valgrind", "--quiet", "--error-limit=no", build.driver(backend, ct_verif=True)]
    results = drive(command, "taint", backend, curves, functions, fault, samples=1)
    return [case for case, (errors,) in results.items() if errors]


def test_no_branch_or_address_depends_on_an_operand(build, backend):
    assert leaks(build, backend, curves_of(backend), CONSTANT_TIME) == []


@pytest.mark.parametrize(
    ("fault", "functions"), [("branch", CONSTANT_TIME), ("address", TAKE_A_SCALAR)]
)
def test_planted_leak_is_flagged_in_every_function_that_reaches_it(
    build, backend, fault, functions
):
    flagged = leaks(build, backend, curves_of(backend)[:1], functions, fault)
    assert set(functions) - {function for _, function in flagged} == {"scalar_check"}
