# SPDX-License-Identifier: MPL-2.0
"""A curve as the generator sees it: its parameters, its tuning, and what follows from them."""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

from .._catalogue import CurveParams
from .._errors import Error
from .endomorphism import Endomorphism, Point, derive
from .field import Field
from .text import identifier

_MAX_WINDOW = 5  # ECFAST_MAX_WINDOW, which sizes the core's table on the stack


@dataclass(frozen=True)
class Tuning:
    """A window of w bits means a table of the 2^(w-1) odd multiples below 2^w."""

    window: int  # for a variable point
    base_window: int  # for the generator
    base_passes: int  # digits that share one of the generator's tables: more is smaller and slower
    verify_base_window: int  # for the generator, in variable time
    endomorphism: bool = True  # whether to use one, if the curve has it

    @classmethod
    def of(cls, name: str) -> "Tuning":
        settings = json.loads(Path(__file__).with_name("tuning.json").read_text())
        return cls(**settings["default"] | settings.get(name, {}))


def divstep_count(bits: int) -> int:
    """Enough half-delta divsteps to invert modulo any odd number of this many bits.

    This is Theorem 1 of Bernstein et al., "Accelerating and verifying constant-time modular
    inversion" (Eurocrypt 2026).
    """
    return -(-(9437 * bits + 1) // 4096)


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 + a*x + b over GF(p), with a group of prime order."""

    name: str
    p: int
    a: int
    b: int
    generator: Point
    order: int
    tuning: Tuning

    def __post_init__(self) -> None:
        tuning = self.tuning
        widest = max(tuning.window, tuning.base_window, tuning.verify_base_window)
        if not 2 <= tuning.window <= _MAX_WINDOW or self.order >> widest + 1 == 0:
            raise Error(f"{self.name}: these windows do not suit the curve: {tuning}")

    @classmethod
    def of(cls, params: CurveParams, tuning: Tuning | None = None) -> "Curve":
        if params.p is None or params.cofactor != 1:
            raise Error(f"{params.name}: only prime curves of prime order can be generated")
        generator, tuning = (params.gx, params.gy), tuning or Tuning.of(params.name)
        return cls(params.name, params.p, params.a, params.b, generator, params.order, tuning)

    @property
    def symbol(self) -> str:
        return f"ecfast_{identifier(self.name)}"

    def field(self, word_bits: int) -> Field:
        return Field.for_coordinates(self.p, word_bits)

    def scalars(self, word_bits: int) -> Field:
        return Field.for_scalars(self.order, self.field(word_bits))

    @property
    def two_adicity(self) -> int:
        """The s of p - 1 = q * 2^s, with q odd."""
        return (self.p - 1 & 1 - self.p).bit_length() - 1

    @property
    def root_of_unity(self) -> int:
        """An element of order 2^s."""
        non_square = next(x for x in count(2) if pow(x, self.p >> 1, self.p) != 1)
        return pow(non_square, self.p >> self.two_adicity, self.p)

    def add(self, first: Point, second: Point) -> Point:
        """The sum of two points that are not opposite."""
        (x1, y1), (x2, y2) = first, second
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if first == second else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def multiple(self, scalar: int) -> Point:
        """scalar * G, for a scalar in [1, order - 1]."""
        total = self.generator
        for bit in f"{scalar:b}"[1:]:
            total = self.add(total, total)
            if bit == "1":
                total = self.add(total, self.generator)
        return total

    @cached_property
    def endomorphism(self) -> Endomorphism | None:
        if not (self.tuning.endomorphism and self.a == 0 and self.p % 3 == 1):
            return None
        found = derive(self.p, self.order, self.generator, self.multiple)
        return found if found.suits(self.order, self.tuning.window) else None

    @property
    def digits(self) -> int:
        """The passes that a variable point takes."""
        bits = self.endomorphism.half_bits if self.endomorphism else self.order.bit_length()
        return -(-bits // self.tuning.window)

    def odd_multiples(self, point: Point, window: int) -> list[Point]:
        multiples, step = [point], self.add(point, point)
        while len(multiples) < 1 << window - 1:
            multiples.append(self.add(multiples[-1], step))
        return multiples

    @property
    def base_table_count(self) -> int:
        return -(-self.order.bit_length() // (self.tuning.base_window * self.tuning.base_passes))

    @cached_property
    def base_tables(self) -> list[Point]:
        """Table t holds the odd multiples of 2^(t * base_window * base_passes) * G."""
        points, base = [], self.generator
        for _ in range(self.base_table_count):
            points += self.odd_multiples(base, self.tuning.base_window)
            for _ in range(self.tuning.base_window * self.tuning.base_passes):
                base = self.add(base, base)
        return points

    @cached_property
    def verify_table(self) -> list[Point]:
        return self.odd_multiples(self.generator, self.tuning.verify_base_window)
