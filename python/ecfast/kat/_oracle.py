# SPDX-License-Identifier: MPL-2.0
"""A curve's arithmetic in SageMath, and SEC 1's schemes on top of it, as the standards word them.

This shares nothing with the generator or the core but the catalogue's parameters. It is slow, and
makes no attempt at constant time.
"""

import hmac
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from ecfast._catalogue import CurveParams

try:
    import sage.all__sagemath_schemes as sage
except ModuleNotFoundError:
    import sage.all as sage

Affine: TypeAlias = tuple[int, int]
Element: TypeAlias = Affine | None
"""A point; None is the identity."""


@dataclass(frozen=True)
class Endomorphism:
    """(x, y) -> (beta * x, y), which multiplies by `eigenvalue`.

    `basis` is a reduced basis of the lattice of (k1, k2) with k1 + k2 * eigenvalue = 0 (mod n).
    """

    beta: int
    eigenvalue: int
    basis: tuple[tuple[int, int], ...]


class Oracle:
    """One curve over a prime field. Every argument and result is made of plain integers."""

    def __init__(self, params: CurveParams) -> None:
        if params.p is None:
            raise ValueError(f"{params.name} is not over a prime field")
        self.p, self.n = params.p, params.order
        self.generator: Affine = (params.gx, params.gy)
        self._field = sage.GF(self.p, proof=False)
        self._scalars = sage.GF(self.n, proof=False)
        self._curve = sage.EllipticCurve(self._field, [params.a, params.b])

    def _to_sage(self, point: Element) -> Any:
        return self._curve(0) if point is None else self._curve(*point)

    @staticmethod
    def _from_sage(point: Any) -> Element:
        return None if point.is_zero() else (int(point[0]), int(point[1]))

    def contains(self, x: int, y: int) -> bool:
        """Whether these are a point's coordinates, in their reduced form."""
        return 0 <= x < self.p and 0 <= y < self.p and bool(self._curve.is_on_curve(x, y))

    def points_with_x(self, x: int) -> list[Affine]:
        """The points above x, the one with an even y first."""
        if not 0 <= x < self.p:
            return []
        y = self._field["y"].gen()
        return [(x, root) for root in sorted(_roots(self._equation(x, y)), key=lambda y: y % 2)]

    def points_with_y(self, y: int) -> list[Affine]:
        x = self._field["x"].gen()
        return [(root, y) for root in _roots(self._equation(x, y))]

    def _equation(self, x: Any, y: Any) -> Any:
        return x**3 + self._curve.a4() * x + self._curve.a6() - y**2

    def add(self, p: Element, q: Element) -> Element:
        return self._from_sage(self._to_sage(p) + self._to_sage(q))

    def negate(self, point: Element) -> Element:
        return self._from_sage(-self._to_sage(point))

    def multiply(self, scalar: int, point: Element) -> Element:
        return self.combine([(scalar, point)])

    def combine(self, terms: Iterable[tuple[int, Element]]) -> Element:
        """The sum of scalar * point over the terms."""
        products = (sage.Integer(scalar) * self._to_sage(point) for scalar, point in terms)
        return self._from_sage(sum(products, self._curve(0)))

    def divide(self, numerator: int, denominator: int) -> int:
        """The quotient modulo the order."""
        return int(self._scalars(numerator) / self._scalars(denominator))

    def leftmost_bits(self, data: bytes) -> int:
        """RFC 6979's bits2int, which is also how ECDSA reads a digest."""
        bits = "".join(f"{byte:08b}" for byte in data)
        return int(bits[: self.n.bit_length()], 2)

    def sign(self, key: int, digest: bytes, nonce: int) -> tuple[int, int] | None:
        """SEC 1, 4.1.3: (r, s), or None if this nonce cannot be used."""
        commitment = self.multiply(nonce, self.generator)
        if commitment is None or not 0 < nonce < self.n:
            return None
        r = commitment[0] % self.n
        s = self.divide(self.leftmost_bits(digest) + r * key, nonce)
        return (r, s) if r and s else None

    def sign_deterministically(self, key: int, digest: bytes, hash: str) -> tuple[int, int]:
        """Sign with the first of RFC 6979's nonces that can be used."""
        attempts = (self.sign(key, digest, nonce) for nonce in self.nonces(key, digest, hash))
        return next(filter(None, attempts))

    def nonces(self, key: int, digest: bytes, hash: str) -> Iterator[int]:
        """RFC 6979, 3.2: every candidate, in range or not."""
        width = (self.n.bit_length() + 7) // 8
        seed = b"".join(
            value.to_bytes(width, "big") for value in (key, self.leftmost_bits(digest) % self.n)
        )
        size = len(hmac.digest(b"", b"", hash))
        k, v = b"\x00" * size, b"\x01" * size
        inputs = itertools.chain([b"\x00" + seed, b"\x01" + seed], itertools.repeat(b"\x00"))
        for step, data in enumerate(inputs):
            k = hmac.digest(k, v + data, hash)
            v = hmac.digest(k, v, hash)
            if step > 0:
                t = b""
                while 8 * len(t) < self.n.bit_length():
                    v = hmac.digest(k, v, hash)
                    t += v
                yield self.leftmost_bits(t)

    def verify(self, public: Affine, digest: bytes, r: int, s: int) -> bool:
        """SEC 1, 4.1.4."""
        if not (0 < r < self.n and 0 < s < self.n):
            return False
        u, v = self.divide(self.leftmost_bits(digest), s), self.divide(r, s)
        commitment = self.combine([(u, self.generator), (v, public)])
        return commitment is not None and commitment[0] % self.n == r

    def signer(self, commitment: Affine, digest: bytes, r: int, s: int) -> Element:
        """The public key with which verifying (r, s) arrives at this point."""
        u, v = self.divide(-self.leftmost_bits(digest), r), self.divide(s, r)
        return self.combine([(u, self.generator), (v, commitment)])

    def recover(self, digest: bytes, r: int, s: int) -> dict[int, Affine]:
        """SEC 1, 4.1.6: each key that verifies (r, s), by its recovery id."""
        return {
            2 * j + commitment[1] % 2: key
            for j, x in enumerate(range(r, self.p, self.n))
            for commitment in self.points_with_x(x)
            if (key := self.signer(commitment, digest, r, s)) is not None
        }

    def endomorphisms(self) -> list[Endomorphism]:
        """The two of order 3, on a curve that has them."""
        if self._curve.j_invariant() != 0:
            return []
        x, y = self.generator
        return [
            Endomorphism(beta, eigenvalue, self._reduced_basis(eigenvalue))
            for beta in _cube_roots_of_unity(self._field)
            for eigenvalue in _cube_roots_of_unity(self._scalars)
            if self.multiply(eigenvalue, self.generator) == (beta * x % self.p, y)
        ]

    def _reduced_basis(self, eigenvalue: int) -> tuple[tuple[int, int], ...]:
        rows = sage.matrix(sage.ZZ, [[self.n, 0], [-eigenvalue, 1]]).LLL()
        return tuple((int(k1), int(k2)) for k1, k2 in rows)


def _cube_roots_of_unity(field: Any) -> list[int]:
    """Those other than 1."""
    x = field["x"].gen()
    return _roots(x**2 + x + 1)


def _roots(polynomial: Any) -> list[int]:
    """By Sage's PARI, which at 521 bits is far quicker than `polynomial.roots()`."""
    return sorted(int(root.lift()) for root in polynomial.__pari__().polrootsmod())
