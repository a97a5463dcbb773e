# SPDX-License-Identifier: MPL-2.0
"""The GitHub workflow is well formed, and the tests can be imported on other systems than Linux."""

import os
import subprocess

import pytest

from gates.nested import ROOT, helper_command
from outside_tools import installed


def collect(*words, absent=""):
    command = helper_command("elsewhere", absent, "--collect-only", "--quiet", "--quiet", *words)
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_actionlint_passes_the_workflows(tmp_path):
    programs = installed("actionlint") / "bin"
    workflows = sorted(ROOT.glob(".github/workflows/*.yml"))
    (planted := tmp_path / "planted.yml").write_text(
        workflows[0].read_text().replace("matrix.runner }}", "matrix.system }}", 1)
    )
    environment = os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"}
    statuses = [
        subprocess.run(["actionlint", *paths], env=environment).returncode
        for paths in (workflows, [planted])
    ]
    assert statuses == [0, 1]


def test_the_tests_for_windows_need_no_unix_and_no_sagemath():
    done = collect("@ci/tests-with-python-alone", absent="sage,rattler,lief,unicorn,ziglang")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "only on Linux: sage" in collect("@ci/tests-with-sage", absent="sage").stdout


@pytest.mark.long
def test_every_test_can_be_imported_elsewhere():
    done = collect("--gates")
    assert done.returncode == 0, done.stdout + done.stderr
