# SPDX-License-Identifier: MPL-2.0
"""Under qemu, the AArch64 code hides its secrets.

Different secrets must give the same addresses of instructions and of data, on each back end. A
function that takes a scalar must work on it only while DIT is set, and leave DIT as it found it.
It must leave nothing on the stack. It needs qemu-user with plugins, and gcc-aarch64-linux-gnu.
"""

import itertools
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from ecfast import gen
from ecfast._base.sources import core_files, core_folders
from evidence.build import CONSTANT_TIME, DRIVER_SOURCES, HERE, WIPING, functions_of
from evidence.test_stack import faults
from evidence.test_traces import GLV, SMALLEST
from gates.cross import TARGETS, build
from scope import CURVES, EVERYTHING
from this_cpu import CPU_BITS, serves

pytestmark = pytest.mark.needs("aarch64-linux-gnu-gcc", "aarch64-linux-gnu-nm", "qemu-aarch64")

COLLINEAR = "secp160r1"  # the smallest curve that NEON takes with a ladder
CHECKED = list(dict.fromkeys([*(CURVES if EVERYTHING else SMALLEST), COLLINEAR]))
FOR_PRIMES = "aarch64", "aarch64-neon"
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
        self.folder = folder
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
        """With DIT, how many sequences of instructions the secrets give, and of data addresses."""
        plugin = f"{self._plugin},from={self._symbols['start']},to={self._symbols['end']}"
        traces = [self.run(subject, i, "-plugin", plugin, dit=True).split() for i in range(SAMPLES)]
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


def tuned(curves: list[str]) -> list[tuple[str, str]]:
    """Each curve, with each of the tuned back ends that serve it."""
    pairs = itertools.product(curves, (*FOR_PRIMES, "aarch64-pmull"))
    return [(curve, backend) for curve, backend in pairs if serves(backend, curve)]


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    curves = list(dict.fromkeys([GLV, K1, MONTGOMERY, *CHECKED]))
    return Emulator(tmp_path_factory.mktemp("aarch64"), curves)


@pytest.fixture(scope="module")
def stack_driver(emulator):
    folder = emulator.folder
    objects = [path for path in folder.glob("*.o") if path.name != "one_call.c.o"]
    headers = [f"-I{path}" for path in (*core_folders(), folder / "generated")]
    command = [TARGETS["aarch64"].compiler, "-O2", "-static", *headers, "-idirafter/usr/include"]
    subprocess.run([*command, *DRIVER_SOURCES, *objects, "-o", folder / "stack"], check=True)
    return ["qemu-aarch64", *WITHOUT_DIT, folder / "stack"]


TRACED = {
    **{(curve, backend): functions_of(curve, CONSTANT_TIME) for curve, backend in tuned(CHECKED)},
    **{(curve, "portable64"): ["ecdh", "ecdsa_sign"] for curve in CHECKED},
    **{(MONTGOMERY, backend): ON_MONTGOMERY for backend in (*FOR_PRIMES, "portable64")},
}
TRACED = dict.fromkeys(tuned([K1]), ONLY_ON_K1) | TRACED


@pytest.mark.parametrize(("curve", "backend"), TRACED)
def test_each_function_has_one_trace(emulator, curve, backend):
    subjects = [Subject(curve, backend, function) for function in TRACED[curve, backend]]
    assert subjects
    assert [each for each in subjects if emulator.distinct_traces(each) != (1, 1)] == []


def test_a_planted_branch_and_address_show(emulator):
    assert emulator.distinct_traces(Subject(GLV, "aarch64", "ecdh", "branch"))[0] > 1
    assert emulator.distinct_traces(Subject(GLV, "aarch64", "ecdh", "address")) == (1, SAMPLES)


def runs(emulator, function, samples=2, *, dit=True):
    curve = MONTGOMERY if function in ON_MONTGOMERY else K1 if function in ONLY_ON_K1 else GLV
    subject = Subject(curve, "aarch64", function)
    return [emulator.blocks(subject, sample, dit=dit) for sample in range(samples)]


def settings(run):
    return [dit for dit, _ in itertools.groupby(block.dit for block in run)]


@pytest.mark.parametrize("function", SET_DIT)
def test_dit_is_set_once_for_all_the_work_on_secrets(emulator, function):
    """gost_vko calls ecfast_mul, which so finds DIT set and must leave it so."""
    first, second = runs(emulator, function)
    assert settings(first) == [False, True, False]
    assert exposures(first, second) == 0


@pytest.mark.parametrize(
    ("curve", "function"),
    [(COLLINEAR, "ecdh"), (COLLINEAR, "ecdsa_sign"), (GLV, "ecdh"), (MONTGOMERY, "xdh")],
)
def test_neons_multipliers_run_with_dit(emulator, curve, function):
    first, second = (emulator.blocks(Subject(curve, "aarch64-neon", function), i) for i in (0, 1))
    assert settings(first) == [False, True, False]
    assert exposures(first, second) == 0


def test_the_other_functions_leave_dit_off(emulator):
    others = [name for name in CONSTANT_TIME if name not in SET_DIT and "precompute" not in name]
    for function in (*others, "mul_double_vartime"):
        assert settings(*runs(emulator, function, samples=1)) == [False], function


def test_work_without_dit_shows(emulator):
    assert exposures(*runs(emulator, "mul_base", dit=False)) > 0


@pytest.mark.parametrize(("curve", "backend"), tuned([*CHECKED, MONTGOMERY]))
def test_nothing_is_left_on_the_stack(stack_driver, curve, backend):
    assert faults(stack_driver, backend, [curve], WIPING) == ({}, {})


def test_a_planted_frame_shows(stack_driver):
    assert all(faults(stack_driver, "aarch64", [GLV], ["ecdsa_sign"], "deep"))


# Each core's MIDR, whether its system has I8MM, and whether its multiplier is narrow.
CORES = {
    "Cortex-A53": (0x410FD034, False, True),
    "Cortex-A55": (0x412FD050, False, True),
    "Cortex-A76": (0x414FD0B0, False, True),
    "Neoverse N1": (0x414FD0C1, False, True),
    "Kryo 4xx Gold": (0x51DF804E, False, True),
    "an unknown one": (0x000F0510, False, True),
    "Cortex-A78": (0x411FD411, False, False),
    "Cortex-X1": (0x411FD440, False, False),
    "Cortex-A510, beside wide ones": (0x410FD461, True, False),
    "Neoverse V2": (0x410FD4F0, True, False),
    "Apple M1": (0x611F0231, False, False),
    "Oryon": (0x511F0011, False, False),
}


@pytest.mark.parametrize("system", ["linux", "windows"])
def test_each_core_is_known_by_its_multiplier(system, tmp_path):
    """For Windows, a header stands in for the system and answers from the emulated CPU."""
    gen.write_core(tmp_path, ["secp112r1"])
    command = [TARGETS["aarch64"].compiler, "-static"]
    command += [f"-I{path}" for path in (*core_folders(), tmp_path)]
    command += ["-U__linux__", "-U__ELF__", "-D_WIN64", f"-I{SOURCES}"] * (system == "windows")
    command += [SOURCES / "detect.c", core_files()["ecfast_cpu.c"], "-o", tmp_path / "detect"]
    subprocess.run(command, check=True)
    for name, (midr, has_i8mm, is_narrow) in CORES.items():
        cpu = f"{'max' if has_i8mm else 'neoverse-n1'},midr={midr:#x}"
        found = subprocess.check_output(["qemu-aarch64", "-cpu", cpu, tmp_path / "detect"])
        assert bool(int(found) & CPU_BITS["ECFAST_CPU_NARROW"]) == is_narrow, name
