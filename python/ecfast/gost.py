# SPDX-License-Identifier: MPL-2.0
"""GOST R 34.10-2012 signatures and VKO agreement, with ordinary keys on any curve.

Bytes are in the orders that GOST's certificates and protocols use: the numbers of a signature are
big-endian, and all others are little-endian.
"""

from ecfast import _curve
from ecfast._base.errors import Error, InvalidKey, InvalidPoint
from ecfast._base.values import BytesLike, as_bytes, as_operand, reverse_each_half
from ecfast._curve import Curve
from ecfast._keys import PublicKey
from ecfast._keys.private import PrivateKey, expect
from ecfast._schemes.hashes import HashChoice, choose_hash
from ecfast._schemes.rfc6979 import ExtraEntropy
from ecfast._schemes.streebog import streebog256, streebog512

__all__ = [
    "decode_public_key",
    "encode_public_key",
    "exchange",
    "sign",
    "sign_digest",
    "streebog256",
    "streebog512",
    "verify",
    "verify_digest",
    "vko",
]


def sign(
    key: PrivateKey,
    message: BytesLike,
    *,
    hash: HashChoice = None,
    extra_entropy: ExtraEntropy = False,
) -> bytes:
    """Return s || r. The default hash is the Streebog whose size suits the curve."""
    return expect(PrivateKey, key).sign(
        message, hash=hash, extra_entropy=extra_entropy, scheme="gost"
    )


def verify(
    public: PublicKey, signature: BytesLike, message: BytesLike, *, hash: HashChoice = None
) -> None:
    """Raise InvalidSignature unless this key signed the message."""
    expect(PublicKey, public).verify(signature, message, hash=hash, scheme="gost")


def sign_digest(
    key: PrivateKey, digest: BytesLike, *, extra_entropy: ExtraEntropy = False
) -> bytes:
    """Return s || r for a digest as Streebog writes it.

    The nonce is deterministic, unless `extra_entropy` adds bytes to it or is True for fresh ones.
    """
    return expect(PrivateKey, key).sign_digest(digest, extra_entropy=extra_entropy, scheme="gost")


def verify_digest(public: PublicKey, signature: BytesLike, digest: BytesLike) -> None:
    """Raise InvalidSignature unless this key signed the digest."""
    expect(PublicKey, public).verify_digest(signature, digest, scheme="gost")


def vko(
    key: PrivateKey, peer_public: PublicKey, ukm: BytesLike = b"\x01", *, hash: HashChoice = None
) -> bytes:
    """Return the key of RFC 7836: the hash of what `exchange` gives, by default Streebog-256's."""
    shared = exchange(key, peer_public, ukm)
    return choose_hash(streebog256 if hash is None else hash, key.curve.order).digest(shared)


def exchange(key: PrivateKey, peer_public: PublicKey, ukm: BytesLike = b"\x01") -> bytes:
    """Return x || y of cofactor * (ukm * key mod order) * peer, which `vko` hashes."""
    curve = expect(PrivateKey, key).curve
    if expect(PublicKey, peer_public).curve != curve:
        raise InvalidKey(f"the peer's key is on {peer_public.curve.name}, not {curve.name}")
    shared = curve._core.vko(key._secret, peer_public._xy, as_operand(ukm, "the UKM"))
    if shared is None:
        raise Error("the UKM is zero modulo the order")
    return shared


def encode_public_key(public: PublicKey) -> bytes:
    """Return x || y, each little-endian, as inside a GOST certificate."""
    return reverse_each_half(expect(PublicKey, public)._xy)


def decode_public_key(curve: Curve | str, data: BytesLike) -> PublicKey:
    """Read what `encode_public_key` writes, or raise InvalidPoint."""
    curve, data = _curve.curve(curve), as_bytes(data)
    length = 2 * curve._core.field_bytes
    if len(data) != length:
        raise InvalidPoint(f"a GOST public key on {curve.name} has {length} bytes, not {len(data)}")
    return PublicKey.from_bytes(curve, b"\x04" + reverse_each_half(data))
