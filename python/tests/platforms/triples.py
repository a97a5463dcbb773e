# SPDX-License-Identifier: MPL-2.0
"""Compiles a generated library for other systems, with the clang and the headers that Zig has."""

import subprocess
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

ZIG = Path(str(files("ziglang")))
CLANG = (ZIG / "zig", "clang")
WARNINGS = ("-Wall", "-Wshadow", "-Werror")

# Only these call the system. The others take no more from it than this header declares.
SYSTEM_FILES = ("ecfast_cpu.c", "ecfast_host.c")
STRING_H = """#include <stddef.h>
void *memcpy(void *, const void *, size_t);
void *memset(void *, int, size_t);
"""


@dataclass(frozen=True)
class Triple:
    name: str
    headers: tuple[str, ...]  # Zig's folders with the system's headers, or with their like
    system_flags: tuple[str, ...]  # what those headers need
    calls: frozenset[str]  # what the system is asked for CPU features and for randomness

    @property
    def cpu(self):
        return "x86_64" if self.name.startswith("x86_64") else "aarch64"


def _windows(cpu, *calls):
    """MinGW's headers stand in for Microsoft's, and need their own triple."""
    flags = (f"--target={cpu}-w64-windows-gnu",)
    return Triple(f"{cpu}-pc-windows-msvc", ("any-windows-any",), flags, frozenset(calls))


def _linux(name, cpu, *calls):
    """glibc's headers also stand in for Android's."""
    headers = f"{cpu}-linux-gnu", "generic-glibc", f"{cpu}-linux-any", "any-linux-any"
    flags = "-D__GLIBC_MINOR__=36", "-D_DEFAULT_SOURCE"
    return Triple(name, headers, flags, frozenset(calls))


def _macos(cpu, *calls):
    headers = "any-darwin-any", "any-macos-any"  # older releases of Zig have the second name
    return Triple(f"{cpu}-apple-macos11", headers, (), frozenset(calls))


TRIPLES = {
    triple.name: triple
    for triple in (
        _windows("x86_64", "rand_s"),
        _windows("aarch64", "rand_s", "IsProcessorFeaturePresent", "RegGetValueA"),
        _macos("x86_64", "arc4random_buf"),
        _macos("arm64", "arc4random_buf", "sysctlbyname"),
        _linux("aarch64-linux-android26", "aarch64", "arc4random_buf", "getauxval"),
        _linux("x86_64-linux-gnu", "x86", "getentropy"),
    )
}


def sources_of(library):
    return sorted([*library.glob("src/*.c"), *library.glob("generated/*.[cS]")])


def compile_library(library, triple, folder, flags=(), clang=CLANG):
    """Returns the object files. Those for Windows come from clang-cl."""
    folder.mkdir()
    (folder / "string.h").write_text(STRING_H)
    (folder / "mm_malloc.h").touch()  # which the intrinsics include, and which wants stdlib.h
    common = [f"--target={triple.name}", *flags, "-c", f"-I{library}/include", f"-I{library}/src"]
    intrinsics = [f"-Xclang=-isystem{ZIG / 'lib/include'}"] if clang == CLANG else []
    as_gcc = [*clang, "-std=c99", *WARNINGS, "-nostdlibinc", "-fno-stack-protector", *common]
    as_cl = [*clang, "--driver-mode=cl", "-W3", "-WX", "-GS-", "-Zl", *common]

    core = [path for path in sources_of(library) if path.name not in SYSTEM_FILES]
    command = [*(as_cl if "msvc" in triple.name else as_gcc), "-I.", *intrinsics, "--", *core]
    subprocess.run(command, cwd=folder, check=True)

    headers = [f"-isystem{ZIG / 'lib/libc/include' / name}" for name in triple.headers]
    command = [*as_gcc, *triple.system_flags, *intrinsics, *headers]
    subprocess.run([*command, *(library / "src" / n for n in SYSTEM_FILES)], cwd=folder, check=True)
    return sorted(folder.glob("*.o*"))
