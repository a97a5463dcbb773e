# SPDX-License-Identifier: MPL-2.0
"""y^2 = x^3 + a*x + b over GF(p)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count

from .._errors import Error
from .curve import Curve, Members, Point
from .endomorphism import Endomorphism, derive
from .field import Field
from .formulas import prime_routines
from .routine import Routine


@dataclass(frozen=True)
class PrimeCurve(Curve):
    def __post_init__(self) -> None:
        super().__post_init__()
        if self.params.cofactor != 1:
            raise Error(f"{self.name}: a curve over a prime field must be of prime order")

    @property
    def p(self) -> int:
        assert self.params.p is not None
        return self.params.p

    @property
    def method(self) -> str:
        return "windows"

    def field(self, word_bits: int) -> Field:
        return Field.for_coordinates(self.p, word_bits)

    def add(self, first: Point, second: Point) -> Point:
        (x1, y1), (x2, y2), a = first, second, self.params.a
        rise, run = (3 * x1 * x1 + a, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def routines(self, *, fused: bool) -> tuple[Routine, ...]:
        routines = prime_routines(self.p, self.params.a)
        return routines if fused else tuple(each.unfused() for each in routines)

    @cached_property
    def endomorphism(self) -> Endomorphism | None:
        if not (self.tuning.endomorphism and self.params.a == 0 and self.p % 3 == 1):
            return None
        found = derive(self.p, self.order, self.generator, self.multiple)
        return found if found.suits(self.order, self.tuning.window) else None

    def members(self, word_bits: int) -> Members:
        field, p, glv = self.field(word_bits), self.p, self.endomorphism
        two_adicity = (p - 1 & 1 - p).bit_length() - 1
        non_square = next(x for x in count(2) if pow(x, p >> 1, p) != 1)
        bits = glv.lattice.half_bits if glv else self.order.bit_length()
        members: Members = {
            **field.members("field"),
            "digits": -(-bits // self.tuning.window),
            "two_adicity": two_adicity,
            "root_of_unity": field.encode(pow(non_square, p >> two_adicity, p)),
        }
        if glv:
            members["beta"] = field.encode(glv.beta)
            members |= glv.lattice.members("endomorphism", self.scalars(word_bits))
        return members
