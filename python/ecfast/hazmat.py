# SPDX-License-Identifier: MPL-2.0
"""Calls that give away the private key when they are misused."""

from ecfast import _core, _errors, _keys, _national, _private_key, _scalar, _signatures, _values

__all__ = ["gost_sign_with_nonce", "sign_with_nonce", "sm2_sign_with_nonce"]


def sign_with_nonce(
    key: _private_key.PrivateKey,
    digest: _values.BytesLike,
    nonce: _scalar.Multiplier,
    *,
    format: _signatures.SignatureFormat = "der",
    scheme: _private_key.SchemeChoice = None,
) -> bytes:
    """Sign a digest with the given ECDSA nonce. This is for known-answer tests.

    A nonce that is known, biased or used twice reveals the key. `scheme` is as for `key.sign`.
    """
    _private_key.check_ecdsa_is_meant(_national.expect(_private_key.PrivateKey, key).curve, scheme)
    return _signatures.encode(_sign("ecdsa", key, digest, nonce), format)


def sm2_sign_with_nonce(
    key: _private_key.PrivateKey,
    digest: _values.BytesLike,
    nonce: _scalar.Multiplier,
    *,
    format: _signatures.SignatureFormat = "der",
) -> bytes:
    """Like `sign_with_nonce`, for `sm2.sign_digest`."""
    _national.check_sm2_key(key)
    return _signatures.encode(_sign("sm2", key, digest, nonce), format)


def gost_sign_with_nonce(
    key: _private_key.PrivateKey, digest: _values.BytesLike, nonce: _scalar.Multiplier
) -> bytes:
    """Like `sign_with_nonce`, for `gost.sign_digest`."""
    return _sign("gost", key, digest, nonce)


def _sign(
    scheme: _core.Scheme,
    key: _private_key.PrivateKey,
    digest: _values.BytesLike,
    nonce: _scalar.Multiplier,
) -> bytes:
    curve = _national.expect(_private_key.PrivateKey, key).curve
    digest = _keys.checked_digest(digest) if scheme == "ecdsa" else _national.whole_digest(digest)
    candidate = _private_key.unreduced(curve, nonce)
    if (raw := curve._core.sign(key._secret, candidate.memory, 0, digest, scheme)) is None:
        raise _errors.Error(
            "the nonce is outside [1, order - 1], or makes r or s (or SM2's r + s) zero"
        )
    return raw
