# SPDX-License-Identifier: MPL-2.0
"""A longer sum of multiples costs less for each point, in `ecfast bench --suite sums`."""

import pytest

import limits
from ecfast.bench import _suites
from gates.speed import judge

pytestmark = pytest.mark.quiet


def test_ten_thousand_points_cost_less_each_than_a_thousand(note):
    judge(note, _suites.run("sums")["results"], "1,000 points", limits.LONG_SUM_OVER_SHORTER)
