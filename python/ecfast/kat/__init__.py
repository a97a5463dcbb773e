# SPDX-License-Identifier: MPL-2.0
"""Known-answer tests for any curve and any library. docs/vectors.md describes them."""

from typing import TYPE_CHECKING

from ecfast import _catalogue
from ecfast._catalogue import CurveParams
from ecfast.kat._cases import Case, Suite

if TYPE_CHECKING:
    from ecfast import Curve

__all__ = ["Case", "Suite", "failures", "make"]


def make(curve: str | CurveParams, *, seed: int = 0) -> Suite:
    """Make a curve's cases with SageMath. This needs the `sage` extra, but no compiled core."""
    from ecfast.kat._make import make_suite

    return make_suite(_catalogue.require(curve) if isinstance(curve, str) else curve, seed)


def failures(curve: "Curve", suite: Suite) -> list[Case]:
    """Run the cases on one of ecfast's curves, and list those that it gets wrong."""
    from ecfast.kat._answers import answer

    return [
        each for each in suite.cases if not each.allows(answer(curve, each.operation, each.inputs))
    ]
