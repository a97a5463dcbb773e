# SPDX-License-Identifier: MPL-2.0
"""Calls to freebl at the edges of what it accepts, in the terms of freebl_driver.c.

Each family yields (verdict, operation, item...). The verdict is True or False where mathematics
decides it, and None where only stock NSS does. An item is bytes, or None for one without data.
"""

import random

from nss.drivers import der_of_curve
from nss.reference import Reference


def trimmed(value):
    return value.to_bytes((value.bit_length() + 7) // 8, "big")


class OddInputs:
    def __init__(self, curve):
        self.curve = curve
        self.random = random.Random(curve.name)
        self.key, self.nonce = (self.random.randrange(curve.n // 2, curve.n) for _ in range(2))
        self.public = curve.times_base(self.key)
        self.digest = self.random.randbytes(32)
        self.room = bytes(2 * curve.width)

    def signature(self, r, s, width=None):
        return b"".join(half.to_bytes(width or self.curve.width, "big") for half in (r, s))

    def scalars(self):
        curve, n, width = self.curve, self.curve.n, self.curve.width
        edges = [0, 1, 2, n // 2, n // 2 + 1, n - 2, n - 1, n, n + 1, curve.p, 256**width - 1]
        edges += [2**bit - less for bit in range(64, n.bit_length(), 64) for less in (0, 1)]
        for value in [*edges, self.key]:
            whole = curve.number(value)
            yield from (whole, trimmed(value), b"\0" + whole, b"\0\0" + whole)
            yield from (b"\1" + whole, whole + b"\0", whole[:-1])
        yield from (None, b"\0", self.random.randbytes(4 * width))

    def points(self):
        curve, p = self.curve, self.curve.p
        good = curve.point(self.public)
        yield from (bytes([prefix]) + good[1:] for prefix in (0, 1, 2, 3, 4, 5, 6, 7, 0x84, 0xFF))
        yield from (bytes([prefix]) + good[1 : 1 + curve.width] for prefix in (2, 3, 4))
        yield from (None, b"", b"\0", b"\4", good[1:], good[:-1], good + b"\0", b"\4" + good)
        for point in (self.public, curve.first_point_from(0), curve.first_point_from(curve.n)):
            x, y = point
            pairs = [(x, p - y), (x, y ^ 1), (x ^ 1, y), (y, x), (x + p, y), (x, y + p), (x, 0)]
            for pair in [(x, y), *pairs, (0, 0), (p, p)]:
                if max(pair) < 256**curve.width:
                    yield b"\4" + b"".join(map(curve.number, pair))

    def digests(self):
        curve, width = self.curve, self.curve.width
        for length in (1, 20, 32, 48, 64, width - 1, width, width + 1, 200):
            body = self.random.randbytes(length)
            yield from (body, bytes(length), b"\xff" * length, b"\0" + body[1:])
        yield from (curve.digest_of(curve.n + offset) for offset in (-1, 0, 1))

    def keys(self):
        curve = self.curve
        peer, nonce = curve.point(self.public), curve.number(self.nonce)
        for key in self.scalars():
            yield None, "new_key", key
            yield None, "public_key", key, peer
            yield None, "derive", key, peer
            yield None, "sign", key, nonce, self.digest, self.room

    def nonces(self):
        curve, key = self.curve, self.curve.number(self.key)
        for nonce in self.scalars():
            yield None, "sign", key, nonce, self.digest, self.room
        r, _ = curve.sign(self.key, self.digest, self.nonce)
        makes_s_zero = curve.digest_of(-r * self.key % curve.n)
        yield False, "sign", key, curve.number(self.nonce), makes_s_zero, self.room
        # Some releases sign with a key of zero. These digests are the edges of that.
        for value in (0, 1, r, curve.n - r, curve.n - r - 1, curve.n - r + 1, curve.n - 1):
            yield None, "sign", b"\0", curve.number(self.nonce), curve.digest_of(value), self.room

    def peers(self):
        curve, key = self.curve, self.curve.number(self.key)
        signature = self.signature(*curve.sign(self.key, self.digest, self.nonce))
        for point in self.points():
            yield None, "validate", point
            yield None, "derive", key, point
            yield None, "derive", key, point, b"with cofactor"
            yield None, "verify", point, signature, self.digest
        for x in (0, 1, 256 ** (curve.width - 2)):  # secrets that are zero, or start with zeros
            peer = curve.multiply(curve.divide(1, self.key), curve.first_point_from(x))
            yield True, "derive", key, curve.point(peer)

    def compressed_points(self):
        curve, room = self.curve, self.room + b"\0"
        for point in self.points():
            for form in (point, point and point[: 1 + curve.width]):
                yield None, "decompress", form, room
        for x in [*range(8), curve.p - 1, curve.p, curve.p + 3, 256**curve.width - 1]:
            for prefix in (b"\2", b"\3"):
                valid = x < curve.p and bool(list(curve.points_with_x(x)))
                yield valid, "decompress", prefix + curve.number(x), room
        for buffer in (None, b"", room[1:], room + b"\0"):
            for prefix in (b"\2", b"\4"):
                yield False, "decompress", prefix + curve.number(self.public[0]), buffer

    def digest_lengths(self):
        curve = self.curve
        key, nonce = curve.number(self.key), curve.number(self.nonce)
        for digest in [*self.digests(), b"", None]:
            signature = self.signature(*curve.sign(self.key, digest or b"\0", self.nonce))
            yield bool(digest), "sign", key, nonce, digest, self.room
            yield bool(digest), "verify", curve.point(self.public), signature, digest

    def buffers(self):
        key, nonce = self.curve.number(self.key), self.curve.number(self.nonce)
        for buffer in [None, b"", *(bytes(len(self.room) + more) for more in (-1, 0, 1, 2, 100))]:
            yield None, "public_key", key, buffer
            yield None, "sign", key, nonce, self.digest, buffer

    def signature_forms(self):
        curve, n, public = self.curve, self.curve.n, self.curve.point(self.public)
        r, s = curve.sign(self.key, self.digest, self.nonce)
        good = self.signature(r, s)
        yield True, "verify", public, good, self.digest
        yield True, "verify", public, self.signature(r, n - s), self.digest
        wrong = [None, b"", b"\1", good[1:], good[:-1], good[2:], good + b"\0", good + b"\0\0"]
        wrong.append(self.signature(r, s, curve.width + 1))
        for half in (0, 1, n - 1, n, r + n, s + n, 256**curve.width - 1):
            if half < 256**curve.width:
                wrong += [self.signature(*pair) for pair in ((half, s), (r, half), (half, half))]
        for signature in wrong:
            yield False, "verify", public, signature, self.digest

    def rare_signatures(self):
        """Signatures that no signer meets by chance, each with a key that was made to fit it."""
        curve, n = self.curve, self.curve.n

        def verify(verdict, nonce_point, r, s, width=None):
            key = curve.signer(nonce_point, self.digest, r, s)
            return verdict, "verify", curve.point(key), self.signature(r, s, width), self.digest

        low, high = curve.first_point_from(1), curve.first_point_from(n + 1)
        for width in range(1, curve.width + 1):
            yield verify(True, low, low[0], 5, width)
        yield verify(True, high, high[0] - n, self.nonce)  # x >= n
        yield verify(True, high, high[0] - n, n - 1)
        yield verify(False, high, high[0], self.nonce)  # r = x, not reduced
        yield verify(False, low, low[0] + curve.p - n, self.nonce)  # r + n = x modulo p
        yield verify(False, None, self.key, self.nonce)  # the sum is the identity

        point = curve.times_base(self.nonce)
        s = curve.divide(2 * curve.leftmost_bits(self.digest), self.nonce)
        yield verify(True, point, point[0] % n, s)  # the sum is of two equal points
        for key in (1, 2, n - 1):
            signature = self.signature(*curve.sign(key, self.digest, self.nonce))
            yield True, "verify", curve.point(curve.times_base(key)), signature, self.digest


FAMILIES = (
    OddInputs.keys,
    OddInputs.nonces,
    OddInputs.peers,
    OddInputs.compressed_points,
    OddInputs.digest_lengths,
    OddInputs.buffers,
    OddInputs.signature_forms,
    OddInputs.rare_signatures,
)


def calls_of(curve, family, lacks):
    """List each verdict with its call for Driver.ask, but for operations that a release lacks."""
    return [
        (verdict, (operation, der_of_curve(curve), *items))
        for verdict, operation, *items in family(OddInputs(Reference(curve)))
        if operation not in lacks
    ]
