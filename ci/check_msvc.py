# SPDX-License-Identifier: MPL-2.0
"""Checks that the portable C of the NSS curves needs nothing that Microsoft's compiler lacks.

Clang stands in for it, without the macros that announce GNU extensions and 128-bit integers. It
compiles the core for Windows as strict C99, and builds it for this machine to run known answers.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from check_cross import Target, build, failures
from known_answers import cases
from verdicts import Verdicts

from ecfast import gen, nss
from ecfast._base.sources import core_folders

PLAIN = ("-U__GNUC__", "-U__clang__", "-U__SIZEOF_INT128__")
STRICT = ("-std=c99", "-pedantic", "-Wall", "-Wshadow", "-Wvla", "-Werror", "-ffreestanding")

# All that the core takes from a C library.
STRING_H = """#include <stddef.h>
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
"""


def compiles_for_windows(compiler: str, cpu: str, generated: Path, scratch: Path) -> bool:
    (scratch / "string.h").write_text(STRING_H)
    folders = (*core_folders(), generated)
    command = [compiler, f"--target={cpu}-pc-windows-msvc", *PLAIN, *STRICT, "-S", "-emit-llvm"]
    command += ["-Wno-empty-translation-unit", "-Wno-language-extension-token"]
    command += [f"-I{folder}" for folder in (*folders, scratch)]
    command += [path for folder in folders for path in folder.glob("*.c")]
    if subprocess.run(command, cwd=scratch).returncode != 0:
        return False
    return not any(re.search(r"\bi128\b| asm ", body(path)) for path in scratch.glob("*.ll"))


def body(module: Path) -> str:
    """LLVM's text, without the line that describes the target's types."""
    return re.sub(r"target datalayout.*", "", module.read_text())


def main() -> int:
    parser = argparse.ArgumentParser("ci/check msvc", description=__doc__)
    parser.add_argument("--clang", default="clang-19")
    clang = parser.parse_args().clang
    verdicts = Verdicts()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        generated = gen.write_core(scratch / "generated", nss.CURVES)
        for cpu in ("x86_64", "i686", "aarch64"):
            compiles = compiles_for_windows(clang, cpu, scratch / "generated", scratch)
            verdicts.note(f"{cpu} Windows: compiles, with no assembly or 128-bit type", compiles)
        driver = build(
            Target(" ".join([clang, *PLAIN]), "", ("portable32",) * 3), generated, scratch
        )
        known = [case for curve in nss.CURVES for case in cases(curve)]
        wrong = failures([driver], lambda _: "portable32", known)
        verdicts.note("\n".join([*wrong, f"{len(known)} known answers hold"]), not wrong)
    return verdicts.status


if __name__ == "__main__":
    sys.exit(main())
