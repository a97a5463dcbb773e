# SPDX-License-Identifier: MPL-2.0
"""ecfast builds and works with each requirement at its lower bound, on the oldest Python allowed.

The gate itself needs Python 3.11 or later.
"""

import os
import re

import pytest

from gates.environments import Environment, python_of
from gates.nested import FOLDERS, ROOT, run_tests
from scope import EVERYTHING

# Between them, these use every package that the product needs, and few of the slow tests.
SAMPLE = [
    "package/test_key_files.py",
    "package/test_key_containers.py",
    "package/test_openssh.py",
    "package/test_commands.py",
    "package/test_python_benchmark.py",
    "bench/test_report.py",
    "files/test_patched_trees.py",
    "nss/test_build.py",
    "kat/test_make.py",
    "platforms/test_triples.py",
]


def lowest_releases(settings):
    """A bound that names no release fails to install, as do two bounds on one package."""
    project = settings["project"]
    lists = (
        settings["build-system"]["requires"],
        project["dependencies"],
        *project["optional-dependencies"].values(),
    )
    return sorted({re.sub(r">=([\d.]+).*", r"==\1", each) for one in lists for each in one})


def path_of(environment):
    return f"{environment.folder / 'bin'}{os.pathsep}{os.environ['PATH']}"


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    import tomllib

    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    oldest = python_of(settings["project"]["requires-python"].removeprefix(">="))
    environment = Environment(tmp_path_factory.mktemp("lowest"), oldest)
    environment.install("--prefer-binary", *lowest_releases(settings))
    folder = f"--config-settings=build-dir={tmp_path_factory.mktemp('build')}"
    words = "--no-deps", "--no-build-isolation", folder, "--editable", ROOT
    environment.install(*words, PATH=path_of(environment))
    environment.run("pip", "check")
    return environment


@pytest.mark.over(tests=FOLDERS, sample=SAMPLE)
def test_the_tests_pass(lowest, tests, note):
    python = lowest.folder / "bin/python"
    count = run_tests(tests, python=python, PATH=path_of(lowest), ECFAST_TEST_EVERYTHING="")
    note(f"{tests}: {count}")


def test_the_prover_passes(lowest):
    lowest.run("ecfast", "prove", *([] if EVERYTHING else ["--curves", "P-256", "K-163"]))
