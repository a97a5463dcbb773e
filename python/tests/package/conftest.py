# SPDX-License-Identifier: MPL-2.0
"""Fixtures that run a test on each curve. The `subject` tests are slow, and may get a sample."""

import pytest

import ecfast
from ecfast.gen import BUILT_IN
from scope import CURVES


@pytest.fixture(scope="session", params=CURVES)
def subject(request):
    from package.subject import subject_for  # which needs SageMath, as not every test does

    return subject_for(request.param)


@pytest.fixture(params=BUILT_IN)
def curve(request):
    return ecfast.curve(request.param)
