# SPDX-License-Identifier: MPL-2.0
"""Puts an exported series into real NSS with hg and with git, and builds freebl by NSS's rules.

With `git am`, gyp builds NSS's libraries, certutil, ecperf and freebl_gtest after each patch. The
tree from `hg import` is built with Make at the end. `ecfast nss apply` and GNU patch must give the
same tree, and `revert` the original. It needs hg and git.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nss_builds import JOBS, Origin, back_ends, run, run_gyp, unpack, with_make
from verdicts import Verdicts, release_parser

from ecfast._hosts.export import export
from ecfast._hosts.tree import Tree
from ecfast._toolbox.toolchain import Toolchain
from ecfast.nss._curves import CURVE_25519
from ecfast.nss._host import NSS
from ecfast.nss._series import VARIANTS, variant_of
from nss.drivers import der_of_oid, freebl_driver
from nss.odd_inputs_25519 import OIDS
from this_cpu import best_backend

TARGETS = "freeblpriv3 softokn3 certutil ecperf freebl_gtest"


def with_patch(folder: Path, patches: list[Path]) -> None:
    for patch in patches:
        run(folder, "patch --strip=1 --fuzz=0 --no-backup-if-mismatch --input", patch)


def with_hg(folder: Path, patches: list[Path]) -> None:
    run(folder, "hg init")
    run(folder, "hg commit --addremove --message NSS")
    run(folder, "hg import --config patch.fuzz=0", *patches)
    with_make(shutil.copytree(folder / "nss", folder / "built/nss").parent, Toolchain.detect().cc)


def with_git(folder: Path, patches: list[Path]) -> None:
    git = "git -c user.name=check -c user.email=check@ecfast.invalid -c gc.auto=0"
    run(folder, f"{git} init")
    run(folder, f"{git} add --force .")
    run(folder, f"{git} commit --quiet --message NSS")
    for patch in patches:
        run(folder, f"{git} am", patch)
        if patch == patches[0] or re.search(rb"^diff .*\.gypi?$", patch.read_bytes(), re.MULTILINE):
            run_gyp(folder, Toolchain.detect().cc, "-O0")
        run(folder, f"ninja {JOBS} -C out/Release {TARGETS}")
        print(f"{patch.name} builds", flush=True)


def same(first: Path, second: Path) -> bool:
    ignored = [f"--exclude={name}" for name in (".ecfast", ".git", ".hg", "out", "__pycache__")]
    return subprocess.run(["diff", "-rq", *ignored, first / "nss", second / "nss"]).returncode == 0


def serves_all(folder: Path, curves: list[str]) -> bool:
    weierstrass = tuple(curve for curve in curves if curve != CURVE_25519)
    call = ("backend", der_of_oid(OIDS["X25519"]))
    [x25519] = freebl_driver(folder, folder).ask(folder, [call])
    wanted = best_backend("Curve25519") if CURVE_25519 in curves else "stock"
    tuned = list(map(best_backend, weierstrass))
    return x25519.text == wanted and back_ends(folder, weierstrass) == tuned


# Each with the place of its build, if it makes one.
ROUTES = {"patch": (with_patch, None), "git am": (with_git, "."), "hg import": (with_hg, "built")}


def check(verdicts: Verdicts, release: Origin, variant: str, scratch: Path) -> None:
    original, applied = scratch / "original", scratch / "applied"
    unpack(release, original)
    shutil.copytree(original, applied)
    curves = [curve for part in VARIANTS[variant] for curve in part.curves]
    Tree(NSS, applied).apply(variant)
    patches = export(
        NSS, release if isinstance(release, str) else "3.110", variant, scratch / "series"
    )

    for label, (patch, built) in ROUTES.items():
        folder = shutil.copytree(original, scratch / patch.__name__)
        patch(folder, patches)
        verdicts.note(f"{release}, {label}: the tree is that of apply", same(folder, applied))
        if built:
            serves = serves_all(folder / built, curves)
            verdicts.note(f"{release}, {label}: freebl serves our curves", serves)

    Tree(NSS, applied).revert()
    verdicts.note(f"{release}: revert restores the tree", same(applied, original))


def main() -> int:
    parser = release_parser("export", __doc__)
    parser.add_argument("--nist-only", action="store_true", help="take only the NIST curves")
    parser.add_argument("--curves", type=lambda text: text.split(","), help="nist, 25519 or both")
    options = parser.parse_args()
    variant = variant_of(options.curves, nist_only=options.nist_only)
    verdicts = Verdicts()
    for release in options.releases:
        with tempfile.TemporaryDirectory() as scratch:
            check(verdicts, release, variant, Path(scratch))
    return verdicts.status


if __name__ == "__main__":
    sys.exit(main())
