# SPDX-License-Identifier: MPL-2.0
"""What makes the tests of this folder gates: a plugin of pytest's, which `ci/check` drives.

A gate runs only with --gates, or when pytest is given its file.
It passes only by running: a skip is a failure, and so is an empty list of cases.
pyproject.toml describes the marks `needs`, `over` and `quiet`.
"""

import itertools
import os
import shutil
from collections import defaultdict

import pytest

from gates.ledger import Ledger
from scope import EVERYTHING

_LEDGER = pytest.StashKey[Ledger]()
_NAMES_IN_USE = pytest.StashKey[set]()
_PASSED_BEFORE = "it has passed on this tree"
_SYSTEM_FOLDERS = ("/usr/sbin", "/usr/lib/wine")


def is_gate(path):
    return path.parent.name == "gates" and path.name.startswith("test_")


def require(*commands):
    """Fail unless the first word of each is a program. Return the last one's path."""
    path = os.pathsep.join([os.environ["PATH"], *_SYSTEM_FOLDERS])
    found = {name: shutil.which(name, path=path) for name, *_ in map(str.split, commands)}
    if missing := [name for name, place in found.items() if not place]:
        pytest.fail(f"this gate needs {', '.join(missing)}", pytrace=False)
    return next(reversed(found.values()), None)


def pytest_addoption(parser):
    add = parser.getgroup("gates").addoption
    add("--gates", action="store_true", help="run the gates too")
    add("--resume", action="store_true", help="leave out the gates that passed on this tree")
    add("--with", action="append", default=[], metavar="NAME=VALUE", help="choose other cases")
    add("--write", action="store_true", help="have `proofs` record the digests of what it proved")
    add("--picture", metavar="PNG", help="have `traces` draw what it compared")


def pytest_configure(config):
    config.stash[_NAMES_IN_USE] = set()
    if config.getoption("resume"):
        config.stash[_LEDGER] = Ledger(config.rootpath, config.cache.mkdir("gates"))
    if config.getoption("gates") and not config.getoption("collectonly"):
        config.pluginmanager.register(Summary())


def _chosen(config):
    values = defaultdict(list)
    for name, _, value in (each.partition("=") for each in config.getoption("with")):
        values[name].append(value)
    return values


def _cases(axes, sample, chosen):
    """A chosen value stands in for its axis in each case, with the type of the axis's own."""
    cases = list(itertools.product(*axes.values()))
    if sample is not None and not EVERYTHING:
        cases = [each if len(axes) > 1 else (each,) for each in sample]
    for place, (name, values) in enumerate(axes.items()):
        if name in chosen:
            given = map(type(next(iter(values))), chosen[name])
            cases = [(*x[:place], value, *x[place + 1 :]) for value in given for x in cases]
    return list(dict.fromkeys(cases))


def pytest_generate_tests(metafunc):
    for mark in metafunc.definition.iter_markers("over"):
        axes = {name: values for name, values in mark.kwargs.items() if name != "sample"}
        if axes.keys() <= set(metafunc.fixturenames):  # a module's mark may not concern each test
            metafunc.config.stash[_NAMES_IN_USE] |= axes.keys()
            cases = _cases(axes, mark.kwargs.get("sample"), _chosen(metafunc.config))
            metafunc.parametrize(tuple(axes), cases, scope="module")


def pytest_ignore_collect(collection_path, config):
    """The other tests must not depend on what the gates import."""
    return (is_gate(collection_path) and not config.getoption("gates")) or None


def pytest_collection_modifyitems(config, items):
    if unknown := _chosen(config).keys() - config.stash[_NAMES_IN_USE]:
        choices = ", ".join(sorted(config.stash[_NAMES_IN_USE])) or "nothing"
        raise pytest.UsageError(f"--with takes {choices} here, and not {min(unknown)}")


def _case_of(item):
    """Its node's id would depend on whether xdist runs it."""
    return f"{item.path.name}::{item.name}"


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if is_gate(item.path):
        ledger = item.config.stash.get(_LEDGER, None)
        if ledger and ledger.has(_case_of(item)):
            pytest.skip(_PASSED_BEFORE)
        require(*(name for mark in item.iter_markers("needs") for name in mark.args))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if is_gate(item.path):
        if report.skipped and str(call.excinfo.value) != _PASSED_BEFORE:
            report.outcome, report.longrepr = "failed", f"a gate must run: {call.excinfo.value}"
            vars(report).pop("wasxfail", None)
        if report.passed and call.when == "call" and _LEDGER in item.config.stash:
            item.config.stash[_LEDGER].add(_case_of(item))
    return report


@pytest.fixture
def note(request):
    """Takes a line for the summary, such as a figure that the docs quote."""
    return lambda line: request.node.user_properties.append(("note", line))


class Summary:
    """Ends a run with each gate's verdict, time and notes."""

    def __init__(self):
        self._reports = defaultdict(list)

    def pytest_runtest_logreport(self, report):
        self._reports[report.nodeid.partition("::")[0]].append(report)

    def pytest_terminal_summary(self, terminalreporter):
        terminalreporter.section("gates")
        for path, reports in sorted(self._reports.items()):
            name = path.rpartition("/test_")[2].removesuffix(".py")
            counts = {
                "passed": sum(each.passed and each.when == "call" for each in reports),
                "passed before": sum(each.skipped for each in reports),
                "FAILED": sum(each.failed for each in reports),
            }
            verdict = ", ".join(f"{count} {word}" for word, count in counts.items() if count)
            terminalreporter.line(f"{name}: {verdict} in {sum(x.duration for x in reports):.0f} s")
            for report in (each for each in reports if each.when == "call"):
                for _, line in report.user_properties:
                    terminalreporter.line(f"    {line}")
