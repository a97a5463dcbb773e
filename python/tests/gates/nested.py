# SPDX-License-Identifier: MPL-2.0
"""Runs other tests in a new process, for the gates that repeat them in another setting."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).parents[1]
ROOT = TESTS.parents[1]
FOLDERS = sorted({path.parent.name for path in TESTS.glob("*/test_*.py")} - {"gates"})


def run_tests(*words, python=sys.executable, **variables):
    """Fail unless some ran and all passed, and return the count. Paths are from python/tests."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [python, "-m", "pytest", "--quiet", "--tb=short", f"--basetemp={scratch}", *words]
        done = subprocess.run(
            command, cwd=TESTS, env=os.environ | variables, stdout=subprocess.PIPE, text=True
        )
    print(done.stdout)
    assert done.returncode == 0, f"pytest {' '.join(map(str, words))} failed"
    count = done.stdout.splitlines()[-1]
    assert " passed" in count, count
    return count


def helper_command(module, *words):
    """The command that runs a module of this folder as a program."""
    return ["env", f"PYTHONPATH={TESTS}", sys.executable, "-m", f"gates.{module}", *map(str, words)]
