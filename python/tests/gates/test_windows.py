# SPDX-License-Identifier: MPL-2.0
"""A library for Windows x86-64, by clang-cl and by MinGW's GCC, works under Wine.

It must give SageMath's answers, keep the caller's registers, unwind from every instruction of its
assembly, and leave no secret on the stack. At its worst place of the stack, it must be nearly as
fast as the same compiler's Linux build. It needs x86-64 Linux with ADX, Wine, MinGW-w64 and
Clang 19.
"""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import limits
from bench.helpers import MEASURE
from ecfast import gen
from ecfast.bench._curves import select_curves
from ecfast.bench._suites import row, stack
from ecfast.bench._timer import ADAPTERS, compile_program
from evidence.build import BACKENDS, DRIVER_SOURCES, FUNCTIONS, HERE, curves_of
from evidence.test_stack import faults
from gates.cross import DRIVER, check_answers
from gates.harness import require
from gates.known_answers import cases
from gates.speed import judge
from gates.wine import DRIVERS, MINGW, check_binding, link
from platforms.triples import TRIPLES, compile_library
from scope import EVERYTHING
from this_cpu import NO_LANES, best_backend

pytestmark = [
    pytest.mark.needs(MINGW, "x86_64-w64-mingw32-nm", "wine64"),
    pytest.mark.over(compiler=["clang-19", "gcc"]),
]

# The driver of the stack check needs the method of sect163r2.
CURVES = ["secp256r1", "secp384r1", "sect283k1", "sect163r2"]
CURVES += ["secp521r1", "secp256k1", "MDCurve201601"] * EVERYTHING
MONTGOMERY = "Curve25519"
DETECTED = 2**32 - 1
WITHOUT_VPCLMUL_OR_LANES = DETECTED & ~(32 | 128 | 256)

# Whether each keeps the registers, and whether it unwinds.
PLANTED = {
    "planted_general": (False, False),
    "planted_vector": (False, False),
    "planted_unwinding": (True, False),
}


@dataclass(frozen=True)
class Build:
    folder: Path
    library: Path
    headers: list[str]  # as flags
    objects: list[Path]

    def program(self, name: str, *inputs: str | Path) -> list[str | Path]:
        return link(self.folder / f"{name}.exe", *self.headers, *inputs, *self.objects)


def objects_of(library: Path, compiler: str, system: str, folder: Path) -> list[Path]:
    """Clang builds for Microsoft's ABI, as in Firefox. GCC goes through the library's Makefile."""
    if compiler != "gcc":
        name = {"windows": "x86_64-pc-windows-msvc", "linux": "x86_64-linux-gnu"}[system]
        return compile_library(library, TRIPLES[name], folder, ["-O2"], (compiler,))
    cc = {"windows": MINGW, "linux": "gcc"}[system]
    command = ["make", "-s", f"-j{os.cpu_count()}", f"CC={cc}", "CFLAGS=-O2 -Wall -Werror"]
    subprocess.run([*command, "libecfast.a"], cwd=library, check=True)
    (library / "libecfast.a").unlink()
    return sorted((library / "build").rename(folder).rglob("*.o"))


def runnable() -> list[str]:
    return [name for name, backend in BACKENDS.items() if backend.word_bits == 64]


@pytest.fixture(scope="module")
def build(compiler, tmp_path_factory):
    require(compiler)
    folder = tmp_path_factory.mktemp("windows")
    library = gen.write_library(folder / "library", [*CURVES, MONTGOMERY], proofs=False)
    headers = [f"-I{library / 'include'}", f"-I{library / 'src'}"]
    return Build(folder, library, headers, objects_of(library, compiler, "windows", folder / "o"))


@pytest.fixture(scope="module")
def known():
    return [case for name in CURVES for case in cases(name)]


def test_known_answers_hold_on_each_back_end(build, known):
    command = build.program("answers", DRIVER, HERE / "call.c")
    for bits, backend_of in (
        (DETECTED, best_backend),
        (WITHOUT_VPCLMUL_OR_LANES, lambda x: best_backend(x, NO_LANES).replace("vpclmul", "clmul")),
        (0, lambda _: "portable64"),
    ):
        check_answers([*command, str(bits)], backend_of, known)


def test_the_bindings_calls_work_with_the_systems_randomness(build):
    check_binding(build.folder, CURVES, *build.headers, *build.objects)


def test_routines_keep_the_registers_and_unwind(build, note):
    tuned = "|".join(BACKENDS[name].identifier for name in runnable() if BACKENDS[name].tuned)
    listing = subprocess.check_output(["x86_64-w64-mingw32-nm", *build.objects], text=True)
    names = re.findall(rf" T (ecfast_\w+_(?:{tuned})_\w+)", listing)
    entries = " ".join(f"X({name})" for name in (*names, *PLANTED))
    (build.folder / "routines.h").write_text(f"#define ROUTINES(X) {entries}\n")
    sources = DRIVERS / "registers.c", DRIVERS / "probe.S"
    output = subprocess.check_output(build.program("registers", f"-iquote{build.folder}", *sources))

    rows = {name: [*map(int, rest)] for name, *rest in map(str.split, output.decode().splitlines())}
    found = {name: (bool(kept), not lost) for name, (kept, steps, lost) in rows.items()}
    assembled = [name for name in names if re.search("_x86_64_(adx|avx2|ifma)_", name)]
    assert [name for name in names if not found[name][0]] == []
    # The unwind data of the others is the compiler's.
    assert [name for name in assembled if not found[name][1]] == []
    steps = sum(rows[name][1] for name in assembled)
    assert steps > 0
    assert PLANTED.items() <= found.items()
    note(
        f"{len(names)} routines; the {len(assembled)} in assembly unwind at {steps:,} instructions"
    )


def test_nothing_is_left_on_the_stack_and_a_planted_frame_shows(build):
    sources = [*DRIVER_SOURCES, HERE / "planted.c", HERE / "call.c", DRIVERS / "probe.S"]
    command = build.program("stack", f"-I{DRIVERS}", "-idirafter/usr/include", *sources)
    for backend in runnable():
        curves = curves_of(backend, [*CURVES, MONTGOMERY])
        assert faults(command, backend, curves, FUNCTIONS) == ({}, {}), backend
        assert all(faults(command, backend, curves[:1], ["ecdsa_sign"], "deep")), backend


@pytest.mark.quiet
def test_the_worst_place_of_the_stack_is_nearly_as_fast_as_linux(build, compiler, tmp_path, note):
    """A program on Windows always gets the same place, and one on Linux any."""
    for_linux = objects_of(build.library, compiler, "linux", tmp_path / "o")
    programs = {
        "windows": build.program(
            "places", f"-I{MEASURE}", ADAPTERS / "stack.c", *MEASURE.glob("*.c")
        ),
        "linux": [compile_program(tmp_path / "places", ["stack.c"], [*build.headers, *for_linux])],
    }
    curves = select_curves([*CURVES, MONTGOMERY])
    found = stack.sweep(programs, curves, stack.SUITE.iterations, stack.SUITE.rounds)
    rows = [
        row(
            ours["curve"],
            f"{ours['operation']} by {compiler}",
            {f"Windows' {place} place": ours["times"][place], "Linux": linux["times"][beside]},
            unit=ours["unit"],
            remark=ours["remark"] if place == "worst" else None,
        )
        for place, beside in (("best", "best"), ("worst", "median"))
        for ours, linux in zip(found["windows"], found["linux"], strict=True)
    ]
    judge(note, rows, "Linux", limits.WINDOWS_OVER_LINUX)
