# SPDX-License-Identifier: MPL-2.0
"""ci/check [NAME... | all] [--exhaustive] [OPTION...]

Runs gates, which are the tests in python/tests/gates that `make test` leaves out. Each takes a
sample of its cases.

  all                 every gate, less the cases that have passed on this very tree
  --exhaustive        every case, and every curve
  --with NAME=VALUE   other cases; give it once for each value
  --help              after a NAME, what that gate checks and needs

Other options go to pytest, such as -k, -n and --collect-only.
"""

import ast
import itertools
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

PASSED, FAILED = 0, 1  # pytest's statuses; any other means that it did not run to the end
FOLDER = Path(__file__).resolve().parent.parent / "python/tests/gates"
GATES = {path.stem.removeprefix("test_"): path for path in sorted(FOLDER.glob("test_*.py"))}


def description(name: str) -> str:
    return ast.get_docstring(ast.parse(GATES[name].read_bytes())) or ""


def usage() -> str:
    lines = (f"  {name:16}{description(name).splitlines()[0]}" for name in GATES)
    return "\n".join([f"usage: {__doc__}", *lines])


def pytest(paths: Sequence[Path], *options: str) -> int:
    """Ctrl-C is left to pytest, which then stops its gates and still prints their verdicts."""
    command = [sys.executable, "-m", "pytest", "--gates", "--tb=short"]
    command += ["--override-ini=tmp_path_retention_policy=failed"]
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([*command, *paths, *options])


def run_all(options: Sequence[str]) -> int:
    """Those that judge a time go last, with the machine to themselves."""
    started = time.monotonic()
    shared = ("-m", "not quiet", "--numprocesses=logical", "--dist=loadgroup")
    status = pytest([FOLDER], "--resume", *shared, *options)
    if status in (PASSED, FAILED):
        status = pytest([FOLDER], "--resume", "-m", "quiet", *options) or status
    verdict = {PASSED: "Both parts passed", FAILED: "A gate failed"}.get(status, "The run stopped")
    print(f"{verdict}, after {(time.monotonic() - started) / 60:.0f} minutes.")
    return status


def main(words: Sequence[str]) -> int:
    names = list(itertools.takewhile(lambda word: not word.startswith("-"), words))
    options = [word for word in words[len(names) :] if word != "--exhaustive"]
    if names != ["all"] and (unknown := [name for name in names if name not in GATES]):
        print(f"ci/check: there is no gate {unknown[0]!r}; `ci/check` lists them", file=sys.stderr)
        return 2
    if not words or {"-h", "--help"}.intersection(options):
        print("\n\n".join(description(name) for name in names if name in GATES) or usage())
        return 0
    if not names:
        print("ci/check: name a gate first, or all", file=sys.stderr)
        return 2
    if "--exhaustive" in words:
        os.environ["ECFAST_TEST_EVERYTHING"] = "1"
    if names == ["all"]:
        return run_all(options)
    return pytest([GATES[name] for name in names], "--verbose", *options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
