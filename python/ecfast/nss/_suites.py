# SPDX-License-Identifier: MPL-2.0
"""Runs our gtests and NSS's own elliptic-curve suites on a patched build."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._toolbox.cache import locked
from ecfast._toolbox.steps import run_step
from ecfast.nss._build import environment, program


@dataclass(frozen=True)
class Suite:
    """The cases of a gtest program that a `--gtest_filter` pattern selects."""

    name: str
    program: str
    pattern: str


SUITES = (
    Suite("ecfast", "freebl_gtest", "Ecfast*"),
    Suite("freebl_gtest", "freebl_gtest", "-Ecfast*"),
    Suite("pk11_gtest", "pk11_gtest", "*Ecdsa*:*Ecdh*:*ImportTestEC*:*25519*:*Eddsa*"),
)

TARGETS = ("certutil", "freebl_gtest", "pk11_gtest")
"""What must be built before `run_suite`."""

MODES = {"default": {}, "portable": {"NSS_DISABLE_AVX2": "1", "NSS_DISABLE_ARM_NEON": "1"}}
"""The environments that between them select every back end that this CPU can run."""


def run_suite(folder: Path, suite: Suite, mode: str, emulator: Sequence[str] = ()) -> int:
    """Return how many cases passed. Raise if one fails, or if none runs."""
    # These could shard or repeat the cases, or have them pass on NSS's own code.
    unwanted = ("GTEST_", "NSS_DISABLE_ECFAST")
    env = {key: value for key, value in environment(folder).items() if not key.startswith(unwanted)}
    env.update(MODES[mode])
    log = folder / "logs" / f"{suite.name}-{mode}.log"
    with locked(folder), tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        run_step(
            "Making a key database",
            [*emulator, program(folder, "certutil"), "-N", "-d", ".", "--empty-password"],
            cwd=work,
            log=log,
            env=env,
        )
        options = ["-s", str(folder / "nss" / "gtests" / suite.program), "-d", ".", "-w"]
        options += [f"--gtest_filter={suite.pattern}", "--gtest_output=json:report.json"]
        run_step(
            f"Running {suite.name} ({mode})",
            [*emulator, program(folder, suite.program), *options],
            cwd=work,
            log=log,
            env=env,
        )
        report = json.loads((work / "report.json").read_bytes())
    cases = [case for group in report["testsuites"] for case in group["testsuite"]]
    passed = [case["result"] for case in cases].count("COMPLETED")
    if passed == 0:
        raise ToolError(f"{suite.program} has no case that matches {suite.pattern}")
    return passed
