# SPDX-License-Identifier: MPL-2.0
"""RFC 6979 with every hash of hashlib, and with extra entropy, against the `hmac` module."""

import hashlib
import hmac
import itertools

import pytest

from ecfast import PrivateKey, hazmat
from ecfast._schemes.hashes import choose_hash

KEY = PrivateKey.from_int("secp256k1", 0xC0FFEE)
FIXED_LENGTH = sorted(name for name in hashlib.algorithms_available if "shake" not in name)


def nonces(key, digest, hash, extra=b""):
    """Each candidate of section 3.2 that is in range."""
    order, hash_bytes = key.curve.order, hashlib.new(hash).digest_size
    size = (order.bit_length() + 7) // 8

    def bits2int(data):
        return int.from_bytes(data, "big") >> max(0, 8 * len(data) - order.bit_length())

    seed = key.to_int().to_bytes(size, "big") + (bits2int(digest) % order).to_bytes(size, "big")
    k, v = bytes(hash_bytes), b"\1" * hash_bytes
    for separator in (b"\0", b"\1"):
        k = hmac.digest(k, v + separator + seed + extra, hash)
        v = hmac.digest(k, v, hash)
    while True:
        candidate = bits2int(
            b"".join(v := hmac.digest(k, v, hash) for _ in range(0, size, hash_bytes))
        )
        if 0 < candidate < order:
            yield candidate
        k = hmac.digest(k, v + b"\0", hash)
        v = hmac.digest(k, v, hash)


def expected(digest, hash, extra=b"", key=KEY):
    return hazmat.sign_with_nonce(
        key, digest, next(nonces(key, digest, hash, extra)), scheme="ecdsa"
    )


@pytest.mark.parametrize("hash", FIXED_LENGTH)
@pytest.mark.parametrize("name", ["secp256k1", "K-163", "P-521"])
def test_any_hash(hash, name):
    """On K-163, half of the candidates are out of range."""
    key = PrivateKey.from_int(name, 0xC0FFEE)
    for message in (b"", b"a", b"b", b"c"):
        signature = key.sign(message, hash=hash, extra_entropy=message)
        assert signature == expected(hashlib.new(hash, message).digest(), hash, message, key)
        key.public_key().verify(signature, message, hash=hash)


def test_digests_around_the_order_and_its_length(curve):
    key, n, size = PrivateKey.from_int(curve, 5), curve.order, curve._core.order_bytes
    hash = choose_hash(None, n).name
    digests = [(e << -n.bit_length() % 8).to_bytes(size, "big") for e in (0, n - 1, n, n + 1)]
    digests += [b"\xff" * length for length in (1, size - 1, size, size + 1, 300)]
    for digest in digests:
        assert key.sign_digest(digest, scheme="ecdsa") == expected(digest, hash, key=key)


def test_a_nonce_that_signing_refuses_gives_way_to_the_next(monkeypatch):
    key, digest = PrivateKey.from_int("K-163", 5), hashlib.sha256(b"m").digest()
    core, offered = key.curve._core, []
    ffi, (sign, output) = core.module.ffi, core._signers["ecdsa"]

    @ffi.callback(ffi.typeof(sign))
    def refuse_five(handle, cpu, signature, private_key, nonce, *rest):
        offered.append(int.from_bytes(ffi.buffer(nonce, core.order_bytes), "big"))
        if len(offered) <= 5:
            return core._lib.ECFAST_RETRY
        return sign(handle, cpu, signature, private_key, nonce, *rest)

    monkeypatch.setitem(core._signers, "ecdsa", (refuse_five, output))
    signature = key.sign(b"m")
    assert offered == list(itertools.islice(nonces(key, digest, "sha256"), 6))
    assert signature == hazmat.sign_with_nonce(key, digest, offered[-1])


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
