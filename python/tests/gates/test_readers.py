# SPDX-License-Identifier: MPL-2.0
"""A coverage-guided fuzzer, Atheris, finds nothing in the readers of key files.

It starts from a sound file of every format. A finding is any exception but ecfast's own, a message
that shows the key, or an input that takes too much time or memory. The corpus, and any input that
fails, stay in the cache. It needs the extra `fuzz`.
"""

import re
import subprocess

import pytest

import limits
from ecfast._toolbox.cache import cache_dir
from gates.nested import helper_command


def fuzz(target, folder, seconds):
    assert seconds > 0, "to libFuzzer, 0 means no end"
    (corpus := folder / "corpus").mkdir(exist_ok=True)
    options = [f"-max_total_time={seconds}", f"-timeout={limits.READERS_SECONDS_FOR_ONE_FILE}"]
    options += [f"-rss_limit_mb={limits.READERS_BYTES >> 20}", "-max_len=4096"]
    command = helper_command(
        "readers_fuzzer", target, corpus, f"-artifact_prefix={folder}/", *options
    )
    return subprocess.run(command, capture_output=True, text=True, errors="replace")


@pytest.mark.over(seconds=[600], sample=[45])
def test_no_finding(seconds, note):
    done = fuzz("sound", cache_dir("fuzz", "readers"), seconds)
    assert done.returncode == 0, done.stdout + done.stderr[-4000:]
    summary = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", done.stderr, re.MULTILINE)
    assert summary, "the fuzzer saw no coverage, so it ran blind"
    runs, edges = summary.groups()
    note(f"{int(runs):,} runs, {edges} edges")


def test_a_planted_exception_is_found(tmp_path):
    done = fuzz("planted", tmp_path, 60)
    assert done.returncode != 0
    assert "ZeroDivisionError" in done.stdout + done.stderr
