# SPDX-License-Identifier: MPL-2.0
"""No place of the stack in a page makes the core much slower, in `ecfast bench --suite stack`."""

import pytest

import limits
from ecfast.bench import _suites
from gates.speed import judge

pytestmark = pytest.mark.quiet


def test_the_worst_place_is_near_the_median(note):
    judge(note, _suites.run("stack")["results"], "median", limits.WORST_PLACE_OF_STACK_OVER_MEDIAN)
