# SPDX-License-Identifier: MPL-2.0
"""Secret integers modulo a curve's order."""

from __future__ import annotations

import hmac
import operator
from typing import TYPE_CHECKING, NoReturn, SupportsIndex, TypeAlias

from ecfast._base.errors import Error
from ecfast._base.values import Immutable
from ecfast._core import Bytes, Secret

if TYPE_CHECKING:
    from ecfast._curve import Curve

# Besides a product of two scalars, an integer has room for a long sum of them, and for its sign.
_SPARE_INTEGER_BYTES = 8


class Scalar(Immutable):
    """An integer modulo a curve's order. It lives in C memory, and is wiped when it is freed.

    Its arithmetic takes constant time. It has no `__index__`, so that it never becomes an ordinary
    integer unasked, and no hash, which would show something of its value.
    """

    __slots__ = ("_curve", "_secret")
    _MADE_BY = "curve.scalar(value), curve.random_scalar() or curve.scalar_from_bytes(data)"
    _curve: Curve
    # A zero byte, and then the reduced value at the order's width.
    _secret: Secret

    @classmethod
    def _of(cls, curve: Curve, secret: Secret) -> Scalar:
        self = object.__new__(cls)
        self._curve, self._secret = curve, secret
        return self

    @classmethod
    def _reduced(cls, curve: Curve, integer: Bytes) -> Scalar:
        return cls._of(curve, curve._core.residue("reduce", integer, len(integer)))

    @property
    def _value(self) -> memoryview:
        """The big-endian bytes where they lie. The view keeps them from being wiped."""
        return memoryview(self._secret.view)[1:]

    @property
    def curve(self) -> Curve:
        return self._curve

    def to_bytes(self) -> bytes:
        """Return the value big-endian, at the order's width, in bytes that nothing will wipe."""
        return self._value.tobytes()

    def to_int(self) -> int:
        """Return the value as an ordinary integer, which is neither constant-time nor wiped."""
        return int.from_bytes(self._value, "big")

    __int__ = to_int

    def inverse(self) -> Scalar:
        """Return the scalar whose product with this one is 1. Zero raises Error."""
        if not self:
            raise Error("zero has no inverse")
        return Scalar._of(self._curve, self._curve._core.residue("invert", self._secret.memory + 1))

    def _combine(self, operation: str, first: Multiplier, second: Multiplier) -> Scalar:
        curve = self._curve
        try:
            first, second = scalar_on(curve, first), scalar_on(curve, second)
        except TypeError:
            return NotImplemented  # type: ignore[no-any-return]
        inputs = first._secret.memory + 1, second._secret.memory + 1
        return Scalar._of(curve, curve._core.residue(operation, *inputs))

    def __add__(self, other: Multiplier) -> Scalar:
        return self._combine("add", self, other)

    def __sub__(self, other: Multiplier) -> Scalar:
        return self._combine("sub", self, other)

    def __rsub__(self, other: SupportsIndex) -> Scalar:
        return self._combine("sub", other, self)

    def __mul__(self, other: Multiplier) -> Scalar:
        return self._combine("mul", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Scalar:
        return self._combine("sub", 0, self)

    def __bool__(self) -> bool:
        return not hmac.compare_digest(self._value, bytes(self._curve._core.order_bytes))

    def __eq__(self, other: object) -> bool:
        """An integer is compared modulo the order."""
        if not isinstance(other, Scalar | int):
            return NotImplemented
        other = other if isinstance(other, Scalar) else scalar_on(self._curve, other)
        return self._curve == other._curve and hmac.compare_digest(self._value, other._value)

    def __repr__(self) -> str:
        return f"<ecfast.Scalar {self._curve.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a scalar is never pickled; to move one on purpose, use to_bytes()")


Multiplier: TypeAlias = Scalar | SupportsIndex


def as_integer(curve: Curve, value: Multiplier) -> Bytes:
    """Encode as an integer of ecfast.h. Python's all get one length, and the core reduces them."""
    if isinstance(value, Scalar):
        if value._curve != curve:
            raise Error(f"this scalar belongs to {value._curve.name}, not to {curve.name}")
        return value._secret.memory
    value, length = operator.index(value), 2 * curve._core.order_bytes + _SPARE_INTEGER_BYTES
    try:
        return value.to_bytes(length, "big", signed=True)
    except OverflowError:
        return (value % curve.order).to_bytes(length, "big")


def scalar_on(curve: Curve, value: Multiplier) -> Scalar:
    integer = as_integer(curve, value)
    return value if isinstance(value, Scalar) else Scalar._reduced(curve, integer)
