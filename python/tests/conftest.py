# SPDX-License-Identifier: MPL-2.0
"""Settings for every folder of tests."""

import gc
import sys
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import outside_tools
from scope import EVERYTHING

_UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=40, derandomize=True, database=None, **_UNTIMED)
settings.register_profile("thorough", max_examples=2000, derandomize=False, **_UNTIMED)
settings.load_profile("quick")

# The generator and the prover make millions of objects, and few cycles.
gc.set_threshold(100_000)

# Workers take the groups in this order, so that none is left with a long one at the end.
_LONGEST_FIRST = ("gen", "evidence", "nss", "package", "hosts", "bench")
_LONGEST_FIRST += ("test_long", "test_releases", "test_mozbuild", "test_install", "test_builds")
_LONGEST_FIRST += ("test_lower_bounds", "test_nss_aarch64", "test_wheels", "test_proofs")


class Progress:
    """Names each file as its tests start, since some of them build for minutes."""

    def __init__(self, config):
        self._config, self._seen, self._start = config, set(), time.monotonic()

    def pytest_runtest_logstart(self, location):
        if location[0] not in self._seen:
            self._seen.add(location[0])
            minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
            reporter = self._config.pluginmanager.get_plugin("terminalreporter")
            reporter.write(f"\n{minutes:2}:{seconds:02} {location[0]} ", flush=True)


def pytest_addoption(pluginmanager):
    pluginmanager.import_plugin("gates.harness")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        if sys.platform == "linux":  # the tests that other systems run use no other program
            outside_tools.provide()
        if config.getoption("numprocesses"):
            config.pluginmanager.register(Progress(config))


def _group_of(item):
    folder = item.path.relative_to(Path(__file__).parent).parts[0]
    return item.path.stem if folder == "gates" else folder


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if not EVERYTHING and config.getoption("markexpr") != "long":
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]
    # Each folder stays on one worker, as does each gate, so that its fixtures are built once.
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group_of(item)))
    items.sort(key=lambda item: (*_LONGEST_FIRST, _group_of(item)).index(_group_of(item)))
