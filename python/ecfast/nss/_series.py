# SPDX-License-Identifier: MPL-2.0
"""Works out every file that our series adds to NSS or changes in it. No tree is touched here."""

import logging
import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import patch_ng

from ecfast._errors import ToolError
from ecfast._sources import source_dir
from ecfast._toolbox.cache import write_whole
from ecfast.nss._curves import CURVES, NIST_CURVES, glue_header
from ecfast.nss._overlay import Files, read_files
from ecfast.nss._releases import Release

Originals = Callable[[str], bytes | None]
"""Gives NSS's own version of a file by its path, or None if it has none."""

Variant = Literal["stock", "nist-only", "patched"]

_ECPERF_PATCH = "0001-ecperf.patch"
_ADDED_CURVES_PATCH = "0005-added-curves.patch"
_CORE = "lib/freebl/ecl/ecfast/"

logging.getLogger("patch_ng").disabled = True


def series_files(release: Release, originals: Originals, variant: Variant) -> Files:
    """Return the patched files and our own."""
    return {**_patched(patch_files(release, variant), originals), **own_files(variant)}


def patch_files(release: Release, variant: Variant) -> list[Path]:
    """List the patches in order. A stock tree gets ecperf alone."""
    folder = source_dir("patches") / release.name
    patches = [folder / _ECPERF_PATCH] if variant == "stock" else sorted(folder.glob("*.patch"))
    if variant == "nist-only":
        patches.remove(folder / _ADDED_CURVES_PATCH)
    return patches


def own_files(variant: Variant) -> dict[str, bytes]:
    """Return the files that the series adds, by their paths in NSS."""
    files = read_files(source_dir("cmd_ecperf"), "cmd/ecperf/")
    if variant != "stock":
        files.update(_core(NIST_CURVES if variant == "nist-only" else CURVES))
        files.update(read_files(source_dir("gtests") / "freebl_gtest", "gtests/freebl_gtest/"))
    return files


def _patched(patches: Sequence[Path], originals: Originals) -> dict[str, bytes | None]:
    files: dict[str, bytes | None] = {}
    for patch in patches:
        parsed = patch_ng.fromfile(patch)
        if not parsed or not parsed.items:
            raise ToolError(f"{patch} is not a valid patch")
        for change in parsed.items:
            named = change.source if change.target.endswith(b"dev/null") else change.target
            path = os.fsdecode(named).removeprefix("a/").removeprefix("b/")
            with tempfile.TemporaryDirectory() as scratch:
                copy = Path(scratch, path)
                before = files[path] if path in files else originals(path)
                if before is not None:
                    write_whole(copy, before)
                single = patch_ng.PatchSet()
                single.items = [change]
                applied = single.apply(root=scratch)
                files[path] = copy.read_bytes() if copy.exists() else None
            if not applied or files[path] == before:
                raise ToolError(f"{patch} does not apply to {path}")
    return files


def _core(curves: Sequence[str]) -> dict[str, bytes]:
    """Return the core, its glue, the generated code, and the list of sources that gyp reads."""
    from ecfast import gen  # a stock build has no use for the generator

    files = read_files(source_dir("freebl_ecl"))
    if curves == NIST_CURVES:
        files.pop("nss/ecfast_nss_added.c", None)  # Make builds every source that it finds
    with tempfile.TemporaryDirectory() as scratch:
        gen.write_core(Path(scratch), curves)
        files.update(read_files(Path(scratch), "generated/"))
    files["generated/ecfast_nss_curves.h"] = glue_header(curves).encode()
    lines = ["# SPDX-License-Identifier: MPL-2.0", "# Written by ecfast.", "{", "  'sources': ["]
    lines += [
        f"    {path!r},"
        for path in files
        if path.startswith(("src/", "generated/")) and path.endswith((".c", ".S"))
    ]
    files["sources.gypi"] = "\n".join([*lines, "  ],", "}", ""]).encode()
    return {_CORE + path: content for path, content in files.items()}
