# SPDX-License-Identifier: MPL-2.0
"""Builds the core with another compiler, and holds cross_driver.c's answers to known ones."""

import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from ecfast._base.sources import core_files, core_folders
from evidence.build import HERE
from gates.known_answers import SLOTS, Case
from this_cpu import serves

DRIVER = Path(__file__).with_name("cross_driver.c")


@dataclass(frozen=True)
class Target:
    compiler: str
    emulator: str
    backends: tuple[str, str, str]  # for prime curves, for binary ones, and when forced portable

    def best(self, curve: str) -> str:
        first = self.backends[curve.startswith("sect")]
        return "aarch64" if first == "aarch64-neon" and not serves(first, curve) else first

    def portable(self, _: str) -> str:
        return self.backends[2]


TARGETS = {
    "aarch64": Target(
        "aarch64-linux-gnu-gcc", "qemu-aarch64", ("aarch64", "aarch64-pmull", "portable64")
    ),
    "cortex-a53": Target(
        "aarch64-linux-gnu-gcc",
        "qemu-aarch64 -cpu cortex-a53",
        ("aarch64-neon", "aarch64-pmull", "portable64"),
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
    sources += [HERE / "call.c", *driver]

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


def check_answers(
    command: list[str | Path], backend_of: Callable[[str], str], known: list[Case]
) -> None:
    """Fail unless all are right, and unless a wrong one would have shown."""
    sound = next(case for case in known if case.outputs)
    planted = replace(sound, outputs={name: x[::-1] for name, x in sound.outputs.items()})
    assert failures(command, backend_of, known) == []
    assert failures(command, backend_of, [planted])
