# SPDX-License-Identifier: MPL-2.0
"""SM2 signatures (GB/T 32918.2), with ordinary keys on any curve."""

from ecfast import _schemes
from ecfast._base.values import BytesLike
from ecfast._keys import PublicKey
from ecfast._keys.private import PrivateKey, expect
from ecfast._schemes.hashes import HashChoice
from ecfast._schemes.rfc6979 import ExtraEntropy
from ecfast._schemes.signature_forms import SignatureFormat

__all__ = ["DEFAULT_ID", "identity_digest", "sign", "sign_digest", "verify", "verify_digest"]

DEFAULT_ID = _schemes.SM2_ID


def sign(
    key: PrivateKey,
    message: BytesLike,
    *,
    id: BytesLike = DEFAULT_ID,
    hash: HashChoice = "sm3",
    format: SignatureFormat = "der",
    extra_entropy: ExtraEntropy = False,
) -> bytes:
    """Sign as the holder of `id`, which may be empty.

    The nonce is deterministic, unless `extra_entropy` adds bytes to it or is True for fresh ones.
    """
    z = identity_digest(expect(PrivateKey, key).public_key(), id=id, hash=hash)
    digest = _schemes.hash_of("sm2", key.curve, hash).digest(message, z)
    return sign_digest(key, digest, format=format, extra_entropy=extra_entropy)


def verify(
    public: PublicKey,
    signature: BytesLike,
    message: BytesLike,
    *,
    id: BytesLike = DEFAULT_ID,
    hash: HashChoice = "sm3",
    format: SignatureFormat = "der",
) -> None:
    """Raise InvalidSignature unless this key signed the message under this `id`."""
    expect(PublicKey, public)._verify_message("sm2", signature, message, hash, format, False, id)


def identity_digest(
    public: PublicKey, *, id: BytesLike = DEFAULT_ID, hash: HashChoice = "sm3"
) -> bytes:
    """Return the standard's Z, which goes into the hash ahead of the message."""
    curve = expect(PublicKey, public).curve
    return _schemes.prefix_of("sm2", curve, public._xy, _schemes.hash_of("sm2", curve, hash), id)


def sign_digest(
    key: PrivateKey,
    digest: BytesLike,
    *,
    format: SignatureFormat = "der",
    extra_entropy: ExtraEntropy = False,
) -> bytes:
    """Like `sign`, given the hash of `identity_digest` followed by the message."""
    return expect(PrivateKey, key).sign_digest(
        digest, format=format, extra_entropy=extra_entropy, scheme="sm2"
    )


def verify_digest(
    public: PublicKey, signature: BytesLike, digest: BytesLike, *, format: SignatureFormat = "der"
) -> None:
    """Like `verify`, given the hash of `identity_digest` followed by the message."""
    expect(PublicKey, public).verify_digest(signature, digest, format=format, scheme="sm2")
