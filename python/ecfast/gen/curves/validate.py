# SPDX-License-Identifier: MPL-2.0
"""Checks that parameters describe a group of prime order that the generator can serve.

It does not judge whether discrete logarithms are hard in that group.
"""

from ecfast._base.errors import Error
from ecfast._catalogue import MAX_FIELD_BITS, CurveParams, cofactor_of
from ecfast.gen.curves.binary import BinaryCurve
from ecfast.gen.curves.binary_arithmetic import Arithmetic
from ecfast.gen.curves.curve import Tuning
from ecfast.gen.curves.extended import complete_form
from ecfast.gen.curves.forms import COEFFICIENTS, as_weierstrass
from ecfast.gen.curves.jacobian import JacobianCurve
from ecfast.gen.curves.modular import is_prime, square_roots


def validate(params: CurveParams) -> None:
    """Raises Error with the first reason to refuse them. The cheap checks of size come first."""
    size = _field_size(params.p, params.polynomial)
    elements = params.a, params.b, params.gx, params.gy
    for name, value in zip((*COEFFICIENTS[params.form], "gx", "gy"), elements, strict=True):
        top = "be below p" if params.p else "have a lower degree than the polynomial"
        fault = "it is negative" if value < 0 else f"it must {top}"
        _require(0 <= value < size, f"{name} is not an element of the field: {fault}")
    n, h = params.order, params.cofactor
    _require(0 < n < 2 * size, "the order is out of range for the field")
    if params.form != "weierstrass":
        _check_form(params)
        return
    _check_equation(params)
    _require(is_prime(n), "the order is composite")
    _require(n * n > 16 * size, "the order is too small: it must exceed 4 * sqrt(the field's size)")

    curve = (JacobianCurve if params.p else BinaryCurve)(params, Tuning.of(params))
    try:
        last = curve.multiple(n - 1)
    except ValueError:  # the identity came early
        last = curve.generator
    _require(
        last[0] == params.gx and last != curve.generator,
        "the generator does not have the stated order: check order, gx and gy",
    )
    true_cofactor = cofactor_of(size, n)
    _require(h == true_cofactor, f"the cofactor is wrong: it must be {true_cofactor}")


def generator_y(params: CurveParams, bit: int) -> int:
    """Decompresses the generator, as in SEC 1. In GF(2^m), y = x * z, and the bit is z's last."""
    _field_size(params.p, params.polynomial)
    a, b, x = params.a, params.b, params.gx
    if params.p:
        found = [y for y in square_roots(x**3 + a * x + b, params.p) if y & 1 == bit]
    else:
        _require(x, "the generator does not have the stated order: check order, gx and gy")
        field = Arithmetic.of(params.polynomial or ())
        image = x ^ a ^ field.divide(b, field.square(x))  # z^2 + z
        (z,) = field.half_traces([image])
        found = [] if field.trace(image) else [field.mul(x, z & ~1 | bit)]
    _require(found, "the curve's generator is not on the curve")
    return found[0]


def _check_form(params: CurveParams) -> None:
    """A Montgomery or Edwards curve must also suit the schemes, and formulas with no exceptions."""
    _require(params.p, f"a curve in {params.form.title()} form needs p")
    singular = params.b == 0 or (params.form == "edwards" and params.a in (0, params.b))
    names = " and ".join(COEFFICIENTS[params.form])
    _require(not singular, f"the curve is singular: check its coefficients {names}")
    try:
        twin = as_weierstrass(params)
    except ValueError:
        raise Error(
            "the generator is off the curve, or has an order of 1 or 2: check gx and gy"
        ) from None
    validate(twin)
    _require(
        params.cofactor & params.cofactor - 1 == 0,
        "in this form the cofactor must be a power of two: give the curve in Weierstrass form",
    )
    _require(
        complete_form(params),
        "the curve's Edwards form has points at infinity: give it in Weierstrass form",
    )


def _require(holds: object, reason: str) -> None:
    if not holds:
        raise Error(reason)


def _field_size(p: int | None, polynomial: tuple[int, ...] | None) -> int:
    bits = polynomial[0] if polynomial else (p or 0).bit_length()
    _require(bits <= MAX_FIELD_BITS, f"the field is over the limit of {MAX_FIELD_BITS} bits")
    if p is not None:
        _require(p > 3, "the modulus must be a prime above 3: check p")
        _require(is_prime(p), "the modulus is composite: check p")
        return p
    assert polynomial is not None
    _require(
        len(polynomial) in (3, 5) and 4 * polynomial[1] <= 3 * bits,
        "the polynomial must have 3 or 5 terms, the second of at most 3/4 of its degree",
    )
    _require(Arithmetic.of(polynomial).is_field(), "the polynomial is reducible")
    return 1 << bits


def _check_equation(params: CurveParams) -> None:
    p, a, b, x, y = params.p, params.a, params.b, params.gx, params.gy
    if p:
        discriminant, excess = (4 * a**3 + 27 * b * b) % p, (x**3 + a * x + b - y * y) % p
    else:
        field = Arithmetic.of(params.polynomial or ())
        discriminant, excess = b, field.mul(field.square(x), x ^ a) ^ b ^ field.mul(y, x ^ y)
    _require(discriminant, "the curve is singular: check its coefficients a and b")
    _require(not excess, "the generator is not on the curve: check gx and gy, and the coefficients")
