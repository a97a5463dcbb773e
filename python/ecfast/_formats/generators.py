# SPDX-License-Identifier: MPL-2.0
"""Decompresses the generator of a curve that has no compiled code.

Nothing here is secret, and nothing has been checked: the modulus may not even be prime or
irreducible. Each function ends all the same, with a y that satisfies the equation or with None.
"""

_TRIES = 256


def prime_y(p: int, a: int, b: int, x: int, bit: int) -> int | None:
    """The y with this parity, by Cipolla's method: (t + w)^((p + 1) / 2) for a w outside GF(p)."""
    square = (x**3 + a * x + b) % p
    t = next((t for t in range(_TRIES) if pow(t * t - square, p // 2, p) != 1), 0)
    w_squared, y, with_w = t * t - square, 1, 0
    for digit in f"{(p + 1) // 2:b}":
        y, with_w = (y * y + with_w * with_w * w_squared) % p, 2 * y * with_w % p
        if digit == "1":
            y, with_w = (y * t + with_w * w_squared) % p, (y + with_w * t) % p
    if w_squared % p == 0:
        y = t
    return None if y * y % p != square else y if y & 1 == bit else p - y


def binary_y(polynomial: tuple[int, ...], a: int, b: int, x: int, bit: int) -> int | None:
    """The y = x * z for which z has this low bit.

    The equation becomes x^2 * (z^2 + z) = x^3 + a * x^2 + b, which is linear in the bits of z.
    """
    degree, modulus = polynomial[0], sum(1 << exponent for exponent in polynomial)

    def times(u: int, v: int) -> int:
        product = 0
        for digit in f"{v:b}":
            product = product << 1 ^ (u if digit == "1" else 0)
            product ^= modulus if product >> degree else 0
        return product

    rows: dict[int, tuple[int, int]] = {}

    def eliminate(value: int, z: int) -> tuple[int, int]:
        while row := rows.get(value.bit_length()):
            value, z = value ^ row[0], z ^ row[1]
        return value, z

    x_squared = linear = quadratic = times(x, x)
    for exponent in range(1, degree):
        linear, quadratic = times(linear, 2), times(quadratic, 4)
        value, z = eliminate(linear ^ quadratic, 1 << exponent)
        if value:
            rows[value.bit_length()] = value, z
    remainder, z = eliminate(times(x_squared, x ^ a) ^ b, bit)
    return None if remainder else times(x, z)
