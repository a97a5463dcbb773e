# SPDX-License-Identifier: MPL-2.0
"""Fixtures that run a test on each curve. The `subject` tests are slow, and may get a sample."""

import pytest

import ecfast
from package.subject import NAMES, subject_for
from scope import CURVES


@pytest.fixture(scope="session", params=CURVES)
def subject(request):
    return subject_for(request.param)


@pytest.fixture(params=NAMES)
def curve(request):
    return ecfast.curve(request.param)
