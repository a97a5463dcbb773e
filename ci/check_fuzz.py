# SPDX-License-Identifier: MPL-2.0
"""Runs the libFuzzer targets, with ASan and UBSan, on every curve and back end."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ecfast._toolbox.cache import cache_dir
from evidence import fuzzing
from evidence.build import SANITIZERS, Build

FLAGS = (*SANITIZERS, "-fsanitize=fuzzer-no-link")


def fuzz(build: Build, target: str, seconds: int) -> bool:
    """The corpus, the log and any input that fails stay in the cache."""
    folder = cache_dir("fuzz", target)
    corpus, log = cache_dir("fuzz", target, "corpus"), folder / "log"
    fuzzing.write_seeds(corpus, 400)
    command = [fuzzing.program(build, FLAGS, ["-fsanitize=fuzzer"]), corpus]
    command += [f"-max_total_time={seconds}", f"-max_len={fuzzing.INPUT_BYTES}", "-timeout=60"]
    with log.open("w") as sink:
        environment = fuzzing.environment(build, target, FLAGS)
        status = subprocess.call(command, cwd=folder, env=environment, stderr=sink)
    text = log.read_text(errors="replace")
    if status != 0:
        print(*text.splitlines()[-40:], f"{target}: FAILED; see {folder}", sep="\n", flush=True)
        return False
    edges = re.findall(r"cov: (\d+)", text)[-1]
    print(f"{target}: no finding. {text.splitlines()[-1]}, {edges} edges", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser("ci/check fuzz", description=__doc__)
    parser.add_argument("--targets", nargs="+", default=fuzzing.TARGETS, choices=fuzzing.TARGETS)
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: 600)")
    parser.add_argument("--compiler", default="clang-19", help="a Clang (default: clang-19)")
    options = parser.parse_args()
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    if not shutil.which(options.compiler):
        parser.error(f"cannot find the compiler {options.compiler!r}")
    with tempfile.TemporaryDirectory() as folder:
        build = Build(Path(folder), cc=[options.compiler])
        results = [fuzz(build, target, options.seconds) for target in options.targets]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
