# SPDX-License-Identifier: MPL-2.0
"""Calls that give away the private key when they are misused."""

from typing import SupportsIndex

from ecfast import _curve, _errors, _keys, _signatures, _values

__all__ = ["sign_with_nonce"]


def sign_with_nonce(
    key: _keys.PrivateKey,
    digest: _values.BytesLike,
    nonce: SupportsIndex,
    *,
    format: _signatures.SignatureFormat = "der",
) -> bytes:
    """Sign a digest with the given ECDSA nonce. This is for known-answer tests.

    A nonce that is known, biased or used twice reveals the key.
    """
    core, digest = key.curve._core, _keys.checked_digest(digest)
    candidate = _curve.to_fixed_bytes(nonce, core.order_bytes)
    if candidate is None or (raw := core.sign(key._secret, candidate, 0, digest)) is None:
        raise _errors.Error("the nonce is outside [1, order - 1], or makes r or s zero")
    return _signatures.encode(raw, format)
