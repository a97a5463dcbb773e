# SPDX-License-Identifier: MPL-2.0
"""Fixtures that run a test on each built-in curve."""

import pytest

import ecfast
from package.subject import NAMES, subject_for


@pytest.fixture(scope="session", params=NAMES)
def subject(request):
    return subject_for(request.param)


@pytest.fixture(params=NAMES)
def curve(request):
    return ecfast.curve(request.param)
