# SPDX-License-Identifier: MPL-2.0
"""Intel's Cryptography Primitives and its multi-buffer library, from Intel's own wheels."""

import platform
import sys
import zipfile
from pathlib import Path

from ecfast._toolbox import files
from ecfast._toolbox.cache import cache_dir, made_once
from ecfast._toolbox.steps import run_step
from ecfast.bench._timer import log_file

VERSION = "2026.2.0"
RUNS_HERE = (sys.platform, platform.machine()) == ("linux", "x86_64")

_SHA256 = {
    f"ipp-crypto=={VERSION}": "3a5c87403b085c09329ee40ceac07fb2a51d448bf19fd1ef2b289bc583276189",
    f"ipp-crypto-include=={VERSION}": (
        "356e825406c834e31d6490c659494760707064b7bf0fe957fc100e72f0497c51"
    ),
    "intel-cmplr-lib-rt==2026.2.1": (
        "f0d2610fafcbbb5b4fe0d7883cdfb040dac1d4fd04af92ba5e083cea0b364c40"
    ),
}


def installed() -> Path:
    """Return a folder with `include` and `lib`, fetching the wheels unless the cache has them."""
    return made_once(cache_dir("peers") / f"intel-{VERSION}", _fill)


def compiler_arguments() -> list[str]:
    """Return those that bring in the library for one operation at a time."""
    headers, libraries = installed() / "include", installed() / "lib"
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lippcp"]
    return [f'-DINTEL_VERSION="{VERSION}"', f"-I{headers}", *linking]


def _fill(folder: Path) -> None:
    with files.scratch_folder(folder / "wheels") as work:
        pins = "".join(f"{name} --hash=sha256:{digest}\n" for name, digest in _SHA256.items())
        files.write(work / "pins.txt", pins.encode())
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        log = log_file("intel-fetching")
        run_step("Fetching Intel's library", [*command, "-r", "pins.txt"], cwd=work, log=log)
        for wheel in work.glob("*.whl"):
            with zipfile.ZipFile(wheel) as archive:
                for member in archive.infolist():
                    member.filename = member.filename.partition(".data/data/")[2]
                    if member.filename.startswith(("include/", "lib/")):
                        archive.extract(member, folder)
