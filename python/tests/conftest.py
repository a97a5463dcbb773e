# SPDX-License-Identifier: MPL-2.0
"""Settings for every folder of tests."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

_UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=40, derandomize=True, database=None, **_UNTIMED)
settings.register_profile("thorough", max_examples=2000, derandomize=False, **_UNTIMED)
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep each folder on one worker, so that its session fixtures are built once."""
    for item in items:
        folder = item.path.relative_to(Path(__file__).parent).parts[0]
        item.add_marker(pytest.mark.xdist_group(folder))
