# SPDX-License-Identifier: MPL-2.0
"""Curves and their points."""

from __future__ import annotations

import functools
import hmac
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias, TypeVar

from ecfast._base.errors import Error, InvalidPoint, UnknownCurve
from ecfast._base.threads import on_message
from ecfast._base.values import BytesLike, Immutable, as_bytes, as_message, as_operand, operand_view
from ecfast._core import BASE_TABLES, Core, built_in_cores
from ecfast._curve.scalar import Multiplier, Scalar, as_integer, scalar_on

if TYPE_CHECKING:
    from ecfast._catalogue import CurveParams

_Hashed = TypeVar("_Hashed")
_Call: TypeAlias = tuple[Callable[..., "Curve"], tuple[object, ...]]

# The first byte of a point in SEC 1 and X9.62. Where there are two, its low bit picks y.
_IDENTITY = b"\x00"
_COMPRESSED = (b"\x02", b"\x03")
_UNCOMPRESSED = b"\x04"
_HYBRID = (b"\x06", b"\x07")


def to_fixed_bytes(value: SupportsIndex, length: int) -> bytes | None:
    """Return `value` in big-endian form, or None if it is negative or does not fit."""
    try:
        return operator.index(value).to_bytes(length, "big")
    except OverflowError:
        return None


class Curve(Immutable):
    """The prime-order group of a named curve."""

    __slots__ = ("_core", "_generator", "_origin", "_params")
    _MADE_BY = "ecfast.curve(name)"
    _core: Core
    _generator: bytes
    _origin: _Call | None
    _params: CurveParams

    @classmethod
    def _of(cls, params: CurveParams, core: Core, origin: _Call | None = None) -> Curve:
        """`origin` makes the curve again in another process. Without it, pickling refuses."""
        self = object.__new__(cls)
        self._params, self._core, self._origin = params, core, origin
        size = core.field_bytes
        self._generator = params.gx.to_bytes(size, "big") + params.gy.to_bytes(size, "big")
        return self

    @property
    def name(self) -> str:
        """The catalogue's name, such as "secp384r1"."""
        return self._params.name

    @property
    def oid(self) -> str | None:
        """The dotted object identifier, if the curve has one."""
        return self._params.oid

    @property
    def order(self) -> int:
        """The prime order of the base point."""
        return self._params.order

    @property
    def cofactor(self) -> int:
        return self._params.cofactor

    @property
    def p(self) -> int | None:
        """The field's prime, or None for a binary curve."""
        return self._params.p

    @property
    def polynomial(self) -> tuple[int, ...] | None:
        """The exponents of a binary field's polynomial, highest first. A prime curve has None."""
        return self._params.polynomial

    @property
    def a(self) -> int:
        """The a of y^2 = x^3 + ax + b, or on a binary curve, of y^2 + xy = x^3 + ax^2 + b."""
        return self._params.a

    @property
    def b(self) -> int:
        return self._params.b

    @property
    def generator(self) -> Point:
        return Point._of(self, self._generator)

    @property
    def identity(self) -> Point:
        return Point._of(self, None)

    @property
    def backend(self) -> str:
        """The name of the code in use, such as "x86_64-adx" or "portable64"."""
        return self._core.backend

    def point(self, x: SupportsIndex, y: SupportsIndex) -> Point:
        """Return the point with these coordinates, which are never reduced, or raise."""
        size = self._core.field_bytes
        x_bytes, y_bytes = to_fixed_bytes(x, size), to_fixed_bytes(y, size)
        if x_bytes is None or y_bytes is None:
            raise InvalidPoint(f"a coordinate is out of range for {self.name}")
        return self._checked_point(x_bytes + y_bytes)

    def decode_point(self, data: BytesLike) -> Point:
        """Read an uncompressed, compressed or hybrid point, or 00 for the identity."""
        data = as_bytes(data)
        prefix, size = data[:1], self._core.field_bytes
        if prefix == _UNCOMPRESSED:
            self._check_length(data, "an uncompressed", 1 + 2 * size)
            return self._checked_point(data[1:])
        if prefix in _COMPRESSED:
            self._check_length(data, "a compressed", 1 + size)
            xy = self._core.decompress(data)
            if xy is None:
                raise InvalidPoint(f"no point of {self._group_name()} has this x coordinate")
            return Point._of(self, xy)
        if prefix in _HYBRID:
            self._check_length(data, "a hybrid", 1 + 2 * size)
            point = self._checked_point(data[1:])
            if (point.to_bytes(compressed=True)[0] ^ data[0]) & 1:
                raise InvalidPoint("the first byte of this hybrid point contradicts its y")
            return point
        if data == _IDENTITY:
            return self.identity
        found = f"starts with {prefix.hex()}" if data else "is empty"
        raise InvalidPoint(f"a point starts with 02, 03, 04, 06 or 07, but this one {found}")

    def scalar(self, value: Multiplier) -> Scalar:
        """Return any integer modulo the order."""
        return scalar_on(self, value)

    def random_scalar(self) -> Scalar:
        """Draw a scalar other than zero from the operating system's randomness."""
        return Scalar._of(self, self._core.random_residue())

    def scalar_from_bytes(self, data: BytesLike, *, reduce: bool = False) -> Scalar:
        """Read what `Scalar.to_bytes` writes. With `reduce`, take any big-endian number."""
        view, size = operand_view(data, "a scalar"), self._core.order_bytes
        advice = "to take any number modulo the order, pass reduce=True"
        if not reduce and view.nbytes != size:
            raise Error(f"a scalar of {self.name} has {size} bytes, not {view.nbytes}; {advice}")
        given = self._core.secret_of(view, zeros=1)
        scalar = Scalar._reduced(self, given.memory)
        if not reduce and not hmac.compare_digest(scalar._secret.view, given.view):
            raise Error(f"this scalar is not below the order of {self.name}; {advice}")
        return scalar

    def hash_to_curve(self, message: BytesLike, *, dst: BytesLike) -> Point:
        """Hash as in RFC 9380's suites that end in _RO_. `dst` keeps one use apart from another."""
        uniform = functools.partial(self._core.hash_to_point, uniform=True)
        return Point._of_member(self, _UNCOMPRESSED + self._hashed(uniform, message, dst))

    def encode_to_curve(self, message: BytesLike, *, dst: BytesLike) -> Point:
        """As `hash_to_curve`, for the suites that end in _NU_, which reach only some points."""
        quick = functools.partial(self._core.hash_to_point, uniform=False)
        return Point._of_member(self, _UNCOMPRESSED + self._hashed(quick, message, dst))

    def hash_to_scalar(self, message: BytesLike, *, dst: BytesLike) -> Scalar:
        """Hash to an integer modulo the order, as RFC 9497 does with RFC 9380's hash_to_field."""
        return Scalar._of(self, self._hashed(self._core.hash_to_residue, message, dst))

    def _hashed(
        self, call: Callable[[bytes, bytes], _Hashed | None], message: BytesLike, dst: BytesLike
    ) -> _Hashed:
        if isinstance(dst, str):
            raise TypeError("dst is bytes: a str must be encoded first")
        message, dst = as_message(message), as_operand(dst, "dst")
        if not dst:
            raise Error("dst is empty; it must name the protocol, and this use within it")
        result = on_message(message, call, message, dst)
        if result is None:
            raise Error(
                "ecfast has the hashing of RFC 9380 for P-256, P-384, P-521 and secp256k1, "
                f"and not for {self.name}"
            )
        return result

    def _group_name(self) -> str:
        return self.name if self.cofactor == 1 else f"the prime-order subgroup of {self.name}"

    def _check_length(self, data: bytes, form: str, length: int) -> None:
        if len(data) != length:
            raise InvalidPoint(f"{form} point of {self.name} has {length} bytes, not {len(data)}")

    def _checked_point(self, xy: bytes) -> Point:
        if not self._core.is_point(xy):
            raise InvalidPoint(f"these coordinates are not a point of {self._group_name()}")
        return Point._of(self, xy)

    def _check_owns(self, point: Point) -> None:
        if point._curve != self:
            raise InvalidPoint(f"cannot combine points of {self.name} and {point._curve.name}")

    def _reduced_vartime(self, scalar: Multiplier) -> bytes:
        if isinstance(scalar, Scalar):
            return scalar_on(self, scalar).to_bytes()
        return (operator.index(scalar) % self.order).to_bytes(self._core.order_bytes, "big")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Curve):
            return NotImplemented
        return self is other or self._params.but_for_seed == other._params.but_for_seed

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        built_in = self._origin == (curve, (self.name,))
        return f"ecfast.curve({self.name!r})" if built_in else f"<ecfast.Curve {self.name}>"

    def __reduce__(self) -> _Call:
        if self._origin is None:
            raise TypeError(f"{self.name} is not built in, so each process must load it itself")
        return self._origin


class Point(Immutable):
    """An element of a curve's group. Every point has passed the core's checks."""

    __slots__ = ("_curve", "_member", "_tables")
    _MADE_BY = "curve.point(x, y) or curve.decode_point(data)"
    _curve: Curve
    # As in ecfast_group.h. It may be made from a secret, so arithmetic never branches on it.
    _member: bytes
    _tables: object

    @classmethod
    def _of(cls, curve: Curve, xy: bytes | None) -> Point:
        """For coordinates that are public, or None for the identity."""
        member = bytes(1 + len(curve._generator)) if xy is None else _UNCOMPRESSED + xy
        return cls._of_member(curve, member, BASE_TABLES if xy == curve._generator else None)

    @classmethod
    def _of_member(cls, curve: Curve, member: bytes, tables: object = None) -> Point:
        self = object.__new__(cls)
        self._curve, self._member, self._tables = curve, member, tables
        return self

    @property
    def curve(self) -> Curve:
        return self._curve

    @property
    def is_identity(self) -> bool:
        return self._member[0] == 0

    @property
    def x(self) -> int:
        """The affine x coordinate. The identity has none, and raises InvalidPoint."""
        return int.from_bytes(self._affine()[: self._curve._core.field_bytes], "big")

    @property
    def y(self) -> int:
        """The affine y coordinate. The identity has none, and raises InvalidPoint."""
        return int.from_bytes(self._affine()[self._curve._core.field_bytes :], "big")

    def _affine(self) -> bytes:
        if self.is_identity:
            raise InvalidPoint("the identity has no coordinates")
        return self._member[1:]

    def to_bytes(self, compressed: bool = False) -> bytes:
        """Encode as in SEC 1. The identity is the one byte 00."""
        if self.is_identity:
            return _IDENTITY
        if not compressed:
            return self._member
        encoded = self._curve._core.compress(self._affine())
        assert encoded is not None
        return encoded

    def precompute(self) -> Point:
        """Return an equal point that carries tables, to multiply at fixed-base speed."""
        if self._tables is not None:
            return self
        tables = self._curve._core.precompute(self._member)
        return Point._of_member(self._curve, self._member, tables)

    def __neg__(self) -> Point:
        return Point._of_member(self._curve, self._curve._core.negate(self._member))

    def __add__(self, other: Point) -> Point:
        if not isinstance(other, Point):
            return NotImplemented
        curve = self._curve
        curve._check_owns(other)
        return Point._of_member(curve, curve._core.add(self._member, other._member))

    def __sub__(self, other: Point) -> Point:
        if not isinstance(other, Point):
            return NotImplemented
        return self + -other

    def __mul__(self, scalar: Multiplier) -> Point:
        curve = self._curve
        try:
            integer = as_integer(curve, scalar)
        except TypeError:
            return NotImplemented
        return Point._of_member(curve, curve._core.mul(integer, self._member, self._tables))

    __rmul__ = __mul__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Point):
            return NotImplemented
        return self._curve == other._curve and hmac.compare_digest(self._member, other._member)

    def __hash__(self) -> int:
        return hash((self._curve, self._member))

    def __repr__(self) -> str:
        if self.is_identity:
            return f"{self._curve!r}.identity"
        return f"{self._curve!r}.point({self.x:#x}, {self.y:#x})"

    def __reduce__(self) -> tuple[object, ...]:
        # Tables are never stored: whoever loads the point makes them again.
        if self._tables is not None and self._tables is not BASE_TABLES:
            return Point.precompute, (Point._of_member(self._curve, self._member),)
        return self._curve.decode_point, (self.to_bytes(),)


def as_point(point: object) -> Point:
    if not isinstance(point, Point):
        raise TypeError(f"expected a Point, not {type(point).__name__}")
    return point


def curve(name: str | Curve) -> Curve:
    """Return the built-in curve with this name, alias or dotted OID. A Curve is returned as is."""
    if isinstance(name, Curve):
        return name
    if not isinstance(name, str):
        raise TypeError(f"a curve is a Curve or its name, not {type(name).__name__}")
    return _find(name)


def curves() -> list[Curve]:
    """List the built-in curves."""
    return [_find(name) for name in built_in_cores()]


@functools.lru_cache(maxsize=256)
def _find(name: str) -> Curve:
    from ecfast import _catalogue  # Only now: it would double the time of `import ecfast`.

    params = _catalogue.require(name)
    if name != params.name:
        return _find(params.name)
    cores = built_in_cores()
    if name not in cores:
        raise UnknownCurve(f"{name} is not built in: use ecfast.gen.load, or a command's --curve")
    return Curve._of(params, cores[name], (curve, (name,)))
