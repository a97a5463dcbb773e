# SPDX-License-Identifier: MPL-2.0
"""Public-key recovery and low s, against SageMath, on every back end."""

import dataclasses
import hashlib
import itertools

import pytest
from hypothesis import strategies as st

import ecfast
from ecfast import PrivateKey, PublicKey, _catalogue
from ecfast._schemes import recovery
from package import edges
from package.edges import examples
from package.subject import der, public_on, verdict


def check_recovery(subject, digest, r, s):
    """Returns the oracle's keys, by recovery id."""
    keys, signature = subject.oracle.recover(digest, r, s), der(r, s)
    by_id = {
        each: [keys[each]] if each in keys else []
        for each in range(2 * subject.params.cofactor + 2)
    }
    for recovery_id, expected in (by_id | {None: list(keys.values())}).items():
        subject.check(
            lambda curve, recovery_id=recovery_id: PublicKey.recover_digest(
                curve, signature, digest, recovery_id=recovery_id
            ),
            expected or ecfast.InvalidSignature,
        )
    return keys


@examples(0.5)
def test_recovery_from_any_signature(subject, data):
    n = subject.n
    r = data.draw(edges.keys(subject) | edges.near(st.just(subject.q))) % n or 1
    check_recovery(subject, data.draw(edges.digests(subject)), r, data.draw(edges.keys(subject)))


@pytest.mark.parametrize(("low_s", "form"), [(False, "der"), (True, "raw")])
def test_the_signer_is_recovered(curve, low_s, form):
    key, options = PrivateKey.from_int(curve, 0xC0FFEE), {"hash": "sha512", "format": form}
    for message in (b"", b"a", b"b", b"c"):
        signature = key.sign(message, low_s=low_s, scheme="ecdsa", **options)
        found = PublicKey.recover(curve.name, signature, message, **options)
        for public in found:
            public.verify(signature, message, scheme="ecdsa", **options)
        assert key.public_key() in found
        if curve.cofactor == 1:
            index = found.index(key.public_key())
            narrowed = PublicKey.recover(curve, signature, message, recovery_id=index, **options)
            assert narrowed == [key.public_key()]


def test_recovery_around_the_top_of_the_field(subject):
    j, r = divmod(subject.high_point[0], subject.n)
    assert {2 * j, 2 * j + 1} <= check_recovery(subject, b"digest", r, 7).keys()
    # An x that would have a point if it wrapped around. Where the order is the longer, j is 0.
    j, r = divmod(subject.low_point[0] + subject.q, subject.n)
    assert 2 * j not in check_recovery(subject, b"digest", r, 7)


def test_the_identity_is_never_recovered(subject):
    commitment, s = subject.oracle.multiply(2, subject.oracle.generator), 7
    j, r = divmod(commitment[0], subject.n)
    lost = 2 * j + subject.oracle.compression_bit(commitment)
    keys = check_recovery(subject, subject.digest_of(2 * s), r, s)
    assert lost not in keys
    assert lost ^ 1 in keys


def test_recovery_refuses_r_and_s_out_of_range(curve):
    n, r = curve.order, (2 * curve.generator).x % curve.order
    for pair in [(0, 1), (r, 0), (n, 1), (r, n), (r, n + 1)]:
        with pytest.raises(ecfast.InvalidSignature, match=r"must be in \[1, order - 1\]"):
            PublicKey.recover(curve, der(*pair), b"")


@pytest.mark.parametrize("recovery_id", [-1, 4, 27, 2**80])
def test_a_recovery_id_out_of_range(recovery_id):
    with pytest.raises(ecfast.Error, match=r"recovery id on secp256k1 is in \[0, 3\]"):
        PublicKey.recover("secp256k1", der(1, 1), b"", recovery_id=recovery_id)


def test_signing_with_low_s(subject):
    """Goes on until it has met both a low and a high s."""
    d, n, seen = 0xC0FFEE, subject.n, set()
    messages = (b"%d" % i for i in itertools.count())
    while len(seen) < 2:
        message = next(messages)
        digest = hashlib.sha256(message).digest()
        r, s = subject.oracle.sign_deterministically(d, digest, "sha256")
        seen.add(2 * s > n)

        def compute(curve, message=message, digest=digest):
            key = PrivateKey.from_int(curve, d)
            return [
                key.sign(message, hash="sha256", low_s=True, scheme="ecdsa"),
                key.sign_digest(digest, hash="sha256", low_s=True, scheme="ecdsa"),
                key.sign(message, hash="sha256", scheme="ecdsa"),
            ]

        subject.check(compute, [der(r, min(s, n - s))] * 2 + [der(r, s)])


@pytest.mark.parametrize("low_s", [False, True])
@pytest.mark.parametrize("high", [False, True])
def test_verifying_on_each_side_of_half_the_order(subject, high, low_s):
    commitment, s = subject.low_point, subject.n // 2 + high
    r = commitment[0] % subject.n
    public = subject.oracle.signer(commitment, hashlib.sha256(b"m").digest(), r, s)
    subject.check(
        lambda curve: public_on(curve, public).verify(
            der(r, s), b"m", hash="sha256", low_s=low_s, scheme="ecdsa"
        ),
        verdict(not (high and low_s)),
    )


def test_a_huge_cofactor_needs_a_recovery_id():
    key = PrivateKey.from_int("P-256", 5)
    signature = key.sign(b"m")
    recovery_id = PublicKey.recover("P-256", signature, b"m").index(key.public_key())
    params = dataclasses.replace(key.curve._params, cofactor=1 << 80)
    curve = ecfast.Curve._of(params, key.curve._core)
    with pytest.raises(ecfast.Error, match=r"over the limit of 65,536 .* pass recovery_id"):
        PublicKey.recover(curve, signature, b"m")
    [found] = PublicKey.recover(curve, signature, b"m", recovery_id=recovery_id)
    assert found.to_bytes() == key.public_key().to_bytes()
    assert max(each.cofactor for each in _catalogue.entries()) <= recovery.MAX_COFACTOR_SEARCHED


@pytest.mark.parametrize("v", [27, 28, 31, 37, 2710])
def test_the_numbers_of_ethereum_and_bitcoin_get_their_offsets_named(v):
    signature = PrivateKey.from_int("secp256k1", 5).sign(b"m")
    with pytest.raises(ecfast.Error, match="from Ethereum's v subtract 27"):
        PublicKey.recover("secp256k1", signature, b"m", recovery_id=v)
