# SPDX-License-Identifier: MPL-2.0
"""The prover's own point arithmetic, so that a fault in the generator's is not repeated."""

from ..._catalogue import CurveParams
from .failure import NotProved

Point = tuple[int, int] | None


class Group:
    def __init__(self, params: CurveParams) -> None:
        if params.p is None:
            raise NotProved("the curve is not over a prime field")
        self.p, self.a = params.p, params.a

    def add(self, first: Point, second: Point) -> Point:
        if first is None or second is None:
            return first or second
        (x, y), (x2, y2), p = first, second, self.p
        if x == x2 and (y + y2) % p == 0:
            return None
        # One slope for chords and tangents alike, unless the two y are opposite.
        if (y + y2) % p:
            slope = (x * x + x * x2 + x2 * x2 + self.a) * pow(y + y2, -1, p) % p
        else:
            slope = (y - y2) * pow(x - x2, -1, p) % p
        x3 = (slope * slope - x - x2) % p
        return x3, (slope * (x2 - x3) - y2) % p

    def multiply(self, scalar: int, point: Point) -> Point:
        total = None
        for bit in f"{scalar:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    def odd_multiples(self, point: Point, window: int) -> list[Point]:
        twice, multiples = self.add(point, point), [point]
        for _ in range(2 ** (window - 1) - 1):
            multiples.append(self.add(twice, multiples[-1]))
        return multiples
