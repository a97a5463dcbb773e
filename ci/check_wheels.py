# SPDX-License-Identifier: MPL-2.0
"""Runs the wheel's CMakeLists.txt for other systems, and with hardening flags.

  hardened  readelf must find CET's marks on the extension
  macos     the tuned back ends must be assembled for both CPUs, and a library must link for each
  windows   the extension must link, and under Wine its binding must work from C and from Python

This needs x86-64 Linux, Clang and LLD 19, MinGW-w64 and Wine. For Windows it also needs a CPython
of this one's version, with cffi, as from
`micromamba create --platform win-64 -p FOLDER -c conda-forge python=3.11 cffi`.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from environments import ROOT
from verdicts import Verdicts
from wine import MINGW, binding_works, wine

from ecfast import gen
from ecfast._base.sources import core_folders
from platforms.test_hardening import marks
from platforms.triples import TRIPLES, ZIG, compile_library
from this_cpu import best_backend

TOOLS = Path(sys.executable).parent

ROUND_TRIP = """
import ecfast
for curve in ecfast.curves():
    key = ecfast.PrivateKey.generate(curve)
    key.public_key().verify(key.sign(b"m", hash="sha256"), b"m", hash="sha256")
    print(curve.name, curve.backend)
"""


def configure(folder: Path, settings: dict[str, str | Path], **variables: str) -> None:
    """`variables` are those of the environment, such as CFLAGS."""
    as_pip = {"CMAKE_BUILD_TYPE": "Release", "SKBUILD_STATE": "wheel"}
    settings = {"Python_EXECUTABLE": sys.executable, **as_pip, **settings}
    command = [TOOLS / "cmake", "-GNinja", f"-DCMAKE_MAKE_PROGRAM={TOOLS / 'ninja'}"]
    command += [f"-S{ROOT}", f"-B{folder}", *(f"-D{name}={x}" for name, x in settings.items())]
    subprocess.run(command, env=os.environ | variables, stdout=subprocess.DEVNULL, check=True)


def build(folder: Path, *targets: str) -> None:
    command = [TOOLS / "ninja", "--quiet", f"-j{os.cpu_count()}", *targets]
    subprocess.run(command, cwd=folder, check=True)


def core_objects(folder: Path) -> list[str]:
    """The targets that need no Python: all the object files but the binding's own."""
    listing = subprocess.check_output([TOOLS / "ninja", "-t", "targets", "all"], cwd=folder)
    names = (line.partition(":")[0] for line in listing.decode().splitlines())
    return [name for name in names if re.search(r"_native\.dir/.*/ecfast_.*\.o(bj)?$", name)]


def assembly_objects(folder: Path) -> list[str]:
    """Builds those of one curve."""
    objects = [name for name in core_objects(folder) if "secp256r1" in name and ".S." in name]
    build(folder, *objects)
    return objects


def llvm_folder() -> Path:
    return Path(subprocess.check_output(["llvm-config-19", "--bindir"], text=True).strip())


def check_hardened(verdicts: Verdicts, folder: Path) -> None:
    """The start files are left out, because some systems' own have no marks."""
    configure(folder, {}, CFLAGS="-fcf-protection=full", LDFLAGS="-nostartfiles")
    build(folder)
    (extension,) = folder.glob("_native*.so")
    verdicts.note("the extension keeps IBT and SHSTK", marks(extension) == {"IBT", "SHSTK"})


def check_macos(verdicts: Verdicts, folder: Path) -> None:
    headers = ZIG / "lib/libc/include/any-darwin-any"
    settings = {
        "CMAKE_SYSTEM_NAME": "Darwin",
        "CMAKE_OSX_ARCHITECTURES": "x86_64;arm64",
        "CMAKE_C_COMPILER": "clang-19",
        "CMAKE_C_COMPILER_TARGET": "arm64-apple-macos11",
        "CMAKE_INSTALL_NAME_TOOL": llvm_folder() / "llvm-install-name-tool",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    }
    llvm = llvm_folder()
    (tools := folder / "tools").mkdir(parents=True)
    (tools / "lipo").symlink_to(llvm / "llvm-lipo")
    configure(folder, settings, CFLAGS=f"-nostdlibinc -isystem{headers} -B{tools}")
    objects = assembly_objects(folder)
    for cpu, backend in (("x86_64", "x86_64_adx"), ("arm64", "aarch64")):
        command = [llvm / "llvm-nm", "--quiet", f"--arch={cpu}", *objects]
        symbols = subprocess.check_output(command, cwd=folder, text=True)
        tuned = f" T _ecfast_secp256r1_field_{backend}_lookup\n" in symbols
        verdicts.note(f"a universal build for macOS assembles {backend} for {cpu}", tuned)


def check_mach_o(verdicts: Verdicts, folder: Path) -> None:
    library = gen.write_library(folder, ["secp256r1", "sect163k1"], proofs=False)
    # Zig's list of the system's symbols names variants of arm64e that LLD 19 does not know.
    system = (ZIG / "lib/libc/darwin/libSystem.tbd").read_text()
    (folder / "libSystem.tbd").write_text(re.sub(r"arm64e\.\w+", "arm64e", system))
    for cpu in ("x86_64", "arm64"):
        objects = compile_library(library, TRIPLES[f"{cpu}-apple-macos11"], folder / cpu, ["-O1"])
        command = [llvm_folder() / "ld64.lld", "-dylib", "-fatal_warnings", "-arch", cpu]
        command += ["-platform_version", "macos", "11", "11", "-o", folder / f"{cpu}.dylib"]
        linked = subprocess.run([*command, folder / "libSystem.tbd", *objects])
        verdicts.note(f"a whole library links for {cpu} macOS", linked.returncode == 0)


def check_microsoft_abi(verdicts: Verdicts, folder: Path, python: Path, driver: str) -> None:
    """Only the assembly is built, because the C would need Microsoft's headers."""
    folder.mkdir()
    (folder / driver).symlink_to(llvm_folder() / "clang")
    settings = {
        **windows_settings(python),
        "CMAKE_C_COMPILER": folder / driver,
        "CMAKE_C_COMPILER_TARGET": "x86_64-pc-windows-msvc",
        "CMAKE_TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY",
    }
    configure(folder, settings, PATH=f"{llvm_folder()}:{os.environ['PATH']}")
    objects = assembly_objects(folder)
    symbols = subprocess.check_output([llvm_folder() / "llvm-nm", *objects], cwd=folder, text=True)
    tuned = " T ecfast_secp256r1_field_x86_64_adx_lookup\n" in symbols
    verdicts.note(f"{driver} assembles the tuned back end for Microsoft's ABI", tuned)


def windows_settings(python: Path) -> dict[str, str | Path]:
    return {
        "CMAKE_SYSTEM_NAME": "Windows",
        "Python_INCLUDE_DIR": python / "include",
        "Python_SABI_LIBRARY": python / "libs/python3.lib",
    }


def check_windows(verdicts: Verdicts, folder: Path, python: Path) -> None:
    configure(folder, {**windows_settings(python), "CMAKE_C_COMPILER": MINGW})
    build(folder)
    headers = [f"-I{path}" for path in (*core_folders(library=True), folder / "generated")]
    objects = [folder / name for name in core_objects(folder)]
    works = binding_works(folder, list(gen.BUILT_IN), *headers, *objects)
    verdicts.note("from C, the binding works on the tuned back ends", works)


def check_windows_python(verdicts: Verdicts, folder: Path, python: Path) -> None:
    """Takes the extension that check_windows left in `folder`."""
    package = folder / "site/ecfast"
    shutil.copytree(ROOT / "python/ecfast", package)
    for name in "_native", "_wiped":
        (extension,) = folder.glob(f"{name}*.pyd")
        shutil.copy(extension, package / f"{name}.pyd")
    command = [*wine(), python / "python.exe", "-c", ROUND_TRIP]
    # Under Wine, Python starts only if all three of its streams are pipes.
    output = subprocess.run(command, cwd=package.parent, input="", capture_output=True, text=True)
    print(output.stderr, end="", file=sys.stderr)
    expected = [f"{curve} {best_backend(curve)}" for curve in gen.BUILT_IN]
    claim = f"Windows' Python signs and verifies on {len(expected)} curves, on the same back ends"
    verdicts.note(claim, output.stdout.splitlines() == expected)


def main() -> int:
    parts = "hardened", "macos", "windows"
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser("ci/check wheels", description=__doc__, formatter_class=layout)
    parser.add_argument("--parts", nargs="+", default=parts, choices=parts)
    parser.add_argument("--windows-python", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if "windows" in options.parts and options.windows_python is None:
        parser.error("the part for Windows needs --windows-python")
    verdicts = Verdicts()
    with tempfile.TemporaryDirectory() as scratch:
        if "hardened" in options.parts:
            check_hardened(verdicts, Path(scratch, "hardened"))
        if "macos" in options.parts:
            check_macos(verdicts, Path(scratch, "macos"))
            check_mach_o(verdicts, Path(scratch, "library"))
        if "windows" in options.parts:
            python = options.windows_python.resolve()
            for driver in ("clang", "clang-cl"):
                check_microsoft_abi(verdicts, Path(scratch, driver), python, driver)
            check_windows(verdicts, Path(scratch, "windows"), python)
            check_windows_python(verdicts, Path(scratch, "windows"), python)
    return verdicts.status


if __name__ == "__main__":
    sys.exit(main())
