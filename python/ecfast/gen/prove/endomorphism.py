# SPDX-License-Identifier: MPL-2.0
"""Checks what ecfast_split.c and ecfast_multiply.c assume of an endomorphism's constants."""

from fractions import Fraction

from ..._catalogue import CurveParams
from .description import Description
from .failure import require
from .group import Group


def check_endomorphism(params: CurveParams, description: Description) -> int:
    """Returns half_bits, a bound on both halves of every scalar."""
    group, n = Group(params), params.order
    width = description.number("order.words") * description.word_bits

    def number(member: str) -> int:
        value = description.number(f"endomorphism.{member}")
        require(value >> width == 0, f"{member} does not fit the order's words")
        return value

    def signed(member: str) -> int:
        return (number(member) ^ 1 << width - 1) - (1 << width - 1)

    # For a = 0 and such a beta, the map is a group homomorphism with phi^2 + phi + 1 = 0.
    p, radix = group.p, description.representation("field").radix
    beta = number("beta") * pow(radix, -1, p) % p
    require(params.a == 0 and number("beta") < p, "a is not 0, or beta is out of range")
    require((beta * beta + beta + 1) % p == 0, "beta is not a primitive cube root of 1")

    basis = [(signed(f"basis[{i}][0]"), signed(f"basis[{i}][1]")) for i in range(2)]
    for x, y in basis:
        first = group.multiply(x % n, (params.gx, params.gy))
        second = group.multiply(y % n, (beta * params.gx % p, params.gy))
        require(group.add(first, second) is None, "a basis vector is not in the lattice")
    (a1, b1), (a2, b2) = basis
    require((a1 % 2, b1 % 2, a2 % 2, b2 % 2) == (1, 0, 0, 1), "the basis has the wrong parities")

    # t_i = k * coordinate_i exactly, and c_i is within 1 of k * rounding_i / 2^shift.
    determinant, half_bits, shift = a1 * b2 - a2 * b1, number("half_bits"), number("shift")
    require(shift < 2 * width and 0 < half_bits < width, "shift or half_bits is out of range")
    errors = [
        1 + n * abs(Fraction(numerator, determinant) - Fraction(number(f"rounding[{i}]"), 2**shift))
        for i, numerator in enumerate((b2, -b1))
    ]
    for first_entry, second_entry in ((a1, a2), (b1, b2)):
        size = errors[0] * abs(first_entry) + errors[1] * abs(second_entry)
        require(size < 2**half_bits, "a half may exceed half_bits")
    require(2 * (half_bits + 1) <= n.bit_length() + 8, "the halves exceed ECFAST_MAX_DIGITS")

    window = description.number("window")
    reach = Fraction(2**half_bits, 2**window) + 2 ** (window + 1)
    require(3 * reach**2 < n, "an addition before the last pass may be exceptional")
    return half_bits
