# SPDX-License-Identifier: MPL-2.0
"""An exported series goes into real NSS by patch, hg and git, and freebl builds by NSS's rules.

With `git am`, gyp builds NSS's libraries, certutil, ecperf and freebl_gtest after each patch. The
tree from `hg import` is built with Make at the end. Each way must give the tree that
`ecfast nss apply` gives, and `revert` the original. `curves` is nist, 25519, both with a comma, or
all.
"""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from ecfast._hosts.export import export
from ecfast._hosts.tree import Tree
from ecfast._toolbox.toolchain import Toolchain
from ecfast.nss._curves import CURVE_25519
from ecfast.nss._host import NSS
from ecfast.nss._series import VARIANTS, variant_of
from gates.nss_builds import JOBS, RELEASES, back_ends, groups_of, run, run_gyp, unpack, with_make
from nss.drivers import der_of_oid, freebl_driver
from nss.odd_inputs_25519 import OIDS
from this_cpu import best_backend

pytestmark = [
    pytest.mark.needs("git", "diff"),
    pytest.mark.over(
        release=RELEASES, curves=["all", "nist,25519"], sample=[("3.110", "nist,25519")]
    ),
]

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


def same(first: Path, second: Path) -> bool:
    ignored = [f"--exclude={name}" for name in (".ecfast", ".git", ".hg", "out", "__pycache__")]
    return subprocess.run(["diff", "-rq", *ignored, first / "nss", second / "nss"]).returncode == 0


def check_serves(folder: Path, curves: list[str]) -> None:
    weierstrass = tuple(curve for curve in curves if curve != CURVE_25519)
    call = ("backend", der_of_oid(OIDS["X25519"]))
    [x25519] = freebl_driver(folder, folder).ask(folder, [call])
    wanted = best_backend("Curve25519") if CURVE_25519 in curves else "stock"
    tuned = list(map(best_backend, weierstrass))
    assert (x25519.text, back_ends(folder, weierstrass)) == (wanted, tuned)


# Each with the place of its build, if it makes one.
ROUTES = {"patch": (with_patch, None), "git am": (with_git, "."), "hg import": (with_hg, "built")}


@pytest.fixture(scope="module")
def variant(curves):
    return variant_of(groups_of(curves))


@pytest.fixture(scope="module")
def trees(release, variant, tmp_path_factory):
    """The original, and what `apply` makes of it."""
    original, applied = (tmp_path_factory.mktemp(name) / "tree" for name in ("original", "applied"))
    unpack(release, original)
    Tree(NSS, shutil.copytree(original, applied)).apply(variant)
    assert not same(original, applied)
    return original, applied


@pytest.mark.parametrize("route", ROUTES)
def test_the_export_gives_the_tree_of_apply(release, variant, trees, route, tmp_path):
    (original, applied), (patch, built) = trees, ROUTES[route]
    patches = export(NSS, release if release in RELEASES else "3.110", variant, tmp_path / "series")
    folder = shutil.copytree(original, tmp_path / "tree")
    patch(folder, patches)
    assert same(folder, applied)
    if built:
        check_serves(folder / built, [curve for part in VARIANTS[variant] for curve in part.curves])


def test_revert_restores_the_tree(trees, tmp_path):
    original, applied = trees
    Tree(NSS, shutil.copytree(applied, tmp_path / "tree")).revert()
    assert same(tmp_path / "tree", original)
