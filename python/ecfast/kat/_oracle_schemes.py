# SPDX-License-Identifier: MPL-2.0
"""SM2 signatures, GOST R 34.10-2012 and VKO on the oracle, as their standards word them.

A signature is (r, s). Signing gives None if the key or the nonce cannot be used.
"""

import hashlib

from ecfast._catalogue import CurveParams
from ecfast.kat._oracle import Affine, Element, Oracle


def sm2_digest(params: CurveParams, public: Affine, identity: bytes, message: bytes) -> int:
    """GB/T 32918.2's e: the hash of the signer's Z and the message."""
    assert params.p is not None
    width = (params.p.bit_length() + 7) // 8
    numbers = (params.a, params.b, params.gx, params.gy, *public)
    signer = (8 * len(identity)).to_bytes(2, "big") + identity
    signer += b"".join(number.to_bytes(width, "big") for number in numbers)
    z = hashlib.new("sm3", signer).digest()
    return int.from_bytes(hashlib.new("sm3", z + message).digest(), "big")


def sm2_sign(oracle: Oracle, key: int, e: int, nonce: int) -> tuple[int, int] | None:
    n, commitment = oracle.n, oracle.multiply(nonce, oracle.generator)
    if commitment is None or not 0 < key < n - 1:
        return None
    r = (e + commitment[0]) % n
    s = oracle.divide(nonce - r * key, 1 + key)
    return (r, s) if r and s and r + nonce != n else None


def sm2_verify(oracle: Oracle, public: Affine, e: int, r: int, s: int) -> bool:
    n = oracle.n
    if not (0 < r < n and 0 < s < n) or r + s == n:
        return False
    commitment = oracle.combine([(s, oracle.generator), ((r + s) % n, public)])
    return commitment is not None and (e + commitment[0]) % n == r


def gost_digest(oracle: Oracle, digest: bytes) -> int:
    """RFC 7091's e. A GOST hash function writes the least significant byte first."""
    return int.from_bytes(digest, "little") % oracle.n or 1


def gost_sign(oracle: Oracle, key: int, digest: bytes, nonce: int) -> tuple[int, int] | None:
    """RFC 7091, 6.1."""
    commitment = oracle.multiply(nonce, oracle.generator)
    if commitment is None:
        return None
    r = commitment[0] % oracle.n
    s = (r * key + nonce * gost_digest(oracle, digest)) % oracle.n
    return (r, s) if r and s else None


def gost_verify(oracle: Oracle, public: Affine, digest: bytes, r: int, s: int) -> bool:
    """RFC 7091, 6.2."""
    if not (0 < r < oracle.n and 0 < s < oracle.n):
        return False
    e = gost_digest(oracle, digest)
    terms = [(oracle.divide(s, e), oracle.generator), (oracle.divide(-r, e), public)]
    commitment = oracle.combine(terms)
    return commitment is not None and commitment[0] % oracle.n == r


def vko(oracle: Oracle, key: int, peer: Affine, ukm: bytes) -> Element:
    """RFC 7836's K, as its erratum has it: the cofactor comes after the reduction."""
    scalar = int.from_bytes(ukm, "little") * key % oracle.n
    return oracle.multiply(oracle.cofactor, oracle.multiply(scalar, peer))
