# SPDX-License-Identifier: MPL-2.0
"""What SM2 and GOST signatures have in common: their nonces, and the calls to the core."""

from typing import TypeVar

from ecfast import _rfc6979, _signatures
from ecfast._core import Scheme
from ecfast._errors import InvalidKey, InvalidSignature
from ecfast._hashes import choose_hash
from ecfast._keys import PublicKey, checked_digest
from ecfast._private_key import PrivateKey
from ecfast._rfc6979 import ExtraEntropy
from ecfast._signatures import SignatureFormat
from ecfast._values import BytesLike, as_bytes, as_operand

_Key = TypeVar("_Key", PrivateKey, PublicKey)


def expect(kind: type[_Key], key: _Key) -> _Key:
    if not isinstance(key, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(key).__name__}")
    return key


def whole_digest(digest: BytesLike) -> bytes:
    """Unlike ECDSA, these schemes read every byte of a digest."""
    return checked_digest(as_operand(digest, "the digest"))


def check_sm2_key(key: PrivateKey) -> None:
    """Refuse n - 1, for which SM2 would divide by zero. Its public key, -G, tells it."""
    curve, xy = expect(PrivateKey, key).curve, key.public_key()._xy
    if xy != curve._generator and xy.startswith(curve._generator[: curve._core.field_bytes]):
        raise InvalidKey("an SM2 private key must be in [1, order - 2]")


def sign(scheme: Scheme, key: PrivateKey, digest: BytesLike, extra_entropy: ExtraEntropy) -> bytes:
    """Sign with RFC 6979's generator, whose first HMAC key is a hash in place of zeros.

    That hash sets the nonce apart from those of ECDSA, of the other scheme and of other curves. It
    also covers the whole digest, of which RFC 6979 reads only the leftmost bits.
    """
    curve, digest = expect(PrivateKey, key).curve, whole_digest(digest)
    hash = choose_hash(None, curve.order)
    first_key = hash.new(scheme.encode() + key.public_key()._xy + digest).digest()
    return _rfc6979.sign(
        curve._core, curve.order, key._secret, digest, hash, scheme, first_key, extra_entropy
    )


def verify(
    scheme: Scheme,
    public: PublicKey,
    signature: BytesLike,
    digest: BytesLike,
    format: SignatureFormat,
) -> None:
    core = expect(PublicKey, public).curve._core
    raw = _signatures.decode(as_bytes(signature), format, core.order_bytes)
    if not core.verify(raw, public._xy, whole_digest(digest), scheme):
        raise InvalidSignature("the signature does not match this key and message")
