# SPDX-License-Identifier: MPL-2.0
"""The SageMath oracle, with the encodings that freebl uses."""

import itertools

from ecfast import _catalogue
from ecfast.kat._oracle import Oracle


class Reference(Oracle):
    def __init__(self, name):
        super().__init__(_catalogue.require(name))
        self.name = name
        self.width, self.field_width = ((m.bit_length() + 7) // 8 for m in (self.n, self.q - 1))

    def times_base(self, scalar):
        return self.multiply(scalar, self.generator)

    def number(self, value):
        return value.to_bytes(self.width, "big")

    def coordinates(self, point):
        return b"".join(value.to_bytes(self.field_width, "big") for value in point)

    def point(self, point):
        return b"\x04" + self.coordinates(point)

    def digest_of(self, value):
        """A digest that ECDSA reads as `value`."""
        return self.number(value << (-self.n.bit_length() % 8))

    def first_point_from(self, start):
        """A point with the least x >= start."""
        return next(point for x in itertools.count(start) for point in self.points_with_x(x))
