# SPDX-License-Identifier: MPL-2.0
"""Builds freebl in a patched tree by NSS's own rules and flags, with no help from ecfast."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from ecfast import _catalogue, nss
from ecfast._hosts.tree import Tree
from ecfast._toolbox.steps import run_step
from ecfast._toolbox.toolchain import Toolchain
from ecfast.nss._host import NSS
from ecfast.nss._nspr import build_nspr
from ecfast.nss._releases import RELEASES as _RELEASES
from nss.drivers import der_of_curve, freebl_driver
from nss.tools import field_width

JOBS = f"-j{os.cpu_count() or 1}"

# New compilers warn of old releases' own files. `warnings` gives those of ours.
LENIENT = "-Wno-error"


RELEASES = [release.name for release in _RELEASES]
"""In the place of a release, a gate also takes the folder of a source tree, which it only reads."""

_STARTED_IN = Path.cwd()


def groups_of(curves: str) -> list[str] | None:
    """A gate's `curves` is nist, 25519, both with a comma, or all."""
    return None if curves == "all" else curves.split(",")


def unpack(release: str, folder: Path) -> None:
    """Put NSS's own source in `folder`/nss."""
    if release in RELEASES:
        NSS.release(release).source.unpack(folder)
    else:
        source = Tree(NSS, _STARTED_IN / release).root
        shutil.copytree(source, folder / "nss", ignore=lambda *_: (".git", ".hg"))
        Tree(NSS, folder).revert()


def cached_build(release: str, **options: Any) -> Path:
    """What `ecfast nss build` makes of it."""
    if release in RELEASES:
        return nss.build(release, **options)
    return nss.build(tree=_STARTED_IN / release, **options)


def run(folder: Path, words: str, *more: str | Path, **variables: str) -> None:
    """Run a command in `folder`/nss. gyp, ninja and hg may be this environment's."""
    path = f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}"
    env = {**Toolchain.detect().environment(), "PATH": path, "HGUSER": "check", **variables}
    run_step(words, [*words.split(), *more], cwd=folder / "nss", log=folder / "log", env=env)


def with_make(folder: Path, compiler: str, flags: str = "", *, ecfast: bool = True) -> None:
    dist = add_nspr(folder)
    settings = [f"NSPR_INCLUDE_DIR={dist}/include/nspr", f"NSPR_LIB_DIR={dist}/lib"]
    settings += ["BUILD_OPT=1", "OBJDIR_NAME=Release", *["USE_64=1"] * (sys.maxsize > 2**32)]
    settings += [
        f"CC={compiler}",
        f"XCFLAGS={LENIENT} {flags}",
        *["NSS_DISABLE_ECFAST=1"] * (not ecfast),
    ]
    run(folder, "make -C coreconf all", *settings)
    for part in ("util", "freebl", "softoken"):
        run(folder, f"make -C lib/{part} export", *settings)
    for part in ("util", "freebl"):
        run(folder, f"make {JOBS} -C lib/{part} libs", *settings)


def with_gyp(folder: Path, compiler: str, flags: str = "", *, ecfast: bool = True) -> None:
    settings = ["-Ddisable_fips=0", "-Ddisable_tests=1", *["-Ddisable_ecfast=1"] * (not ecfast)]
    run_gyp(folder, compiler, flags, *settings)
    run(folder, f"ninja {JOBS} -C out/Release freeblpriv3 nssutil3")


def run_gyp(folder: Path, compiler: str, flags: str, *more: str) -> None:
    dist = add_nspr(folder)
    settings = [f"-Dpython={sys.executable}", f"-Dnss_dist_dir={dist.parent}"]
    settings += [f"-Dnss_dist_obj_dir={dist}", f"-Dnspr_lib_dir={dist}/lib"]
    settings += [f"-Dnspr_include_dir={dist}/include/nspr", "-Denable_sslkeylogfile=1", *more]
    gyp = "gyp -f ninja -Gconfig=Release --depth=. --generator-output=. nss.gyp"
    flags = f"{LENIENT} {flags}"
    run(folder, gyp, *settings, CC=compiler, CFLAGS=flags, CXXFLAGS=flags)


def add_nspr(folder: Path) -> Path:
    dist = folder / "dist/Release"
    return dist if dist.exists() else shutil.copytree(build_nspr(Toolchain.detect()), dist)


def check_marks(folder: Path, marks: set[str]) -> None:
    """Each of our objects must have these hardening notes. One without would clear them all."""
    objects = list(folder.glob("nss/**/lib/freebl/**/*ecfast_*.o"))
    assert any("_field_aarch64" in path.name for path in objects)
    for path in objects:
        notes = subprocess.check_output(["readelf", "--notes", path], text=True)
        assert marks <= set(notes.replace(",", " ").split()), path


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
