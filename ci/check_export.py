# SPDX-License-Identifier: MPL-2.0
"""Puts an exported series into real NSS with hg and with git, and builds freebl by NSS's rules.

The tree from `hg import` is built with Make, and the one from `git am` with gyp. `ecfast nss apply`
must give the same tree, and `revert` the original. It needs hg and git.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ecfast import _catalogue, nss
from ecfast._toolbox.steps import run_step
from ecfast._toolbox.toolchain import Toolchain
from ecfast.nss._export import export
from ecfast.nss._nspr import build_nspr
from ecfast.nss._releases import find_release
from ecfast.nss._tree import Tree
from nss.drivers import Driver, der_of_curve
from nss.tools import field_width

RELEASE = find_release("3.110")
JOBS = f"-j{os.cpu_count() or 1}"


def run(folder: Path, words: str, *more: str | Path) -> None:
    """Run a command in `folder`/nss. gyp, ninja and hg may be this environment's."""
    path = f"{os.environ['PATH']}{os.pathsep}{Path(sys.executable).parent}"
    env = {**Toolchain.detect().environment(), "PATH": path, "HGUSER": "check"}
    run_step(words, [*words.split(), *more], cwd=folder / "nss", log=folder / "log", env=env)


def with_hg(folder: Path, patches: list[Path]) -> None:
    run(folder, "hg init")
    run(folder, "hg commit --addremove --message NSS")
    run(folder, "hg import", *patches)


def with_git(folder: Path, patches: list[Path]) -> None:
    git = "git -c user.name=check -c user.email=check@ecfast.invalid -c gc.auto=0"
    run(folder, f"{git} init")
    run(folder, f"{git} add --force .")
    run(folder, f"{git} commit --quiet --message NSS")
    run(folder, f"{git} am", *patches)


def with_make(folder: Path) -> None:
    dist = folder / "dist" / "Release"
    settings = [f"NSPR_INCLUDE_DIR={dist}/include/nspr", f"NSPR_LIB_DIR={dist}/lib"]
    settings += ["BUILD_OPT=1", "OBJDIR_NAME=Release", *["USE_64=1"] * (sys.maxsize > 2**32)]
    run(folder, "make -C coreconf all", *settings)
    for part in ("util", "freebl", "softoken"):
        run(folder, f"make -C lib/{part} export", *settings)
    for part in ("util", "freebl"):
        run(folder, f"make {JOBS} -C lib/{part} libs", *settings)


def with_gyp(folder: Path) -> None:
    dist = folder / "dist"
    settings = [f"-Dpython={sys.executable}", f"-Dnss_dist_dir={dist}"]
    settings += [f"-Dnss_dist_obj_dir={dist}/Release", f"-Dnspr_lib_dir={dist}/Release/lib"]
    settings += [f"-Dnspr_include_dir={dist}/Release/include/nspr", "-Denable_sslkeylogfile=1"]
    run(folder, "gyp -f ninja -Gconfig=Release --depth=. --generator-output=. nss.gyp", *settings)
    run(folder, f"ninja {JOBS} -C out/Release freeblpriv3 nssutil3")


def serves_our_curves(folder: Path, curves: tuple[str, ...]) -> bool:
    """Whether our code is what runs, and the key n - 1 gives a point with the generator's x."""
    driver = Driver("freebl_driver", "-lnssutil3 -lnspr4 -ldl", folder, folder)
    for name in curves:
        curve, oid, width = _catalogue.require(name), der_of_curve(name), field_width(name)
        key = (curve.order - 1).to_bytes((curve.order.bit_length() + 7) // 8, "big")
        backend, point = driver.ask(folder, [("backend", oid), ("new_key", oid, key)])
        if backend.text == "stock" or point.output[1 : 1 + width] != curve.gx.to_bytes(
            width, "big"
        ):
            return False
    return True


def same(first: Path, second: Path) -> bool:
    ignored = [f"--exclude={name}" for name in (".ecfast", ".git", ".hg")]
    return subprocess.run(["diff", "-rq", *ignored, first / "nss", second / "nss"]).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser("ci/check export", description=__doc__)
    parser.add_argument("--nist-only", action="store_true", help="leave out the added curves")
    nist_only = parser.parse_args().nist_only
    verdicts = []

    def note(claim: str, holds: bool) -> None:
        print(f"{claim}: {'yes' if holds else 'NO'}", flush=True)
        verdicts.append(holds)

    routes: dict[str, tuple[Callable[[Path, list[Path]], None], Callable[[Path], None]]]
    routes = {"hg import, Make": (with_hg, with_make), "git am, gyp": (with_git, with_gyp)}
    with tempfile.TemporaryDirectory() as scratch:
        original, applied = Path(scratch, "original"), Path(scratch, "applied")
        RELEASE.nss.unpack(original)
        shutil.copytree(original, applied)
        variant = "nist-only" if nist_only else "patched"
        Tree(applied).apply(variant)
        patches = export(RELEASE.name, Path(scratch, "series"), variant)

        for label, (patch, build) in routes.items():
            folder = shutil.copytree(original, Path(scratch, build.__name__))
            patch(folder, patches)
            note(f"{label}: the tree is that of apply", same(folder, applied))
            shutil.copytree(build_nspr(Toolchain.detect()), folder / "dist/Release")
            build(folder)
            curves = nss.NIST_CURVES if nist_only else nss.CURVES
            note(f"{label}: freebl serves our curves", serves_our_curves(folder, curves))

        Tree(applied).revert()
        note("revert restores the tree", same(applied, original))
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
