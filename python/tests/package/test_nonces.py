# SPDX-License-Identifier: MPL-2.0
"""RFC 6979 with every hash of hashlib, and with extra entropy, against the `hmac` module."""

import hashlib
import hmac

import pytest

from ecfast import PrivateKey, hazmat

KEY = PrivateKey.from_int("secp256k1", 0xC0FFEE)
FIXED_LENGTH = sorted(name for name in hashlib.algorithms_available if "shake" not in name)


def expected(digest, hash, extra=b""):
    """On this curve the first candidate is in range, except with negligible probability."""
    seed = KEY.to_int().to_bytes(32, "big") + digest[:32].rjust(32, b"\0") + extra
    k, v = bytes(len(digest)), b"\1" * len(digest)
    for separator in (b"\0", b"\1"):
        k = hmac.digest(k, v + separator + seed, hash)
        v = hmac.digest(k, v, hash)
    candidate = b"".join(v := hmac.digest(k, v, hash) for _ in range(2))
    return hazmat.sign_with_nonce(KEY, digest, int.from_bytes(candidate[:32], "big"))


@pytest.mark.parametrize("hash", FIXED_LENGTH)
def test_any_hash(hash):
    signature = KEY.sign(b"m", hash=hash)
    assert signature == expected(hashlib.new(hash, b"m").digest(), hash)
    KEY.public_key().verify(signature, b"m", hash=hash)


@pytest.mark.parametrize("extra", [b"", b"\0", bytearray(range(200))])
def test_given_entropy(extra):
    digest = hashlib.sha256(b"m").digest()
    signature = expected(digest, "sha256", extra)
    assert KEY.sign(b"m", extra_entropy=extra) == signature
    assert KEY.sign_digest(digest, extra_entropy=extra) == signature


def test_fresh_entropy():
    signatures = {KEY.sign(b"m", extra_entropy=True) for _ in range(3)} | {KEY.sign(b"m")}
    assert len(signatures) == 4
    for signature in signatures:
        KEY.public_key().verify(signature, b"m")
