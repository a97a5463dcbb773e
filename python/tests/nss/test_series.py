# SPDX-License-Identifier: MPL-2.0
"""The real series, as a reviewer gets it. `ci/check export` builds each of its patches."""

import re
import shlex
from pathlib import Path

import pytest

from ecfast._base.sources import source_dir
from ecfast._hosts.export import export
from ecfast._toolbox.files import read_folder
from ecfast.cli import main
from ecfast.nss._host import NSS

PATCHES = sorted((source_dir("patches") / "nss").rglob("*.patch"))
HOME = "lib/freebl/ecl/ecfast/"
GENERATED = f"{HOME}generated/"
BUILD_LISTS = (f"{HOME}sources.gypi", f"{HOME}windows/")
TESTS = ("gtests/", "cmd/ecperf/")
TOGETHER = pytest.mark.xdist_group("series")


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """The text of each patch, by variant."""
    return {
        variant: [
            path.read_text()
            for path in export(NSS, "3.110", variant, tmp_path_factory.mktemp(variant))
        ]
        for variant in ("nist-only", "25519-only", "patched")
    }


def diffs(patch):
    """The diff of each file, by its path."""
    _, *parts = re.split(r"^diff --git a/(\S+) .*\n", patch, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@TOGETHER
def test_the_whole_series_begins_with_that_for_the_nist_curves(exports):
    assert exports["patched"][: len(exports["nist-only"])] == exports["nist-only"]


@TOGETHER
def test_each_patch_has_reasons_and_is_either_written_or_generated(exports):
    for patch in (*exports["patched"], *exports["25519-only"]):
        headers, reasons = patch.partition("\n---\n")[0].split("\n\n", 1)
        assert re.fullmatch(r"From: .*\nContent-Type: .*\nSubject: .+", headers)
        assert len(reasons.split()) > 15
        [is_generated] = {path.startswith((GENERATED, *BUILD_LISTS)) for path in diffs(patch)}
        assert ("ecfast gen " in reasons) == is_generated


@TOGETHER
@pytest.mark.parametrize("variant", ["nist-only", "25519-only"])
def test_the_command_in_a_generated_patch_gives_its_files(exports, variant):
    [patch] = (each for each in exports[variant] if "ecfast gen " in each)
    command = shlex.split(re.search(r"ecfast (gen (?:.*\\\n)*.*)", patch)[1].replace("\\\n", ""))
    assert main([*command, "--no-proofs"]) == 0
    made = read_folder(Path(command[-1], "generated"), GENERATED)
    added = {path: diff for path, diff in diffs(patch).items() if not path.startswith(BUILD_LISTS)}
    assert {path for path in made if not path.endswith(".json")} == set(added)
    for path, diff in added.items():
        assert (
            re.findall(r"^\+(?!\+\+ )(.*)", diff, re.MULTILINE) == made[path].decode().splitlines()
        )


@TOGETHER
def test_generated_code_is_built_from_the_patch_that_adds_it():
    """Or else the list of curves would name one that is not there to link."""
    for step in NSS.series(NSS.release("3.110").generation, "patched"):
        files = step.own_files()
        sources = {p for p in files if p.startswith(GENERATED) and p.endswith((".c", ".S"))}
        listed = re.findall(r"'(generated/.*?)'", files.get(BUILD_LISTS[0], b"").decode())
        assert {HOME + path for path in listed} == sources, step.patch.name


@TOGETHER
def test_the_nist_curves_bring_only_their_own_code_and_as_much_as_stated(exports, pytestconfig):
    found = [item for patch in exports["nist-only"] for item in diffs(patch).items()]
    unused = r"binary|frobenius|ladder|vector_|bucket|sm2|gost|edwards|glv|lattice|sect|added"
    unused += r"|25519|montgomery|extended|xdh|eddsa|sha512"
    assert [path for path, _ in found if re.search(unused, path)] == []
    written = "".join(diff for path, diff in found if not path.startswith((GENERATED, *TESTS)))
    count = len(re.findall(r"^\+(?!\+\+ )", written, re.MULTILINE))
    manual = (pytestconfig.rootpath / "docs/nss-review.md").read_text()
    assert f"has about {round(count, -2):,} lines" in manual


@TOGETHER
def test_curve25519_alone_brings_and_touches_no_other_curve(exports):
    found = dict(item for patch in exports["25519-only"] for item in diffs(patch).items())
    unused = r"secp|sect|binary|jacobian|ecdsa|ecfast_ec\.|added|core_unittest|freebl_unittest"
    assert [path for path in found if re.search(unused, path)] == []
    assert "lib/freebl/ecl/ecp_25519.c" in found
    assert "ECFAST_NSS_SERVES" not in found["lib/freebl/ec.c"]


@pytest.mark.parametrize("path", PATCHES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_each_hunk_anchors_on_code_in_a_way_that_every_tool_takes(path):
    for name, diff in diffs(path.read_text()).items():
        for hunk in re.split(r"^@@.*\n", diff, flags=re.MULTILINE)[1:]:
            assert not re.search(r"^[ -] *(/\*|\* |\*/|//)", hunk, re.MULTILINE), name
            # git and GNU patch take a hunk with less context after it than before for the last.
            kinds = "".join(line[0] for line in hunk.splitlines())
            before, after = (len(kinds) - len(k) for k in (kinds.lstrip(), kinds.rstrip()))
            assert after >= max(before, 1) or hunk.splitlines()[-1].startswith(" #endif"), name
