# SPDX-License-Identifier: MPL-2.0
"""A small library behind the harness protocol, for prime curves with p = 3 (mod 4).

It is right unless its arguments name faults from "Set It and Forget It! Turnkey ECC for Instant
Integration" (Belyavsky et al., 2020, section 3.4). Like the libraries there, it trusts the cofactor
to make a peer harmless in cofactor ECDH and VKO.
"""

import hashlib
import hmac
import sys

FAULTS = sys.argv[1:]


class Refused(Exception):
    pass


def require(condition):
    if not condition:
        raise Refused


def number(data, order="big"):
    return int.from_bytes(data, order)


class Group:
    """A point is (x, y), and the identity is None."""

    def __init__(self, p, a, b, generator, n, h):
        self.p, self.a, self.b, self.n, self.h = map(number, (p, a, b, n, h))
        self.size, self.width = len(p), len(n)
        self.generator = self.decode(generator)

    def decode(self, data):
        p, x, y = self.p, number(data[1 : 1 + self.size]), number(data[1 + self.size :])
        require(len(data) == 1 + self.size * {2: 1, 3: 1, 4: 2}.get(data[0], -1))
        square = (x**3 + self.a * x + self.b) % p
        if data[0] != 4:
            y = pow(square, (p + 1) // 4, p)
            y = y if y % 2 == data[0] % 2 else p - y
        require(x < p and y < p and y * y % p == square)
        return x, y

    def add(self, first, second):
        if not (first and second):
            return first or second
        p, (x1, y1), (x2, y2) = self.p, first, second
        if x1 == x2:
            return self.multiply(2, first) if (y1 + y2) % p else None
        slope = (y2 - y1) * pow(x2 - x1, -1, p)
        x = (slope**2 - x1 - x2) % p
        return x, (slope * (x1 - x) - y1) % p

    def _double(self, x, z):
        a, b, xx, zz = self.a, self.b, x * x, z * z
        doubled = (xx - a * zz) ** 2 - 8 * b * x * z * zz, 4 * z * (x * (xx + a * zz) + b * z * zz)
        return doubled[0] % self.p, doubled[1] % self.p

    def _sum(self, x1, z1, x2, z2, x_of_difference):
        """Izu and Takagi's two differential additions. One divides by the difference's x."""
        xx, zz, xz, zx = (each % self.p for each in (x1 * x2, z1 * z2, x1 * z2, x2 * z1))
        gap = (xz - zx) ** 2
        if "x-zero-ladder" in FAULTS:
            x, z = (xx - self.a * zz) ** 2 - 4 * self.b * zz * (xz + zx), x_of_difference * gap
        else:
            x = 2 * (xz + zx) * (xx + self.a * zz) + 4 * self.b * zz * zz - x_of_difference * gap
            z = gap
        return x % self.p, z % self.p

    def multiply(self, scalar, point):
        """Montgomery's ladder, on a scalar that is padded to a fixed length."""
        pad = self.n if "padded-by-order" in FAULTS else self.n * self.h
        scalar += pad if (scalar + pad).bit_length() > pad.bit_length() else 2 * pad
        p, (x, y) = self.p, point
        low, high = (x, 1), self._double(x, 1)
        for bit in f"{scalar:b}"[1:]:
            both = self._sum(*low, *high, x)
            low, high = (both, self._double(*high)) if bit == "1" else (self._double(*low), both)
        if not low[1]:
            return None
        if not high[1]:
            return x, -y % p
        x1, x2 = (top * pow(bottom, -1, p) % p for top, bottom in (low, high))
        twice_y_y1 = 2 * self.b + (self.a + x * x1) * (x + x1) - x2 * (x - x1) ** 2
        return x1, twice_y_y1 * pow(2 * y, -1, p) % p


class Library(Group):
    """Each public method with bytes for arguments is an operation of the protocol."""

    def _key(self, data):
        require(0 < number(data) < self.n)
        return number(data)

    def _valid(self, data):
        point = self.decode(data)
        require(self.h == 1 or self.multiply(self.n, point) is None)
        return point

    def _product(self, scalar, point, order="big"):
        product = self.multiply(scalar, point)
        require(product)
        return b"".join(each.to_bytes(self.size, order) for each in product)

    def public_key(self, key):
        return b"\x04" + self._product(self._key(key), self.generator)

    def validate(self, point):
        self._valid(point)

    def ecdh(self, key, point):
        return self._product(self._key(key), self._valid(point))[: self.size]

    def ecdh_cofactor(self, key, point):
        return self._product(self.h * self._key(key), self.decode(point))[: self.size]

    def vko(self, key, point, ukm):
        scalar = number(ukm, "little") * self._key(key)
        if "absorbed-cofactor" in FAULTS:
            scalar = self.h * scalar % self.n
        else:
            scalar = self.h * (scalar % self.n)
        return self.vko_hash(self._product(scalar, self.decode(point), "little"))

    def vko_hash(self, data):
        return hashlib.sha256(data).digest()

    def _r(self, nonce):
        return number(self._product(nonce, self.generator)[: self.size]) % self.n

    def _pair(self, *values):
        return b"".join((each % self.n).to_bytes(self.width, "big") for each in values)

    def _halves(self, signature):
        return self._key(signature[: self.width]), self._key(signature[self.width :])

    def _check(self, u, v, point, r):
        terms = (u, self.generator), (v, self._valid(point))
        total = self.add(*(self.multiply(scalar % self.n, base) for scalar, base in terms))
        require(total and total[0] % self.n == r)

    def _leftmost(self, data):
        return number(data) >> max(0, 8 * len(data) - self.n.bit_length())

    def ecdsa_sign(self, key, digest, nonce):
        r = self._r(number(nonce))
        s = (self._leftmost(digest) + r * self._key(key)) * pow(number(nonce), -1, self.n)
        return self._pair(r, s)

    def ecdsa_sign_rfc6979(self, key, hash, message):
        digest = hashlib.new(hash, message).digest()
        k, v = bytes(len(digest)), b"\x01" * len(digest)
        for separator in (b"\x00", b"\x01"):
            k = hmac.digest(k, v + separator + key + self._pair(self._leftmost(digest)), hash)
            v = hmac.digest(k, v, hash)
        while True:
            stream = b""
            while len(stream) < self.width:
                stream += (v := hmac.digest(k, v, hash))
            if 0 < (nonce := self._leftmost(stream)) < self.n:
                return self.ecdsa_sign(key, digest, self._pair(nonce))
            k = hmac.digest(k, v + b"\x00", hash)
            v = hmac.digest(k, v, hash)

    def ecdsa_verify(self, point, digest, signature):
        r, s = self._halves(signature)
        inverse = pow(s, -1, self.n)
        self._check(self._leftmost(digest) * inverse, r * inverse, point, r)

    def gost_sign(self, key, digest, nonce):
        r, e = self._r(number(nonce)), number(digest, "little") % self.n or 1
        return self._pair(r * self._key(key) + number(nonce) * e, r)

    def gost_verify(self, point, digest, signature):
        s, r = self._halves(signature)
        inverse = pow(number(digest, "little") % self.n or 1, -1, self.n)
        self._check(s * inverse, -r * inverse, point, r)


def serve():
    for line in sys.stdin:
        operation, *words = line.split()
        if operation == "curve":
            library = Library(*map(bytes.fromhex, words[3:]))
            print("ok" if words[2] == "prime" and library.p % 4 == 3 else "skip", flush=True)
            continue
        inputs = [each if each[0] == "s" else bytes.fromhex(each.strip("-")) for each in words]
        try:
            output = getattr(library, operation.replace("-", "_"))(*inputs)
            print("ok", (output or b"").hex(), flush=True)
        except Refused:
            print("refuse", flush=True)


if __name__ == "__main__":
    serve()
