# SPDX-License-Identifier: MPL-2.0
"""The libFuzzer targets find nothing, with ASan and UBSan, on any back end.

The corpus, the log and any input that fails stay in the cache. It needs Clang 19 and its run-time
libraries.
"""

import re
import subprocess

import pytest

from ecfast._toolbox.cache import cache_dir
from evidence import fuzzing
from evidence.build import SANITIZERS, Build
from gates.harness import require
from scope import EVERYTHING

FLAGS = (*SANITIZERS, "-fsanitize=fuzzer-no-link")
SEEDS = 400


@pytest.fixture(scope="module")
def build(compiler, tmp_path_factory):
    require(compiler)
    return Build(tmp_path_factory.mktemp("fuzz"), cc=[compiler], plain_kernels=not EVERYTHING)


@pytest.mark.over(compiler=["clang-19"])
@pytest.mark.over(seconds=[600], sample=[30])
@pytest.mark.over(target=fuzzing.TARGETS)
def test_no_finding(build, target, seconds, note):
    assert seconds > 0, "to libFuzzer, 0 means no end"
    folder = cache_dir("fuzz", target)
    corpus, log = cache_dir("fuzz", target, "corpus"), folder / "log"
    fuzzing.write_seeds(corpus, SEEDS)
    command = [fuzzing.program(build, FLAGS, ["-fsanitize=fuzzer"]), corpus]
    command += [f"-max_total_time={seconds}", f"-max_len={fuzzing.INPUT_BYTES}", "-timeout=60"]
    with log.open("w") as sink:
        environment = fuzzing.environment(build, target, FLAGS)
        status = subprocess.call(command, cwd=folder, env=environment, stderr=sink)
    text = log.read_text(errors="replace")
    assert status == 0, "\n".join([f"see {folder}", *text.splitlines()[-40:]])
    runs, edges = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", text, re.MULTILINE).groups()
    note(f"{target}: {int(runs):,} runs, {edges} edges")
    assert int(runs) > SEEDS
