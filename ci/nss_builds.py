# SPDX-License-Identifier: MPL-2.0
"""Builds freebl in a patched tree by NSS's own rules and flags, with no help from ecfast."""

import os
import shutil
import sys
from pathlib import Path

from ecfast import _catalogue
from ecfast._toolbox.steps import run_step
from ecfast._toolbox.toolchain import Toolchain
from ecfast.nss._nspr import build_nspr
from nss.drivers import der_of_curve, freebl_driver
from nss.tools import field_width

JOBS = f"-j{os.cpu_count() or 1}"

# New compilers warn of old releases' own files. `warnings` gives those of ours.
LENIENT = "-Wno-error"


def run(folder: Path, words: str, *more: str | Path, **variables: str) -> None:
    """Run a command in `folder`/nss. gyp, ninja and hg may be this environment's."""
    path = f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}"
    env = {**Toolchain.detect().environment(), "PATH": path, "HGUSER": "check", **variables}
    run_step(words, [*words.split(), *more], cwd=folder / "nss", log=folder / "log", env=env)


def with_make(folder: Path, compiler: str) -> None:
    dist = add_nspr(folder)
    settings = [f"NSPR_INCLUDE_DIR={dist}/include/nspr", f"NSPR_LIB_DIR={dist}/lib"]
    settings += ["BUILD_OPT=1", "OBJDIR_NAME=Release", *["USE_64=1"] * (sys.maxsize > 2**32)]
    settings += [f"CC={compiler}", f"XCFLAGS={LENIENT}"]
    run(folder, "make -C coreconf all", *settings)
    for part in ("util", "freebl", "softoken"):
        run(folder, f"make -C lib/{part} export", *settings)
    for part in ("util", "freebl"):
        run(folder, f"make {JOBS} -C lib/{part} libs", *settings)


def with_gyp(folder: Path, compiler: str) -> None:
    dist = add_nspr(folder)
    settings = [f"-Dpython={sys.executable}", f"-Dnss_dist_dir={dist.parent}"]
    settings += [f"-Dnss_dist_obj_dir={dist}", f"-Dnspr_lib_dir={dist}/lib"]
    settings += [f"-Dnspr_include_dir={dist}/include/nspr", "-Denable_sslkeylogfile=1"]
    settings += ["-Ddisable_fips=0", "-Ddisable_tests=1"]
    gyp = "gyp -f ninja -Gconfig=Release --depth=. --generator-output=. nss.gyp"
    run(folder, gyp, *settings, CC=compiler, CFLAGS=LENIENT)
    run(folder, f"ninja {JOBS} -C out/Release freeblpriv3 nssutil3")


def add_nspr(folder: Path) -> Path:
    return shutil.copytree(build_nspr(Toolchain.detect()), folder / "dist/Release")


def warnings(folder: Path) -> list[str]:
    """What the last step of a build said of our files, and of ec.c and ecdecode.c."""
    lines = (folder / "log").read_text().splitlines()
    ours = ("ecfast", "ec.c:", "ecdecode.c:")
    return [line for line in lines if "warning:" in line and any(name in line for name in ours)]


def back_ends(folder: Path, curves: tuple[str, ...], *switches: str) -> list[str]:
    """Return each curve's back end, or "wrong" if the key n - 1 gives no point with G's x."""
    driver, backends = freebl_driver(folder, folder), []
    for name in curves:
        curve, oid, width = _catalogue.require(name), der_of_curve(name), field_width(name)
        key = (curve.order - 1).to_bytes((curve.order.bit_length() + 7) // 8, "big")
        calls = [("backend", oid), ("new_key", oid, key)]
        backend, point = driver.ask(folder, calls, dict.fromkeys(switches, "1"))
        right = point.output[1 : 1 + width] == curve.gx.to_bytes(width, "big")
        backends.append(backend.text if right else "wrong")
    return backends
