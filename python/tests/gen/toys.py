# SPDX-License-Identifier: MPL-2.0
"""Curves small enough to try every input, and their groups worked out by repeated addition."""

from dataclasses import dataclass
from functools import cached_property

from ecfast._catalogue import CurveParams
from ecfast.gen.curve import Curve, Tuning
from ecfast.gen.prove.group import Group


@dataclass(frozen=True)
class Toy:
    name: str
    p: int
    a: int
    b: int
    tuning: Tuning

    @cached_property
    def points(self):
        """Every solution of the curve equation."""
        roots = {}
        for y in range(self.p):
            roots.setdefault(y * y % self.p, []).append(y)
        squares = ((x, (x**3 + self.a * x + self.b) % self.p) for x in range(self.p))
        return [(x, y) for x, square in squares for y in roots.get(square, ())]

    @property
    def order(self):
        return len(self.points) + 1

    @cached_property
    def params(self):
        a, generator = self.a % self.p, self.points[0]
        return CurveParams(self.name, (), None, self.p, None, a, self.b, *generator, self.order, 1)

    @cached_property
    def curve(self):
        return Curve.of(self.params, self.tuning)

    @cached_property
    def multiples(self):
        """k * G at index k, with None for the identity."""
        group, multiples = Group(self.params), [None]
        while len(multiples) < self.order:
            multiples.append(group.add(multiples[-1], self.points[0]))
        assert sorted(multiples[1:]) == self.points
        return multiples

    def multiple(self, k):
        return self.multiples[k % self.order]


# Small enough for every pair of inputs. One order is a bit longer than its p; the other is below
# its p, so that x may exceed it, and that p is 1 mod 32, so that square roots take many passes.
TINY = [
    Toy("long_order", 61, -3, 3, Tuning(2, 3, 1, 3)),
    Toy("short_order", 97, 7, 27, Tuning(3, 2, 2, 4)),
]

# On each of these, some scalar makes the accumulator the identity before the last addition.
GLV = [
    Toy("glv_window2", 4969, 0, 17, Tuning(2, 4, 3, 5)),
    Toy("glv_window3", 3697, 0, 20, Tuning(3, 5, 1, 2)),
    Toy("glv_window4", 11047, 0, 3, Tuning(4, 6, 2, 7)),
    Toy("glv_window5", 23059, 0, 3, Tuning(5, 6, 1, 9)),
]

# Orders just above and just below a power of two, at the windows and passes that ship.
TOYS = [
    *TINY,
    *GLV,
    Toy("above_power", 4073, -3, 1, Tuning(5, 6, 1, 8)),
    Toy("below_power", 8191, 3, 5, Tuning(5, 6, 3, 9)),
]
