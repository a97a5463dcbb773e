# SPDX-License-Identifier: MPL-2.0
"""SM2 signatures (GB/T 32918.2), with ordinary keys on any curve."""

from ecfast import _national, _signatures
from ecfast._errors import Error, InvalidSignature
from ecfast._hashes import Hash, HashChoice, choose_hash
from ecfast._keys import PublicKey
from ecfast._private_key import PrivateKey
from ecfast._rfc6979 import ExtraEntropy
from ecfast._signatures import SignatureFormat
from ecfast._values import BytesLike, as_bytes

__all__ = ["DEFAULT_ID", "identity_digest", "sign", "sign_digest", "verify", "verify_digest"]

DEFAULT_ID = b"1234567812345678"

_MAX_ID_BYTES = 0xFFFF // 8  # its length in bits must fit in two bytes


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
    digest = _digest(_national.expect(PrivateKey, key).public_key(), message, id, hash)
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
    try:
        verify_digest(public, signature, _digest(public, message, id, hash), format=format)
    except InvalidSignature as error:
        raise _signatures.assuming(error, "SM2", _hash(hash, public).name, format) from None


def identity_digest(
    public: PublicKey, *, id: BytesLike = DEFAULT_ID, hash: HashChoice = "sm3"
) -> bytes:
    """Return the standard's Z, which goes into the hash ahead of the message."""
    curve, id = _national.expect(PublicKey, public).curve, as_bytes(id)
    if len(id) > _MAX_ID_BYTES:
        raise Error(f"an SM2 id has at most {_MAX_ID_BYTES} bytes, not {len(id)}")
    a, b = (c.to_bytes(curve._core.field_bytes, "big") for c in (curve.a, curve.b))
    data = (8 * len(id)).to_bytes(2, "big") + id + a + b + curve._generator + public._xy
    return _hash(hash, public).digest(data)


def sign_digest(
    key: PrivateKey,
    digest: BytesLike,
    *,
    format: SignatureFormat = "der",
    extra_entropy: ExtraEntropy = False,
) -> bytes:
    """Like `sign`, given the hash of `identity_digest` followed by the message."""
    _national.check_sm2_key(key)
    return _signatures.encode(_national.sign("sm2", key, digest, extra_entropy), format)


def verify_digest(
    public: PublicKey, signature: BytesLike, digest: BytesLike, *, format: SignatureFormat = "der"
) -> None:
    """Like `verify`, given the hash of `identity_digest` followed by the message."""
    _national.verify("sm2", public, signature, digest, format)


def _hash(choice: HashChoice, public: PublicKey) -> Hash:
    return choose_hash("sm3" if choice is None else choice, public.curve.order)


def _digest(public: PublicKey, message: BytesLike, id: BytesLike, hash: HashChoice) -> bytes:
    z = identity_digest(public, id=id, hash=hash)
    return _hash(hash, public).digest(message, prefix=z)
