# SPDX-License-Identifier: MPL-2.0
"""Sums of many products of a scalar and a point."""

from collections.abc import Iterable

from ecfast._base.errors import Error
from ecfast._base.threads import map_in_threads
from ecfast._curve import Curve, Point, as_point
from ecfast._curve.scalar import Multiplier, as_integer

# The core sums this many terms at a time, so a longer call would be no faster.
_BATCH = 32768
# A term costs about the cube of the field's bytes. This is 1024 terms on P-256: well under a second
# on the slowest back end, and on the fastest still far more than starting a thread.
_MOST_WORK_UNINTERRUPTED = 1 << 25


def _terms(
    scalars: Iterable[Multiplier], points: Iterable[Point]
) -> tuple[Curve, list[tuple[Multiplier, Point]]]:
    scalars, points = list(scalars), list(points)
    if len(scalars) != len(points):
        raise Error(f"each point needs one scalar, not {len(scalars)} for {len(points)}")
    if not points:
        raise Error("an empty sum has no curve; give at least one point")
    curve = as_point(points[0])._curve
    for point in points:
        curve._check_owns(as_point(point))
    return curve, list(zip(scalars, points, strict=True))


def multiscalar(scalars: Iterable[Multiplier], points: Iterable[Point]) -> Point:
    """Return the sum of each scalar times its point, in constant time."""
    curve, terms = _terms(scalars, points)
    # Tables serve only the back end that made them.
    encoded = [
        (as_integer(curve, k), p._member, p._tables if p._curve is curve else None)
        for k, p in terms
    ]
    return Point._of_member(curve, curve._core.sum_of_products(encoded))


def multiscalar_vartime(scalars: Iterable[Multiplier], points: Iterable[Point]) -> Point:
    """Return the sum of each scalar times its point. The time taken reveals the scalars."""
    curve, terms = _terms(scalars, points)
    encoded_scalars, encoded_points = [], []
    for scalar, point in terms:
        encoded = curve._reduced_vartime(scalar)
        if not point.is_identity:
            encoded_scalars.append(encoded)
            encoded_points.append(point._affine())

    def sum_from(start: int) -> Point:
        ks, xys = (each[start : start + _BATCH] for each in (encoded_scalars, encoded_points))
        xy = curve._core.multiscalar_vartime(b"".join(ks), b"".join(xys), len(xys))
        return Point._of(curve, xy)

    count = len(encoded_points)
    if count <= min(_BATCH, _MOST_WORK_UNINTERRUPTED // curve._core.field_bytes**3):
        return sum_from(0)
    return sum(map_in_threads(sum_from, range(0, count, _BATCH), 1), curve.identity)
