# SPDX-License-Identifier: MPL-2.0
"""Builds the core for other CPUs, and checks it against SageMath's answers under qemu-user."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from known_answers import SLOTS, Case, cases

from ecfast import gen
from ecfast._base.sources import core_files, core_folders

ROOT = Path(__file__).parent.parent
DRIVER = ROOT / "ci/cross_driver.c"


@dataclass(frozen=True)
class Target:
    compiler: str
    emulator: str
    backends: tuple[str, str, str]  # for prime curves, for binary ones, and when forced portable

    def best(self, curve: str) -> str:
        return self.backends[curve.startswith("sect")]

    def portable(self, _: str) -> str:
        return self.backends[2]


TARGETS = {
    "aarch64": Target(
        "aarch64-linux-gnu-gcc", "qemu-aarch64", ("aarch64", "aarch64-pmull", "portable64")
    ),
    "arm": Target("arm-linux-gnueabihf-gcc", "qemu-arm", ("portable32",) * 3),
    "s390x": Target("s390x-linux-gnu-gcc", "qemu-s390x", ("portable64",) * 3),
    "nehalem": Target("x86_64-linux-gnu-gcc", "qemu-x86_64 -cpu Nehalem", ("portable64",) * 3),
}


def build(
    target: Target, generated: list[Path], folder: Path, driver: Sequence[Path] = (DRIVER,)
) -> Path:
    compiler = [*shlex.split(target.compiler), "-O2", "-Wall", "-Wshadow", "-Werror"]
    compiler += [f"-I{path}" for path in (*core_folders(library=True), generated[0].parent)]
    sources = [
        path for path in (*generated, *core_files(library=True).values()) if path.suffix != ".h"
    ]
    sources += [ROOT / "python/tests/evidence/call.c", *driver]

    def compile_one(source: Path) -> Path:
        output = folder / f"{source.name}.o"
        subprocess.run([*compiler, "-c", source, "-o", output], check=True)
        return output

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, sources))
    subprocess.run([*compiler, "-static", *objects, "-o", folder / "driver"], check=True)
    return folder / "driver"


def requests(known: list[Case]) -> str:
    """The input of cross_driver.c."""
    lines = [
        [case.curve, case.function, *(case.inputs.get(slot, b"").hex() or "00" for slot in SLOTS)]
        for case in known
    ]
    return "\n".join(map(" ".join, lines))


def failures(
    command: list[str | Path], backend_of: Callable[[str], str], known: list[Case]
) -> list[str]:
    """`backend_of` names the one that must run on a curve."""
    output = subprocess.check_output(command, input=requests(known), text=True)
    wrong = []
    for case, line in zip(known, output.splitlines(), strict=True):
        backend, status, *texts = line.split()
        slots = dict(zip(SLOTS, map(bytes.fromhex, texts), strict=True))
        if (
            backend != backend_of(case.curve)
            or int(status) != case.status
            or not all(slots[name].startswith(value) for name, value in case.outputs.items())
        ):
            wrong.append(f"{case.curve} {case.function} on {backend}: status {status}")
    return wrong


def prover_agrees_with(target: Target) -> bool:
    """On what each of its instructions means, and on which damaged kernels are wrong."""
    tests = [
        ROOT / f"python/tests/gen/test_{x}.py" for x in ("instruction_models", "kernel_mutants")
    ]
    environment = os.environ | {"CC": f"{target.compiler} -static", "EMULATOR": target.emulator}
    command = [sys.executable, "-m", "pytest", "-q", *tests, "-k", "not portable"]
    return subprocess.run(command, env=environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser("ci/check cross", description=__doc__)
    parser.add_argument("--targets", nargs="+", default=list(TARGETS), choices=TARGETS)
    parser.add_argument("--curves", nargs="+", default=gen.BUILT_IN, choices=gen.BUILT_IN)
    options = parser.parse_args()
    chosen = {name: TARGETS[name] for name in options.targets}
    for target in chosen.values():
        for tool in (target.compiler, target.emulator.split()[0]):
            if not shutil.which(tool):
                parser.error(f"cannot find {tool}")

    known = [case for name in options.curves for case in cases(name)]
    passed = True
    with tempfile.TemporaryDirectory() as scratch:
        generated = gen.write_core(Path(scratch, "generated"), options.curves)
        for name, target in chosen.items():
            command = [*target.emulator.split(), build(target, generated, Path(scratch))]
            wrong = failures(command, target.best, known)
            if target.backends[0] != target.backends[2]:
                wrong += failures([*command, "0"], target.portable, known)
                wrong += [] if prover_agrees_with(target) else ["the tests of the prover"]
            ran = ", ".join(dict.fromkeys(target.backends))
            print(
                f"{name} ({ran}): {len(known)} cases, {len(wrong)} failures",
                *wrong,
                sep="\n    ",
                flush=True,
            )
            passed &= not wrong
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
