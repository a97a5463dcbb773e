# SPDX-License-Identifier: MPL-2.0
"""Public-key recovery and low s, against SageMath, on every back end."""

import hashlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecfast
from ecfast import PrivateKey, PublicKey
from package import edges
from package.subject import der, public_on, verdict


def check_recovery(subject, digest, r, s):
    """Returns the oracle's keys, by recovery id."""
    keys, signature = subject.oracle.recover(digest, r, s), der(r, s)
    by_id = {each: [keys[each]] if each in keys else [] for each in range(4)}
    for recovery_id, expected in (by_id | {None: list(keys.values())}).items():
        subject.check(
            lambda curve, recovery_id=recovery_id: PublicKey.recover_digest(
                curve, signature, digest, recovery_id=recovery_id
            ),
            expected or ecfast.InvalidSignature,
        )
    return keys


@settings(max_examples=settings().max_examples // 2)
@given(st.data())
def test_recovery_from_any_signature(subject, data):
    n = subject.n
    r = data.draw(edges.keys(subject) | edges.near(st.just(subject.p))) % n or 1
    check_recovery(subject, data.draw(edges.digests(subject)), r, data.draw(edges.keys(subject)))


@pytest.mark.parametrize("low_s", [False, True])
@pytest.mark.parametrize("form", ["der", "raw"])
def test_the_signer_is_recovered(curve, low_s, form):
    key, options = PrivateKey.from_int(curve, 0xC0FFEE), {"hash": "sha512", "format": form}
    for message in (b"", b"a", b"b", b"c"):
        signature = key.sign(message, low_s=low_s, **options)
        found = PublicKey.recover(curve.name, signature, message, **options)
        for public in found:
            public.verify(signature, message, **options)
        index = found.index(key.public_key())
        narrowed = PublicKey.recover(curve, signature, message, recovery_id=index, **options)
        assert narrowed == [key.public_key()]


def test_recovery_around_the_top_of_the_field(subject):
    p, n = subject.p, subject.n
    if n < p:
        x, _ = subject.first_point(range(p - 1, n, -1))
        assert {2, 3} <= check_recovery(subject, b"digest", x - n, 7).keys()
    # An x that wraps around p, with r above p itself where the order is the longer.
    x, _ = subject.first_point(range(1, 100))
    assert check_recovery(subject, b"digest", (x + p) % n, 7).keys() <= {0, 1}


def test_the_identity_is_never_recovered(subject):
    (x, y), s = subject.oracle.generator, 7
    assert list(check_recovery(subject, subject.digest_of(s), x, s)) == [1 - y % 2]


def test_recovery_refuses_r_and_s_out_of_range(curve):
    n, r = curve.order, curve.generator.x
    for pair in [(0, 1), (r, 0), (n, 1), (r, n), (r, n + 1)]:
        with pytest.raises(ecfast.InvalidSignature, match=r"must be in \[1, order - 1\]"):
            PublicKey.recover(curve, der(*pair), b"")


@pytest.mark.parametrize("recovery_id", [-1, 4, 27, 2**80])
def test_a_recovery_id_out_of_range(recovery_id):
    with pytest.raises(ecfast.Error, match=r"recovery id on secp256k1 is in \[0, 3\]"):
        PublicKey.recover("secp256k1", der(1, 1), b"", recovery_id=recovery_id)


def test_signing_with_low_s(subject):
    d, n, seen = 0xC0FFEE, subject.n, set()
    for message in (b"%d" % i for i in range(12)):
        digest = hashlib.sha256(message).digest()
        r, s = subject.oracle.sign_deterministically(d, digest, "sha256")
        seen.add(2 * s > n)

        def compute(curve, message=message, digest=digest):
            key = PrivateKey.from_int(curve, d)
            return [
                key.sign(message, hash="sha256", low_s=True),
                key.sign_digest(digest, hash="sha256", low_s=True),
                key.sign(message, hash="sha256"),
            ]

        subject.check(compute, [der(r, min(s, n - s))] * 2 + [der(r, s)])
    assert seen == {False, True}


@pytest.mark.parametrize("low_s", [False, True])
@pytest.mark.parametrize("high", [False, True])
def test_verifying_on_each_side_of_half_the_order(subject, high, low_s):
    commitment, s = subject.oracle.generator, subject.n // 2 + high
    r = commitment[0] % subject.n
    public = subject.oracle.signer(commitment, hashlib.sha256(b"m").digest(), r, s)
    subject.check(
        lambda curve: public_on(curve, public).verify(der(r, s), b"m", hash="sha256", low_s=low_s),
        verdict(not (high and low_s)),
    )
