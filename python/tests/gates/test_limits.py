# SPDX-License-Identifier: MPL-2.0
"""The package keeps to its limits on memory, on two cores, and on installing and importing."""

import json
import subprocess
import sys
from functools import partial
from importlib import metadata
from pathlib import Path

import pytest

import limits
from ecfast import PrivateKey
from ecfast.bench import _suites
from ecfast.bench._clock import microseconds
from ecfast.bench._machine import on_cores
from gates.environments import Environment
from gates.nested import ROOT, helper_command
from gates.speed import judge


def memory(*words):
    return int(subprocess.check_output(helper_command("memory", *words)))


def test_a_large_file_is_signed_and_verified_in_pieces(note):
    Path("key").write_bytes(PrivateKey.generate("P-256").to_pem())
    with Path("large").open("wb") as file:
        file.truncate(2 << 30)
    for words in ("sign -k key large -o signature", "verify -k key -s signature large"):
        peak = memory("peak", sys.executable, "-m", "ecfast", *words.split())
        note(f"ecfast {words.split()[0]} takes {peak / 1e6:.0f} MB for 2 GB")
        assert peak < limits.PEAK_TO_SIGN_OR_VERIFY_2_GB


def test_a_million_operations_grow_the_process_little(note):
    grown = memory("growth", 1_000_000)
    note(f"a million operations grow the process by {grown // 1000} KB")
    assert grown < limits.GROWTH_IN_A_MILLION_OPERATIONS


def test_planted_uses_of_memory_show():
    greedy = "import sys; b'x' * int(sys.argv[1])"
    most = limits.PEAK_TO_SIGN_OR_VERIFY_2_GB
    assert memory("peak", sys.executable, "-c", greedy, most) > most
    assert memory("growth", 300_000, "planted") > limits.GROWTH_IN_A_MILLION_OPERATIONS


@pytest.mark.quiet
def test_verify_many_gains_from_a_second_core(note):
    judge(note, _suites.run("threads")["results"], "one core", limits.TWO_CORES_OVER_ONE)


@pytest.mark.quiet
def test_installing_and_importing_are_quick(tmp_path, note):
    """From the sdist, on two cores and with no cache, counting the download of the build tools."""
    tools, fresh = Environment(tmp_path / "tools"), Environment(tmp_path / "fresh")
    tools.install("build")
    sdist = tools.build("sdist", ROOT)
    with on_cores(2):
        seconds = microseconds(partial(fresh.install, sdist, CCACHE_DISABLE="1")) / 1e6
    fresh.install(*(x.partition(";")[0] for x in metadata.requires("ecfast") if '"nss"' in x))
    report = json.loads(fresh.run("ecfast", "bench", "--suite", "startup", "--json"))
    importing, idle = report["results"][0]["times"].values()
    note(f"a source install takes {seconds:.0f} s, and import {(importing - idle) / 1000:.0f} ms")
    assert seconds < limits.SOURCE_INSTALL_SECONDS
    assert importing - idle < limits.IMPORT_MICROSECONDS
