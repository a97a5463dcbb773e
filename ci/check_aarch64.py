# SPDX-License-Identifier: MPL-2.0
"""Checks under qemu-user that the AArch64 code hides its secrets.

Different secrets must give the same addresses of instructions and of data, on each back end. A
function that takes a scalar must work on it only while DIT is set, and leave DIT as it found it.
It must leave nothing on the stack.
"""

import argparse
import itertools
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from check_cross import TARGETS, build
from verdicts import Verdicts

from ecfast import _catalogue, gen
from ecfast._base.sources import core_folders
from evidence.build import CONSTANT_TIME, HERE, WIPING, functions_of
from evidence.test_stack import faults
from evidence.test_traces import GLV, SMALLEST

SOURCES = Path(__file__).parent / "aarch64"
SAMPLES = 4
DIT = 1 << 24
WITH_DIT = "-cpu", "max,sve=off", "-E", "REPORT_DIT=1"
WITHOUT_DIT = "-cpu", "cortex-a72"

# scalar_check is told nothing about the CPU, so it cannot set DIT.
SET_DIT = [*(name for name in WIPING if name != "scalar_check"), "rfc6979_nonce"]

MONTGOMERY = "Curve25519"
ON_MONTGOMERY = functions_of(MONTGOMERY, CONSTANT_TIME)
K1 = "secp256k1"
ONLY_ON_K1 = [name for name in functions_of(K1, CONSTANT_TIME) if not functions_of(GLV, [name])]


@dataclass(frozen=True)
class Subject:
    """The first arguments of one_call.c."""

    curve: str
    backend: str
    function: str
    fault: str = "none"


@dataclass(frozen=True)
class Block:
    """The state before a straight run of instructions."""

    address: int
    registers: list[bytes]
    dit: bool


class Emulator:
    def __init__(self, folder: Path, curves: list[str]) -> None:
        generated = gen.write_core(folder / "generated", curves)
        driver = [SOURCES / "one_call.c", HERE / "planted.c"]
        target = TARGETS["aarch64"]
        target = replace(target, compiler=f"{target.compiler} -Wl,--wrap=getauxval")
        self._program = build(target, generated, folder, driver)
        listing = subprocess.check_output(["aarch64-linux-gnu-nm", self._program], text=True)
        found = re.findall(r"^(\w+) [tT] (?:mark|ecfast)_(\w+)", listing, re.M)
        self._symbols = {name: int(address, 16) for address, name in found}
        self._plugin = folder / "trace.so"
        command = ["cc", "-O2", "-shared", "-fPIC", SOURCES / "trace_plugin.c", "-o", self._plugin]
        subprocess.run(command, check=True)

    def run(self, subject: Subject, sample: int, *options: str, dit: bool = False) -> bytes:
        """Returns what is written to stderr."""
        command = ["qemu-aarch64", *(WITH_DIT if dit else WITHOUT_DIT), *options, self._program]
        command += [*vars(subject).values(), str(sample)]
        return subprocess.run(command, stderr=subprocess.PIPE, check=True).stderr

    def distinct_traces(self, subject: Subject) -> tuple[int, int]:
        """How many sequences of instructions the secrets give, and how many of data addresses."""
        plugin = f"{self._plugin},from={self._symbols['start']},to={self._symbols['end']}"
        traces = [self.run(subject, i, "-plugin", plugin).split() for i in range(SAMPLES)]
        return len({(n, code) for n, code, _ in traces}), len({data for _, _, data in traces})

    def blocks(self, subject: Subject, sample: int, *, dit: bool = True) -> list[Block]:
        """From the function's entry until it has returned. The driver copies secrets too."""
        path = self._program.with_name("log")
        self.run(subject, sample, "-d", "cpu,nochain", "-D", str(path), dit=dit)
        log = path.read_bytes()
        start = 0
        for name in ("start", subject.function):
            start = log.index(b"PC=%016x" % self._symbols[name], start)
        link = log.index(b"X30=", start) + len(b"X30=")
        end = log.index(b"PC=" + log[link : link + 16], start)
        blocks = []
        for record in log[start : log.index(b"PC=", end + 1)].split(b"PC=")[1:]:
            address, *registers, flags = record.split(maxsplit=34)[:34]
            is_set = bool(int(flags.removeprefix(b"PSTATE="), 16) & DIT)
            blocks.append(Block(int(address, 16), registers, is_set))
        return blocks


def exposures(first: list[Block], second: list[Block]) -> int:
    """How often, with DIT off, a register takes a new value that depends on the secrets.

    Control flow may differ only while DIT is set. Restoring the caller's registers does not count.
    """
    steps = [[s for s in itertools.pairwise(run) if not s[0].dit] for run in (first, second)]
    count = 0
    for (before, after), (other_before, other_after) in zip(*steps, strict=True):
        assert before.address == other_before.address
        count += sum(
            value != other_after.registers[i]
            and value not in (before.registers[i], first[0].registers[i])
            for i, value in enumerate(after.registers)
        )
    return count


def tuned_backend(curve: str) -> str:
    return "aarch64-pmull" if _catalogue.require(curve).family == "binary" else "aarch64"


def check_traces(verdicts: Verdicts, emulator: Emulator, curves: list[str]) -> None:
    plan = [(curve, tuned_backend(curve), functions_of(curve, CONSTANT_TIME)) for curve in curves]
    plan += [(curve, "portable64", ["ecdh", "ecdsa_sign"]) for curve in curves]
    plan += [(MONTGOMERY, backend, ON_MONTGOMERY) for backend in ("aarch64", "portable64")]
    plan += [(K1, "aarch64", ONLY_ON_K1)]
    for curve, backend, functions in plan:
        subjects = (Subject(curve, backend, function) for function in functions)
        wrong = [str(each) for each in subjects if emulator.distinct_traces(each) != (1, 1)]
        claim = f"{curve} on {backend}: one trace for each of {len(functions)} functions"
        verdicts.note("\n".join([*wrong, claim]), not wrong)
    branch, address = (
        emulator.distinct_traces(Subject(GLV, "aarch64", "ecdh", fault))
        for fault in ("branch", "address")
    )
    verdicts.note("a planted branch and address show", branch[0] > 1 and address == (1, SAMPLES))


def check_dit(verdicts: Verdicts, emulator: Emulator) -> None:
    def runs(function: str, samples: int = 2, *, dit: bool = True) -> list[list[Block]]:
        curve = MONTGOMERY if function in ON_MONTGOMERY else K1 if function in ONLY_ON_K1 else GLV
        subject = Subject(curve, "aarch64", function)
        return [emulator.blocks(subject, sample, dit=dit) for sample in range(samples)]

    def settings(run: list[Block]) -> list[bool]:
        return [dit for dit, _ in itertools.groupby(block.dit for block in run)]

    # gost_vko calls ecfast_mul, which so finds DIT set and must leave it so.
    for function in SET_DIT:
        first, second = runs(function)
        holds = settings(first) == [False, True, False] and exposures(first, second) == 0
        verdicts.note(f"{function} sets DIT once, for all its work on secrets", holds)
    others = [name for name in CONSTANT_TIME if name not in SET_DIT and "precompute" not in name]
    others += ["mul_double_vartime"]
    holds = all(settings(*runs(function, samples=1)) == [False] for function in others)
    verdicts.note(f"{len(others)} other functions leave it off", holds)
    verdicts.note("work without it shows", exposures(*runs("mul_base", dit=False)) > 0)


def check_stack(verdicts: Verdicts, folder: Path, curves: list[str]) -> None:
    objects = [path for path in folder.glob("*.o") if path.name != "one_call.c.o"]
    headers = [f"-I{path}" for path in (*core_folders(), folder / "generated")]
    command = [TARGETS["aarch64"].compiler, "-O2", "-static", *headers, "-idirafter/usr/include"]
    subprocess.run([*command, HERE / "driver.c", *objects, "-o", folder / "stack"], check=True)
    driver = ["qemu-aarch64", *WITHOUT_DIT, folder / "stack"]
    for curve in curves:
        backend = tuned_backend(curve)
        found = faults(driver, backend, [curve], WIPING)
        verdicts.note(f"{curve} on {backend} leaves nothing on the stack", not any(found))
    found = faults(driver, tuned_backend(GLV), [GLV], ["ecdsa_sign"], "deep")
    verdicts.note("a planted frame shows", all(found))


def main() -> int:
    parser = argparse.ArgumentParser("ci/check aarch64", description=__doc__)
    parser.add_argument("--curves", nargs="+", default=SMALLEST, choices=gen.BUILT_IN)
    curves = list(parser.parse_args().curves)
    verdicts = Verdicts()
    with tempfile.TemporaryDirectory() as scratch:
        emulator = Emulator(Path(scratch), list(dict.fromkeys([GLV, K1, MONTGOMERY, *curves])))
        check_traces(verdicts, emulator, curves)
        check_dit(verdicts, emulator)
        check_stack(verdicts, Path(scratch), curves)
    return verdicts.status


if __name__ == "__main__":
    sys.exit(main())
