# SPDX-License-Identifier: MPL-2.0
"""Random curves of many shapes from SageMath, as JSON descriptions. A seed fixes them."""

import random

from ecfast.kat._oracle import sage

# Counting points is quick on a small or a binary field, and when a or b is 0.
SHAPES = [
    ("any", "dense", 31),
    ("any", "dense", 64),
    ("any", "dense", 129),
    ("any", "below", 127),
    ("any", "above", 161),
    ("a=-3", "dense", 190),
    ("montgomery", "dense", 96),
    ("montgomery", "below", 128),
    ("montgomery", "below", 158),
    ("a=0", "dense", 256),
    ("a=0", "below", 381),
    ("b=0", "dense", 319),
    ("a=0", "dense", 1024),
    ("b=0", "below", 768),
    ("any", "binary", 64),
    ("any", "binary", 127),
    ("koblitz", "binary", 277),
    ("any", "binary", 192),
    ("any", "binary", 257),
    ("any", "binary", 1024),
]

_SMALL_PRIMES_BELOW = 1 << 22


def description(seed, shape):
    return _draw(random.Random(f"{seed} {shape}"), *shape)


def _draw(rng, equation, kind, bits):
    from sage.libs.pari import pari

    fields = _binary_fields(rng, bits) if kind == "binary" else _prime_fields(rng, kind, bits)
    while True:
        field, description = next(fields)
        element = field.from_integer if kind == "binary" else field
        a, b = _coefficients(rng, equation, field)
        coefficients = [1, a, 0, 0, b] if kind == "binary" else [0, 0, 0, a, b]
        coefficients = [element(each) for each in coefficients]
        counted = pari(coefficients).ellinit()  # far quicker to set up than Sage's own curve
        if not len(counted):  # singular
            continue
        points = sage.ZZ(counted.ellcard())
        order = points.factor(limit=_SMALL_PRIMES_BELOW)[-1][0]
        if order**2 > 16 * field.order() and order.is_pseudoprime():
            break

    curve = sage.EllipticCurve(field, coefficients)
    while True:
        above = curve.lift_x(element(rng.randrange(field.order())), all=True)
        if above and (generator := points // order * above[0]):
            break
    x, y = (int(c.to_integer() if kind == "binary" else c) for c in generator.xy())
    numbers = {"a": a, "b": b, "gx": x, "gy": y, "order": int(order)}
    return {"name": f"random-{kind}-{bits}", **description, **numbers}


def _coefficients(rng, equation, field):
    q = int(field.order())
    a, b = rng.randrange(q), rng.randrange(1, q)
    if equation == "montgomery":  # x * (x^2 + 3a * x + b^2), moved along by a
        return (b * b - 3 * a * a) % q, (2 * a**3 - a * b * b) % q
    fixed = {"a=-3": (q - 3, b), "a=0": (0, b), "b=0": (a, 0), "koblitz": (a % 2, 1)}
    return fixed.get(equation, (a, b))


def _prime_fields(rng, kind, bits):
    """Each is 1 modulo 12, so that a curve with a = 0 or b = 0 is not supersingular."""
    while True:
        offset = rng.getrandbits(bits - 1 if kind == "dense" else 20)
        p = (1 << bits) - offset if kind == "below" else (1 << bits - 1) + offset
        if (p % 12 == 1 or bits < 200) and sage.ZZ(p).is_pseudoprime():
            yield sage.GF(p, proof=False), {"p": p}


def _binary_fields(rng, degree):
    ring = sage.GF(2)["z"]
    while True:
        exponents = [degree, *sorted(rng.sample(range(1, degree // 2), 3), reverse=True), 0]
        polynomial = ring(dict.fromkeys(exponents, 1))
        if polynomial.is_irreducible():
            break
    field = sage.GF(2**degree, "z", modulus=polynomial)
    while True:
        yield field, {"polynomial": exponents}
