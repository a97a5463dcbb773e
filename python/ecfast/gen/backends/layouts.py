# SPDX-License-Identifier: MPL-2.0
"""The ways in which back ends hold a curve's field elements."""

from ecfast.gen.curves.binary import BinaryCurve
from ecfast.gen.curves.curve import Curve
from ecfast.gen.kernels.binary_field import BinaryField
from ecfast.gen.kernels.prime_field import Field
from ecfast.gen.neon.field import LimbField

Layout = Field | BinaryField | LimbField


def full_words(curve: Curve, word_bits: int) -> Field | BinaryField:
    """As few limbs as will do, each a whole word."""
    if isinstance(curve, BinaryCurve):
        return BinaryField(curve.arithmetic.modulus, word_bits)
    return Field.for_coordinates(curve.field_size, word_bits, snug=curve.model == "extended")


def scalar_layout(curve: Curve, word_bits: int) -> Field:
    """That of the integers modulo the order, which the hand-written code also works on."""
    return Field.for_scalars(curve.order, full_words(curve, word_bits).width, word_bits)


def conversions(layout: Layout) -> str:
    """Which ecfast_*_conversions go between its elements and integers."""
    form = "plain" if layout.radix == 1 else "montgomery"
    return f"{form}_limb" if isinstance(layout, LimbField) else form
