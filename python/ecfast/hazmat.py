# SPDX-License-Identifier: MPL-2.0
"""Calls that give away the private key when they are misused."""

from ecfast import _schemes
from ecfast._base import errors, values
from ecfast._curve import scalar
from ecfast._keys import private
from ecfast._schemes import signature_forms

__all__ = ["gost_sign_with_nonce", "sign_with_nonce", "sm2_sign_with_nonce"]


def sign_with_nonce(
    key: private.PrivateKey,
    digest: values.BytesLike,
    nonce: scalar.Multiplier,
    *,
    format: signature_forms.SignatureFormat | None = None,
    scheme: _schemes.SchemeChoice = None,
) -> bytes:
    """Like `key.sign_digest`, with the given nonce. This is for known-answer tests.

    A nonce that is known, biased or used twice reveals the key.
    """
    curve = private.expect(private.PrivateKey, key).curve
    scheme = _schemes.chosen(curve, scheme)
    format, digest = _schemes.format_of(scheme, format), _schemes.checked_digest(digest, scheme)
    if scheme == "sm2":
        _schemes.check_sm2_key(curve, key._xy)
    candidate = private.unreduced(curve, nonce)
    if (raw := curve._core.sign(key._secret, candidate.memory, 0, digest, scheme)) is None:
        raise errors.Error(
            "the nonce is outside [1, order - 1], or makes r or s (or SM2's r + s) zero"
        )
    return signature_forms.encode(raw, format)


def sm2_sign_with_nonce(
    key: private.PrivateKey,
    digest: values.BytesLike,
    nonce: scalar.Multiplier,
    *,
    format: signature_forms.SignatureFormat = "der",
) -> bytes:
    """Like `sign_with_nonce`, for `sm2.sign_digest`."""
    return sign_with_nonce(key, digest, nonce, format=format, scheme="sm2")


def gost_sign_with_nonce(
    key: private.PrivateKey, digest: values.BytesLike, nonce: scalar.Multiplier
) -> bytes:
    """Like `sign_with_nonce`, for `gost.sign_digest`."""
    return sign_with_nonce(key, digest, nonce, scheme="gost")
