# SPDX-License-Identifier: MPL-2.0
"""With every operand marked undefined, Memcheck sees no branch or address that depends on one."""

import pytest

from evidence.build import (
    CONSTANT_TIME,
    TAKE_A_SCALAR,
    UNDER_VALGRIND,
    curves_of,
    functions_of,
    one_of_each_form,
)
from evidence.driver import ALL_SAMPLES, drive
from scope import CURVES


@pytest.fixture(params=UNDER_VALGRIND)
def backend(request):
    return request.param


def leaks(build, backend, curves, functions, fault="none", samples=1):
    """The cases that Memcheck reports. Which values are tainted makes no difference to it."""
    command = ["valgrind", "--quiet", "--error-limit=no", build.driver(backend, ct_verif=True)]
    results = drive(command, "taint", backend, curves, functions, fault, samples)
    return [case for case, (errors,) in results.items() if errors]


def test_no_branch_or_address_depends_on_an_operand(build, backend):
    assert leaks(build, backend, curves_of(backend), CONSTANT_TIME) == []


def test_zero_and_the_identity_disclose_nothing(build, backend):
    """The samples hold both, and each call must succeed: so neither shows in a status."""
    functions = [name for name in CONSTANT_TIME if name.startswith("group_")]
    assert len(functions) == 6
    assert (
        leaks(build, backend, curves_of(backend, CURVES)[-1:], functions, samples=ALL_SAMPLES) == []
    )


@pytest.mark.parametrize(
    ("fault", "functions"), [("branch", CONSTANT_TIME), ("address", TAKE_A_SCALAR)]
)
def test_planted_leak_is_flagged_in_every_function_that_reaches_it(
    build, backend, fault, functions
):
    curves = one_of_each_form(backend)
    tried = {function for curve in curves for function in functions_of(curve, functions)}
    flagged = leaks(build, backend, curves, functions, fault)
    assert tried - {function for _, function in flagged} == {"scalar_check"}
