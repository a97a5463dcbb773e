# SPDX-License-Identifier: MPL-2.0
"""Known-answer tests for any curve and any library. docs/vectors.md describes them."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ecfast._base.errors import Error, quoted
from ecfast._catalogue import CurveParams
from ecfast.kat._cases import Case, Suite
from ecfast.kat._checks import checked

if TYPE_CHECKING:
    from ecfast import Curve
    from ecfast.gen.curves.curve_file import Source

__all__ = ["Case", "Suite", "failures", "make", "read", "write"]


def make(curve: "Source | CurveParams", *, seed: int = 0) -> Suite:
    """Make the cases of a curve, given as to `ecfast.gen.load`, or by a name such as "Ed448".

    This needs SageMath, but no compiled core.
    """
    from ecfast.gen.curves import curve_file
    from ecfast.kat._make import make_suite

    return make_suite(curve if isinstance(curve, CurveParams) else curve_file.read_any(curve), seed)


def read(path: str | os.PathLike[str]) -> list[Suite]:
    """Read a CAVP file, RFC 6979's vectors or our JSON: one suite for each curve in it."""
    from ecfast.kat._read import read_suites

    return read_suites(path)


def write(suites: Iterable[Suite], format: str = "json") -> str:
    """Return the text of a file. `format` is "json", "tap", "evp" or "gtest"."""
    from ecfast.kat import _json, _write_evp, _write_gtest, _write_tap

    writers = {
        "json": _json.write,
        "tap": _write_tap.write,
        "evp": _write_evp.write,
        "gtest": _write_gtest.write,
    }
    if not isinstance(format, str) or format not in writers:
        raise Error(f"unknown format {quoted(format)}; use one of {', '.join(writers)}")
    return writers[format]([checked(suite) for suite in suites])


def failures(curve: "Curve | str", suite: Suite) -> list[Case]:
    """Run the cases on one of ecfast's curves, and list those that it gets wrong.

    The curves of `ecfast.xdh` and `ecfast.eddsa` are given by name.
    """
    from ecfast import _catalogue, _curve
    from ecfast.kat._answers import answer

    # Looked up first: in a case, an unknown name would count as a refusal.
    montgomery = _catalogue.find_montgomery(curve) if isinstance(curve, str) else None
    found, cases = montgomery or _curve.curve(curve), checked(suite).cases
    return [each for each in cases if not each.allows(answer(found, each.operation, each.inputs))]
