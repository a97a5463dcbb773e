# SPDX-License-Identifier: MPL-2.0
"""Builds a library for Windows x86-64, by clang-cl and by MinGW's GCC, and tries it under Wine.

It must give SageMath's answers, keep the caller's registers, unwind from every instruction of its
assembly, leave no secret on the stack, and be nearly as fast as the same compiler's Linux
build. This needs x86-64 Linux with ADX, and Wine, MinGW-w64, Clang and Valgrind's headers.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from check_cross import failures
from known_answers import Case, cases
from verdicts import Verdicts
from wine import DRIVERS, MINGW, binding_works, link

from ecfast import gen
from evidence.build import BACKENDS, FUNCTIONS, HERE, curves_of
from evidence.test_stack import faults
from platforms.triples import TRIPLES, compile_library
from this_cpu import NO_LANES, best_backend

CURVES = ("secp256r1", "secp384r1", "secp521r1", "secp256k1", "MDCurve201601")
CURVES += ("sect283k1",)
LADDER = "sect163r2"  # always built: the driver of the stack check needs its method
SLOWEST = 1.1
ROUNDS = 40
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
    curves: list[str]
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


def check_answers(verdicts: Verdicts, build: Build, known: list[Case]) -> None:
    command = build.program("answers", DRIVERS.parent / "cross_driver.c", HERE / "call.c")
    for bits, backend_of in (
        (DETECTED, best_backend),
        (WITHOUT_VPCLMUL_OR_LANES, lambda x: best_backend(x, NO_LANES).replace("vpclmul", "clmul")),
        (0, lambda _: "portable64"),
    ):
        wrong = failures([*command, str(bits)], backend_of, known)
        ran = dict.fromkeys(backend_of(case.curve) for case in known)
        claim = f"{len(known)} known answers hold on {', '.join(ran)}"
        verdicts.note("\n".join([*wrong, claim]), not wrong)


def check_registers(verdicts: Verdicts, build: Build) -> None:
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
    wrong = [name for name in names if not found[name][0]]
    verdicts.note("\n".join([*wrong, f"{len(names)} routines keep the registers"]), not wrong)
    # The unwind data of the others is the compiler's.
    wrong = [name for name in assembled if not found[name][1]]
    steps = sum(rows[name][1] for name in assembled)
    claim = f"the {len(assembled)} in assembly unwind at each of {steps:,} instructions"
    verdicts.note("\n".join([*wrong, claim]), steps > 0 and not wrong)
    verdicts.note("the planted faults show", PLANTED.items() <= found.items())


def check_stack(verdicts: Verdicts, build: Build) -> None:
    sources = [*(HERE / f"{name}.c" for name in ("driver", "planted", "call")), DRIVERS / "probe.S"]
    command = build.program("stack", f"-I{DRIVERS}", "-idirafter/usr/include", *sources)
    for backend in runnable():
        curves = curves_of(backend, build.curves)
        left, deep = faults(command, backend, curves, FUNCTIONS)
        noticed = all(faults(command, backend, curves[:1], ["ecdsa_sign"], "deep"))
        wrong = [f"{case}: {size} bytes" for case, size in (*left.items(), *deep.items())]
        claim = f"{backend} leaves nothing on the stack, and a planted frame shows"
        verdicts.note("\n".join([*wrong, claim]), noticed and not wrong)


def check_speed(verdicts: Verdicts, build: Build, for_linux: list[Path]) -> None:
    sources = DRIVERS / "ticks.c", HERE / "call.c"
    native = build.folder / "ticks"
    subprocess.run(["gcc", "-O2", *build.headers, *sources, *for_linux, "-o", native], check=True)
    commands = build.program("ticks", *sources), [native]
    fewest: tuple[dict[str, int], dict[str, int]] = {}, {}
    for _ in range(ROUNDS):
        for command, best in zip(commands, fewest, strict=True):
            for line in subprocess.check_output(command, text=True).splitlines():
                cell, _, ticks = line.rpartition(" ")
                best[cell] = min(int(ticks), best.get(cell, int(ticks)))
    ratios = {cell: ticks / fewest[1][cell] for cell, ticks in fewest[0].items()}
    worst = max(ratios, key=ratios.__getitem__)
    claim = (
        f"it takes {min(ratios.values()):.3f} to {ratios[worst]:.3f} ({worst}) of Linux's time, "
        f"with a mean of {geometric_mean(ratios.values()):.3f}; at most {SLOWEST}"
    )
    verdicts.note(claim, ratios[worst] <= SLOWEST)


def main() -> int:
    parser = argparse.ArgumentParser("ci/check windows", description=__doc__)
    parser.add_argument("--curves", nargs="+", default=list(CURVES), choices=gen.BUILT_IN)
    parser.add_argument("--compilers", nargs="+", default=["clang-19", "gcc"], metavar="CC")
    options = parser.parse_args()
    curves = list(dict.fromkeys([*options.curves, LADDER]))
    known = [case for name in curves for case in cases(name)]
    verdicts = Verdicts()
    with tempfile.TemporaryDirectory() as scratch:
        library = gen.write_library(Path(scratch, "library"), curves, proofs=False)
        headers = [f"-I{library / 'include'}", f"-I{library / 'src'}"]
        for compiler in options.compilers:
            print(f"By {compiler}:", flush=True)
            folder = Path(scratch, compiler)
            objects = objects_of(library, compiler, "windows", folder)
            build = Build(folder, curves, headers, objects)
            check_answers(verdicts, build, known)
            works = binding_works(folder, build.curves, *headers, *objects)
            verdicts.note("the binding's calls work, with the system's randomness", works)
            check_registers(verdicts, build)
            check_stack(verdicts, build)
            check_speed(verdicts, build, objects_of(library, compiler, "linux", folder / "linux"))
    return verdicts.status


if __name__ == "__main__":
    sys.exit(main())
