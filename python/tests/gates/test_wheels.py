# SPDX-License-Identifier: MPL-2.0
"""The wheel's CMakeLists.txt works for other systems, and with hardening flags.

readelf must find CET's marks on a hardened extension. For macOS, the tuned back ends must be
assembled for both CPUs, and a library must link for each. For Windows, the extension must link, and
under Wine its binding must work from C and from conda-forge's Python.

It needs x86-64 Linux, Clang, LLVM and LLD 19, MinGW-w64 and Wine.
"""

import os
import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from ecfast import gen
from ecfast._base.sources import core_folders
from gates.nested import ROOT
from gates.wine import DRIVERS, MINGW, check_binding, link, wine
from outside_tools import installed
from platforms.test_hardening import marks
from platforms.triples import TRIPLES, ZIG, compile_library
from scope import long_except
from this_cpu import best_backend

TOOLS = Path(sys.executable).parent
needs_llvm = pytest.mark.needs("clang-19", "lld-19", "llvm-config-19")
needs_wine = pytest.mark.needs(MINGW, "wine64")

ROUND_TRIP = """
import ecfast
for curve in ecfast.curves():
    key = ecfast.load_private_key(ecfast.PrivateKey.generate(curve).to_pem())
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


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "build"


@pytest.fixture(scope="module")
def python():
    """For Windows, and of this one's version."""
    return installed("python {}.{}.*".format(*sys.version_info), platform="win-64")


@pytest.mark.long
def test_a_hardened_extension_keeps_its_marks(folder):
    """The start files are left out, because some systems' own have no marks."""
    configure(folder, {}, CFLAGS="-fcf-protection=full", LDFLAGS="-nostartfiles")
    build(folder)
    (extension,) = folder.glob("_native*.so")
    assert marks(extension) == {"IBT", "SHSTK"}


@needs_llvm
def test_a_universal_build_for_macos_assembles_both_back_ends(folder):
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
        assert f" T _ecfast_secp256r1_field_{backend}_lookup\n" in symbols


@needs_llvm
def test_a_whole_library_links_for_macos(folder):
    library = gen.write_library(folder, ["secp256r1", "sect163k1"], proofs=False)
    # Zig's list of the system's symbols names variants of arm64e that LLD 19 does not know.
    system = (ZIG / "lib/libc/darwin/libSystem.tbd").read_text()
    (folder / "libSystem.tbd").write_text(re.sub(r"arm64e\.\w+", "arm64e", system))
    for cpu in ("x86_64", "arm64"):
        objects = compile_library(library, TRIPLES[f"{cpu}-apple-macos11"], folder / cpu, ["-O1"])
        command = [llvm_folder() / "ld64.lld", "-dylib", "-fatal_warnings", "-arch", cpu]
        command += ["-platform_version", "macos", "11", "11", "-o", folder / f"{cpu}.dylib"]
        subprocess.run([*command, folder / "libSystem.tbd", *objects], check=True)


@needs_llvm
@pytest.mark.parametrize("driver", long_except(["clang", "clang-cl"], "clang-cl"))
def test_the_tuned_back_end_assembles_for_microsofts_abi(folder, python, driver):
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
    assert " T ecfast_secp256r1_field_x86_64_adx_lookup\n" in symbols


def windows_settings(python: Path) -> dict[str, str | Path]:
    return {
        "CMAKE_SYSTEM_NAME": "Windows",
        "Python_INCLUDE_DIR": python / "include",
        "Python_SABI_LIBRARY": python / "libs/python3.lib",
    }


@pytest.fixture(scope="module")
def for_windows(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("windows")
    configure(folder, {**windows_settings(python), "CMAKE_C_COMPILER": MINGW})
    build(folder)
    return folder


@needs_wine
def test_the_binding_works_from_c_on_windows(for_windows):
    headers = [f"-I{path}" for path in (*core_folders(library=True), for_windows / "generated")]
    objects = [for_windows / name for name in core_objects(for_windows)]
    check_binding(for_windows, list(gen.BUILT_IN), *headers, *objects)


@needs_wine
def test_windows_python_signs_and_verifies_on_the_same_back_ends(for_windows, python, folder):
    plain = [each for each in metadata.requires("ecfast") if "extra ==" not in each]
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary=:all:"]
    subprocess.run([*command, "--platform=win_amd64", f"--target={folder}", *plain], check=True)
    missing = folder / "cryptography/hazmat/bindings/bcryptprimitives.dll"
    link(missing, "-shared", DRIVERS / "bcryptprimitives.c")
    package = shutil.copytree(ROOT / "python/ecfast", folder / "ecfast")
    for name in "_native", "_wiped":
        (extension,) = for_windows.glob(f"{name}*.pyd")
        shutil.copy(extension, package / f"{name}.pyd")
    command = [*wine(), python / "python.exe", "-c", ROUND_TRIP]
    # Under Wine, Python starts only if all three of its streams are pipes.
    done = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [f"{name} {best_backend(name)}" for name in gen.BUILT_IN]
