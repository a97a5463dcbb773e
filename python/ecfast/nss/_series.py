# SPDX-License-Identifier: MPL-2.0
"""Puts together the series of patches for each variant. No tree is touched here.

A variant is a row of parts, and a part is a folder of `patches/nss/`. Each patch builds on those
before it, so the series of a variant begins with that of any variant whose row begins its own.

A patch edits only NSS's files. Its `Adds:` header names a kind of our own, from `_files.KINDS`,
which comes with it as the parts so far need it. `$curves` in a message stands for their curves.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ecfast._base.errors import Error, ToolError
from ecfast._base.sources import source_dir
from ecfast._hosts.host import Step
from ecfast.nss._curves import ADDED_CURVES, CURVE_25519, NIST_CURVES
from ecfast.nss._files import KINDS, Contents, Needs


@dataclass(frozen=True, kw_only=True)
class Part(Contents):
    """Patches that go together, and what they need beyond the parts before them."""

    folder: str


_NIST = Part(
    NIST_CURVES,
    ("ecfast_ecdsa.c", "ecfast_keys.c"),
    ("ecfast_ec.c",),
    ("ecfast_core_unittest.cc", "ecfast_freebl_unittest.cc", "ecfast_test.h", "ecfast_vectors.h"),
    folder="nist",
)
_25519 = Part(
    (CURVE_25519,),
    ("ecfast_xdh.c", "ecfast_eddsa.c", "ecfast_sha512.c"),
    ("ecfast_nss_25519.c",),
    ("ecfast_25519_unittest.cc",),
    folder="25519",
)
_FREEBL = Part(
    folder="freebl", glue=("ecfast_nss.c",), gtests=("ecfast_gtest.gypi", "ecfast_calls.h")
)
_USE_NIST = Part(folder="use-nist")
_USE_25519 = Part(folder="use-25519")
_GTESTS = Part(folder="gtests")
_ECPERF = Part(folder="ecperf")
_ADDED = Part(folder="added", curves=ADDED_CURVES, glue=("ecfast_nss_added.c",))

_NIST_ONLY = (_NIST, _FREEBL, _USE_NIST, _GTESTS, _ECPERF)

VARIANTS = {
    "stock": (_ECPERF,),
    "nist-only": _NIST_ONLY,
    "25519-only": (_25519, _FREEBL, _USE_25519, _GTESTS, _ECPERF),
    "nist-and-25519": (*_NIST_ONLY, _25519, _USE_25519),
    "patched": (*_NIST_ONLY, _25519, _USE_25519, _ADDED),
}

_VARIANT_OF_GROUPS = {
    frozenset({"nist"}): "nist-only",
    frozenset({"25519"}): "25519-only",
    frozenset({"nist", "25519"}): "nist-and-25519",
}

_ADDS = re.compile(r"^Adds: (.*)\n", re.MULTILINE)
_END_OF_MESSAGE = re.compile(r"^(?:---$|diff --git )", re.MULTILINE)
_CURVES_PER_LINE = 5


def variant_of(curves: Sequence[str] | None) -> str:
    """Name the variant that has just these groups of curves, or all of them for None."""
    if curves is None:
        return "patched"
    if isinstance(curves, str) or not all(isinstance(group, str) for group in curves):
        raise TypeError("curves must be a list of names, even of one")
    if (variant := _VARIANT_OF_GROUPS.get(frozenset(curves))) is None:
        raise Error(f"the curves must be nist, 25519 or both, not {','.join(curves)!a}")
    return variant


def series(generation: str, variant: str) -> list[Step]:
    """List the variant's patches in order."""
    steps, needs = [], Needs(generation=generation)
    kinds: dict[str, Needs] = {}
    for part in VARIANTS[variant]:
        needs = replace(
            needs,
            curves=needs.curves + part.curves,
            schemes=needs.schemes + part.schemes,
            glue=needs.glue + part.glue,
            gtests=needs.gtests + part.gtests,
        )
        for patch in _patches(part, generation):
            message = _END_OF_MESSAGE.split(patch.read_text(encoding="utf-8"))[0]
            for kind in _ADDS.findall(message):
                if kind not in KINDS:
                    raise ToolError(f"{patch} adds {kind!r}, which is no kind of file")
                kinds = {**kinds, kind: needs}
            message = _ADDS.sub("", message).replace("$curves", _wrapped(needs.curves))
            steps.append(Step(patch, message, partial(_own_files, kinds)))
    return steps


def _patches(part: Part, generation: str) -> list[Path]:
    folder = source_dir("patches") / "nss" / part.folder
    found = (*folder.glob("*.patch"), *folder.glob(f"{generation}/*.patch"))
    return sorted(found, key=lambda path: path.name)


def _own_files(kinds: Mapping[str, Needs]) -> dict[str, bytes]:
    return {
        path: text for kind, needs in kinds.items() for path, text in KINDS[kind](needs).items()
    }


def _wrapped(curves: tuple[str, ...]) -> str:
    """Return the names as the words of a shell command."""
    starts = range(0, len(curves), _CURVES_PER_LINE)
    return " \\\n        ".join(" ".join(curves[i : i + _CURVES_PER_LINE]) for i in starts)
