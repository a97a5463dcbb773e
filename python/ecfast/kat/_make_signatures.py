# SPDX-License-Identifier: MPL-2.0
"""Cases for ECDSA, GOST and SM2 signatures. The oracle gives every verdict."""

import hashlib
import itertools
from collections.abc import Iterator

from ecfast.kat import _oracle_schemes as schemes
from ecfast.kat._cases import HASHES, Case, case, verdict
from ecfast.kat._material import Material, Peer
from ecfast.kat._oracle import Affine

_SM2_ID = b"1234567812345678"


def _spoiled(n: int, r: int, s: int) -> dict[str, tuple[int, int]]:
    """A signature, and what can be made of it without the key."""
    return {
        "a good signature": (r, s),
        "n - s for s": (r, n - s),
        "a changed r": (r ^ 1, s),
        "r and s swapped": (s, r),
        "r + s = n": (r, n - r),
        "r = 0": (0, s),
        "s = 0": (r, 0),
        "r = s = 0": (0, 0),
        "r = n": (n, s),
        "s = n": (r, n),
    }


class Ecdsa:
    """Verifying finds u * G + v * key, and compares its x with r."""

    _NAME = "ecdsa"

    def __init__(self, curve: Material) -> None:
        self.curve = curve

    def _sign(self, key: int, digest: bytes, nonce: int) -> tuple[int, int] | None:
        return self.curve.sign(key, digest, nonce)

    def _verify(self, public: Affine, digest: bytes, r: int, s: int) -> bool:
        return self.curve.verify(public, digest, r, s)

    def _encode(self, r: int, s: int) -> str:
        return self.curve.hex.scalars(r, s)

    def _digest_of(self, value: int) -> bytes:
        spare_bits = -self.curve.n.bit_length() % 8
        return (value << spare_bits).to_bytes(self.curve.hex.order_bytes, "big")

    def _solve(self, u: int, v: int, r: int) -> tuple[int, int]:
        """The digest's value and the s that give these multipliers."""
        s = self.curve.divide(r, v)
        return u * s % self.curve.n, s

    def _multipliers_for_s_of_1(self, e: int, r: int) -> tuple[int, int]:
        return e, r

    def _other_digests(self) -> dict[str, bytes]:
        long = self.curve.draw("long digest", self.curve.hex.order_bytes + 8)
        return {"a long digest that starts with zeros": bytes(2) + long}

    def signed(self, name: str, key: int, digest: bytes, nonce: int) -> Iterator[Case]:
        """Signing and then verifying; or nothing, if this nonce cannot be used."""
        curve = self.curve
        inputs = curve.hex.scalars(key), digest.hex(), curve.hex.scalars(nonce)
        if flaw := curve.key_flaw(key):
            yield case(name, f"{self._NAME}-sign", *inputs, flaw=flaw)
        elif signature := self._sign(key, digest, nonce):
            output = self._encode(*signature)
            yield case(name, f"{self._NAME}-sign", *inputs, output=output)
            public = curve.hex.point(*curve.times(key))
            yield verdict(name, f"{self._NAME}-verify", public, digest.hex(), output, flaw=None)

    def _verified(self, name: str, peer: Peer, digest: bytes, r: int, s: int) -> Case:
        flaw = peer.flaw or (None if self._verify(peer.point, digest, r, s) else "signature")
        inputs = peer.encoded, digest.hex(), self._encode(r, s)
        return verdict(name, f"{self._NAME}-verify", *inputs, flaw=flaw)

    def cases(self) -> Iterator[Case]:
        curve = self.curve
        nonce, e = curve.scalar("nonce"), curve.scalar("digest")
        digest = self._digest_of(e)
        for name, key in curve.edge_keys().items():
            yield from self.signed(name, key, digest, nonce)
        for name, other in {"nonce 1": 1, "nonce n - 1": curve.n - 1}.items():
            yield from self.signed(name, curve.key, digest, other)
        digests = {
            "a digest of 0": self._digest_of(0),
            "a digest of n": self._digest_of(curve.n),
            "a digest of all ones": b"\xff" * len(digest),
        }
        for name, changed in (digests | self._other_digests()).items():
            yield from self.signed(name, curve.key, changed, nonce)

        signer = curve.peer("", curve.public)
        if signature := self._sign(curve.key, digest, nonce):
            for name, (r, s) in _spoiled(curve.n, *signature).items():
                yield self._verified(name, signer, digest, r, s)
            yield self._verified("a changed digest", signer, self._digest_of(e ^ 1), *signature)
            yield self._verified("another key", curve.other, digest, *signature)
        yield from self._with_chosen_multipliers(signer)
        yield from self._with_chosen_commitments(e)

    def _with_chosen_multipliers(self, signer: Peer) -> Iterator[Case]:
        """Anyone can make a signature for given u and v, if the digest may be any value."""
        curve = self.curve
        # A multiple of the cofactor hides a key's part of small order from a lax verifier.
        v = curve.cofactor * (curve.scalar("v") % 0x10000 + 1)
        chosen = [(f"the key is {peer.name}", peer, curve.key) for peer in curve.peers]
        chosen += [
            ("the sum is a doubling", signer, v * curve.key % curve.n),
            ("the sum is the identity", signer, -v * curve.key % curve.n),
        ]
        for name, peer, u in chosen:
            commitment = curve.combine([(u, curve.generator), (v, peer.point)])
            r = (commitment or curve.generator)[0] % curve.n
            if r and v % curve.n:
                e, s = self._solve(u, v, r)
                yield self._verified(name, peer, self._digest_of(e), r, s)

    def _with_chosen_commitments(self, e: int) -> Iterator[Case]:
        """Signatures with s = 1 whose sum is at an edge, under the keys that make them valid."""
        curve, n, digest = self.curve, self.curve.n, self._digest_of(e)
        for edge, commitment in curve.edge_points.items():
            r = commitment[0] % n
            u, v = self._multipliers_for_s_of_1(e, r or 1)
            rest = curve.add(commitment, curve.times(-u))
            if rest is None:
                continue
            key = curve.times(curve.divide(1, v), rest)
            peer = Peer("", curve.hex.point(*key), key, None)
            variants = {
                "": (r, 1),
                ", and r + n for r": (r + n, 1),
                ", and s + n for s": (r, 1 + n),
            }
            for name, signature in variants.items():
                if max(signature).bit_length() <= 8 * curve.hex.order_bytes:
                    yield self._verified(f"the sum has {edge}{name}", peer, digest, *signature)


class Gost(Ecdsa):
    """The same cases, by GOST's equations. Its signature is s and then r."""

    _NAME = "gost"

    def _sign(self, key: int, digest: bytes, nonce: int) -> tuple[int, int] | None:
        return schemes.gost_sign(self.curve, key, digest, nonce)

    def _verify(self, public: Affine, digest: bytes, r: int, s: int) -> bool:
        return schemes.gost_verify(self.curve, public, digest, r, s)

    def _encode(self, r: int, s: int) -> str:
        return self.curve.hex.scalars(s, r)

    def _digest_of(self, value: int) -> bytes:
        return value.to_bytes(self.curve.hex.order_bytes, "little")

    def _solve(self, u: int, v: int, r: int) -> tuple[int, int]:
        e = self.curve.divide(-r, v)
        return e, u * e % self.curve.n

    def _multipliers_for_s_of_1(self, e: int, r: int) -> tuple[int, int]:
        return self.curve.divide(1, e), self.curve.divide(-r, e)

    def _other_digests(self) -> dict[str, bytes]:
        return {}


def rfc6979_cases(curve: Material) -> Iterator[Case]:
    def signed(name: str, hash: str, message: bytes) -> Iterator[Case]:
        digest = hashlib.new(hash, message).digest()
        inputs = curve.hex.scalars(curve.key), hash, message.hex()
        # A toy curve may have no usable nonce at all.
        for nonce in itertools.islice(curve.nonces(curve.key, digest, hash), 256):
            if signature := curve.sign(curve.key, digest, nonce):
                yield case(
                    name, "ecdsa-sign-rfc6979", *inputs, output=curve.hex.scalars(*signature)
                )
                return

    def first_candidate(message: bytes) -> int:
        return next(curve.nonces(curve.key, hashlib.sha256(message).digest(), "sha256"))

    for hash in HASHES:
        yield from signed(hash, hash, curve.draw("message", 16))
    yield from signed("an empty message", "sha256", b"")

    # Where the order is just below a power of two, no search finds the second kind.
    messages = [curve.draw(f"message {index}", 16) for index in range(1024)]
    kinds = {
        "starts with zeros": range(curve.n >> 8),
        "is out of range": range(curve.n, 2 * curve.n),
    }
    for name, wanted in kinds.items():
        found = (message for message in messages if first_candidate(message) in wanted)
        for message in itertools.islice(found, 1):
            yield from signed(f"a first candidate that {name}", "sha256", message)


def sm2_cases(curve: Material) -> Iterator[Case]:
    nonce, text = curve.scalar("nonce"), curve.draw("message", 16)

    def sign(key: int, identity: bytes, message: bytes) -> tuple[int, int] | None:
        if curve.key_flaw(key):
            return None
        e = schemes.sm2_digest(curve.params, curve.times(key), identity, message)
        return schemes.sm2_sign(curve, key, e, nonce)

    def verified(name: str, peer: Peer, identity: bytes, message: bytes, r: int, s: int) -> Case:
        e = schemes.sm2_digest(curve.params, peer.point, identity, message)
        flaw = peer.flaw or (
            None if schemes.sm2_verify(curve, peer.point, e, r, s) else "signature"
        )
        inputs = peer.encoded, identity.hex(), message.hex(), curve.hex.scalars(r, s)
        return verdict(name, "sm2-verify", *inputs, flaw=flaw)

    keys = curve.edge_keys() | {"key n - 2": curve.n - 2}
    requests = {name: (key, _SM2_ID, text) for name, key in keys.items()} | {
        "an empty ID": (curve.key, b"", text),
        "an ID of 40 bytes": (curve.key, curve.draw("id", 40), text),
        "an empty message": (curve.key, _SM2_ID, b""),
    }
    for name, (key, identity, message) in requests.items():
        inputs = curve.hex.scalars(key), identity.hex(), message.hex(), curve.hex.scalars(nonce)
        if signature := sign(key, identity, message):
            yield case(name, "sm2-sign", *inputs, output=curve.hex.scalars(*signature))
            yield verified(name, curve.peer("", curve.times(key)), identity, message, *signature)
        else:
            yield case(name, "sm2-sign", *inputs, flaw="key")

    signer, signature = curve.peer("", curve.public), sign(curve.key, _SM2_ID, text)
    assert signature is not None
    for name, (r, s) in _spoiled(curve.n, *signature).items():
        yield verified(name, signer, _SM2_ID, text, r, s)
    yield verified("a changed ID", signer, _SM2_ID[1:], text, *signature)
    yield verified("a changed message", signer, _SM2_ID, text[1:], *signature)
    yield verified("another key", curve.other, _SM2_ID, text, *signature)
