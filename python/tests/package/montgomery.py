# SPDX-License-Identifier: MPL-2.0
"""The curves of RFC 7748 and RFC 8032 under test: on every back end, and in SageMath.

SageMath computes on Weierstrass curves that are equivalent to them.
"""

import functools
import hashlib
import importlib
import itertools
from unittest import mock

import ecfast
from ecfast import _catalogue, eddsa, xdh
from ecfast._core import montgomery
from ecfast.kat._oracle import sage
from package.subject import BUILDS, backends_of

XDH, EDDSA = ["X25519", "X448"], ["Ed25519", "Ed448"]
MODULES = dict.fromkeys(XDH, xdh) | dict.fromkeys(EDDSA, eddsa)
KEY_BYTES = {"X25519": 32, "X448": 56, "Ed25519": 32, "Ed448": 57}


def fixed_key(name, start=1):
    data = bytes(range(start, start + KEY_BYTES[name]))
    return MODULES[name].PrivateKey.from_bytes(name, data)


@functools.cache
def backends():
    """The cores of each build that differs from the others, by the names of their back ends."""
    found = {}
    for module, choice in BUILDS:
        cores = montgomery.cores_of(importlib.import_module(f"ecfast.{module}"), choice)
        found[tuple(core.backend for core in cores.values())] = cores
    for i, curve in enumerate(cores):
        assert {names[i] for names in found} == backends_of(curve)
    return found


def check(compute, expected):
    """With keys made on each back end, compute() must give `expected`, or raise that class."""
    for backend, cores in backends().items():
        with mock.patch.object(montgomery, "built_in_cores", cores.copy):
            try:
                found = compute()
            except ecfast.Error as error:
                found = type(error)
        assert found == expected, f"on {backend}: {found!r}, not {expected!r}"


def number(data):
    return int.from_bytes(data, "little")


class _Oracle:
    def __init__(self, name):
        params = _catalogue.find_montgomery(name)
        self.name, self.params, self.length = name, params, KEY_BYTES[name]
        self.p, self.n, self.cofactor = params.p, params.order, params.cofactor
        self.field, self.bits = sage.GF(self.p, proof=False), self.p.bit_length()

    def string(self, value):
        return int(value).to_bytes(self.length, "little")

    def clamp(self, data):
        top = 1 << self.bits - 1
        return top + number(data) % top // self.cofactor * self.cofactor

    def weierstrass(self, a, b):
        """b v^2 = u^3 + a u^2 + u, whose point (u, v) is (b u, b^2 v) here."""
        return sage.EllipticCurve(self.field, [0, a * b, 0, b * b, 0])


class XdhOracle(_Oracle):
    def __init__(self, name):
        super().__init__(name)
        self.a, self.base = {"X25519": (486662, 9), "X448": (156326, 5)}[name]

    def height(self, u):
        """v^2, which is a square on the curve and none on its twist."""
        u = self.field(u)
        return u**3 + self.a * u**2 + u

    def multiply(self, k, u):
        """The u of the product, or 0 for the identity. With b = v^2, any u has the point (u, 1)."""
        if not (b := self.height(u)):
            return 0
        product = k * self.weierstrass(self.a, b)(b * u, b * b)
        return int(product[0] / b) if product else 0

    def exchange(self, key, peer):
        return self.string(self.multiply(self.clamp(key), number(peer) % (1 << self.bits)))

    @functools.cached_property
    def small_order(self):
        """The u of each point of small order, on the curve and on its twist."""
        curve = self.weierstrass(self.a, 1)
        roots = curve.division_polynomial(8).roots(multiplicities=False)
        return sorted(map(int, roots))


class EddsaOracle(_Oracle):
    def __init__(self, name):
        super().__init__(name)
        a, d = self.a, self.d = self.field(self.params.a), self.field(self.params.b)
        self._b = 4 / (a - d)
        self.curve = self.weierstrass(2 * (a + d) / (a - d), self._b)
        self.base = self._point(self.field(self.params.gx), self.field(self.params.gy))
        self.sign_bit = 1 << 8 * self.length - 1

    def _point(self, x, y):
        if not x:
            return self.curve(0) if y == 1 else self.curve(0, 0)
        u = (1 + y) / (1 - y)
        return self.curve(self._b * u, self._b**2 * u / x)

    def encode(self, point):
        if not point or not point[0]:
            return self.string(self.p - 1 if point else 1)
        u, v = point[0] / self._b, point[1] / self._b**2
        return self.string(int((u - 1) / (u + 1)) + int(u / v) % 2 * self.sign_bit)

    def decode(self, data):
        """None unless these are the canonical bytes of a point."""
        is_odd, y = divmod(number(data), self.sign_bit)
        if y >= self.p:
            return None
        y = self.field(y)
        square = (y * y - 1) / (self.d * y * y - self.a)
        if not square.is_square() or (is_odd and not square):
            return None
        x = square.sqrt()
        return self._point(x if int(x) % 2 == is_odd else -x, y)

    @functools.cached_property
    def torsion(self):
        """Every point of small order, from the identity on."""
        points = (self.decode(self.string(y)) for y in itertools.count(2))
        parts = (self.n * point for point in points if point is not None)
        generator = next(part for part in parts if self.cofactor // 2 * part)
        return [k * generator for k in range(self.cofactor)]

    def _hash(self, data, length):
        if self.name == "Ed25519":
            return hashlib.sha512(data).digest()
        return hashlib.shake_256(data).digest(length)

    def scalar(self, start, message, context=b"", prehash=False):
        """H(dom || start || PH(message)) mod n."""
        dom = b"SigEd448" if self.name == "Ed448" else b"SigEd25519 no Ed25519 collisions"
        dom += bytes([prehash, len(context)]) + context
        if self.name == "Ed25519" and not (context or prehash):
            dom = b""
        message = self._hash(message, 64) if prehash else message
        return number(self._hash(dom + start + message, 2 * self.length)) % self.n

    def sign(self, seed, message, **options):
        """The public key and the signature."""
        expanded = self._hash(seed, 2 * self.length)
        a = self.clamp(expanded[: self.length])
        r = self.scalar(expanded[self.length :], message, **options)
        public, commitment = self.encode(a * self.base), self.encode(r * self.base)
        k = self.scalar(commitment + public, message, **options)
        return public, commitment + self.string((r + k * a) % self.n)

    def key(self, data):
        """The point, unless there is none or it has small order."""
        point = self.decode(data)
        return None if point is None or not self.cofactor * point else point

    def verdict(self, public, signature, message):
        """What `check` must see from reading this key and verifying with it."""
        if (key := self.key(public)) is None:
            return ecfast.InvalidPoint
        commitment, s = signature[: self.length], number(signature[self.length :])
        point, k = self.decode(commitment), self.scalar(commitment + public, message)
        valid = point is not None and s < self.n and s * self.base == point + k * key
        return None if valid else ecfast.InvalidSignature


@functools.cache
def oracle_for(name):
    return XdhOracle(name) if name in XDH else EddsaOracle(name)
