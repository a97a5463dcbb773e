# SPDX-License-Identifier: MPL-2.0
"""SM2, GOST signatures and VKO, against SageMath, on every curve and back end."""

import hashlib
import hmac
import re

import pytest
from hypothesis import strategies as st

import ecfast
from ecfast import PrivateKey, gost, hazmat, sm2
from ecfast.kat import _oracle_schemes as standard
from package import edges
from package.edges import examples
from package.subject import NAMES, der, public_on, subject_for, verdict

SM2, GOST = "SM2", "id-tc26-gost-3410-2012-512-paramSetA"
KEY, NONCE = 12345, 678

# The schemes add only arithmetic modulo n. These orders fill their words or do not, end mid-byte,
# and are longer or shorter than the field.
SHAPES = [SM2, GOST, "Wei25519", "secp160r1", "sect163k1"]


@pytest.fixture(params=SHAPES)
def shape(request):
    return subject_for(request.param)


def encodings(subject, byte_order):
    """Integers of any length, many of them close to a multiple of n."""
    quotients = st.sampled_from([0, 1, 2**64 - 1]) | edges.uniform(2**700)
    values = st.builds(lambda q, r: q * subject.n + r, quotients, edges.residues(subject.n))
    return st.builds(
        lambda value, zeros: value.to_bytes(value.bit_length() // 8 + 1 + zeros, byte_order),
        values,
        st.integers(0, 2),
    )


def check_sm2(subject, d, e, nonce):
    """Returns the standard's signature, having seen that the package makes the same."""
    signature = standard.sm2_sign(subject.oracle, d, int.from_bytes(e, "big"), nonce)
    refusal = ecfast.InvalidKey if d == subject.n - 1 else ecfast.Error
    subject.check(
        lambda curve: hazmat.sm2_sign_with_nonce(PrivateKey.from_int(curve, d), e, nonce),
        der(*signature) if signature else refusal,
    )
    return signature


def check_gost(subject, d, digest, nonce):
    signature = standard.gost_sign(subject.oracle, d, digest, nonce)
    subject.check(
        lambda curve: hazmat.gost_sign_with_nonce(PrivateKey.from_int(curve, d), digest, nonce),
        subject.raw(*reversed(signature)) if signature else ecfast.Error,
    )
    return signature


def check_sm2_verdict(subject, d, e, r, s, valid):
    subject.check(
        lambda curve: sm2.verify_digest(PrivateKey.from_int(curve, d).public_key(), der(r, s), e),
        verdict(valid),
    )


def check_gost_verdict(subject, d, digest, r, s, valid):
    raw = subject.raw(s, r)
    subject.check(
        lambda curve: gost.verify_digest(PrivateKey.from_int(curve, d).public_key(), raw, digest),
        verdict(valid),
    )


@examples(0.1)
def test_signatures(subject, data):
    d, nonce = data.draw(edges.keys(subject)), data.draw(edges.keys(subject))
    for byte_order, check, check_verdict in [
        ("big", check_sm2, check_sm2_verdict),
        ("little", check_gost, check_gost_verdict),
    ]:
        digest = data.draw(encodings(subject, byte_order))
        if signature := check(subject, d, digest, nonce):
            check_verdict(subject, d, digest, *signature, True)
            check_verdict(subject, d, b"\x55" + digest + b"\x55", *signature, False)


@examples(0.1)
def test_vko(subject, data):
    d, ukm = data.draw(edges.keys(subject)), data.draw(encodings(subject, "little"))
    check_vko(subject, d, subject.low_point, ukm)


def check_vko(subject, d, peer, ukm):
    shared = standard.vko(subject.oracle, d, peer, ukm)
    subject.check(
        lambda curve: gost.exchange(PrivateKey.from_int(curve, d), public_on(curve, peer), ukm),
        b"".join(subject.coordinate(c)[::-1] for c in shared) if shared else ecfast.Error,
    )


def test_ukm_at_its_edges(shape):
    for ukm in (0, 1, shape.n - 1, shape.n, shape.n + 1):
        check_vko(shape, shape.n - 1, shape.low_point, ukm.to_bytes(shape.order_bytes, "little"))
    check_vko(shape, KEY, shape.low_point, b"")


@pytest.mark.parametrize("name", [name for name in NAMES if ecfast.curve(name).cofactor > 1])
def test_the_core_itself_refuses_a_vko_peer_outside_the_group(name):
    """No such PublicKey can be made, so this goes beneath the package's own check."""
    subject = subject_for(name)
    peers = [*subject.torsion, subject.oracle.add(subject.torsion[0], subject.oracle.generator)]
    for curve in subject.curves.values():
        key = PrivateKey.from_int(curve, 1)._secret
        assert curve._core.vko(key, curve._generator, b"\1") is not None
        for peer in peers:
            assert curve._core.vko(key, b"".join(map(subject.coordinate, peer)), b"\1") is None


def commitment(subject, nonce=NONCE):
    return subject.oracle.multiply(nonce, subject.oracle.generator)[0] % subject.n


def digest_of(subject, value, byte_order="big"):
    return (value % subject.n).to_bytes(subject.order_bytes, byte_order)


def test_sm2_refuses_what_its_standard_does(shape):
    x = commitment(shape)
    for r in (0, -NONCE, shape.oracle.divide(NONCE, KEY)):  # r = 0, r + k = n, and s = 0
        assert check_sm2(shape, KEY, digest_of(shape, r - x), NONCE) is None
    assert check_sm2(shape, shape.n - 1, b"digest", NONCE) is None
    assert check_sm2(shape, shape.n - 2, b"digest", NONCE)
    assert check_sm2(shape, 1, b"digest", NONCE)
    # With r + s = n, anyone could make the equation hold for any key.
    r, s = shape.n - NONCE, NONCE
    check_sm2_verdict(shape, KEY, digest_of(shape, r - x), r, s, False)
    # Here the sum is the identity.
    r = -shape.oracle.divide(s * (1 + KEY), KEY) % shape.n
    check_sm2_verdict(shape, KEY, digest_of(shape, r), r, s, False)


def test_gost_reads_a_zero_digest_as_one_and_refuses_a_zero_s(shape):
    digests = [b"\1", b"\0", shape.n.to_bytes(shape.order_bytes, "little")]
    (signature,) = {check_gost(shape, KEY, digest, NONCE) for digest in digests}
    check_gost_verdict(shape, KEY, b"\0", *signature, True)
    e = shape.oracle.divide(-commitment(shape) * KEY, NONCE)
    assert check_gost(shape, KEY, digest_of(shape, e, "little"), NONCE) is None


def test_s_must_be_reduced(shape):
    x, n, divide = commitment(shape), shape.n, shape.oracle.divide
    r = divide(NONCE - 1 - KEY, KEY)
    for s, valid in [(1, True), (1 + n, False)]:
        check_sm2_verdict(shape, KEY, digest_of(shape, r - x), r, s, valid)
        digest = digest_of(shape, divide(1 - x * KEY, NONCE), "little")
        check_gost_verdict(shape, KEY, digest, x, s, valid)


def test_a_commitment_whose_x_is_zero():
    """That is GOST's r, but SM2 has nothing against it."""
    subject = subject_for("id-GostR3410-2001-CryptoPro-C-ParamSet")
    assert commitment(subject, 1) == 0
    assert check_gost(subject, KEY, b"digest", 1) is None
    check_sm2_verdict(subject, KEY, b"digest", *check_sm2(subject, KEY, b"digest", 1), True)


def nonces(key, digest, **options):
    """The nonce of each scheme's signature, worked back from it."""
    d, n = key.to_int(), key.curve.order

    def halves(raw):
        half = len(raw) // 2
        return int.from_bytes(raw[:half], "big"), int.from_bytes(raw[half:], "big")

    r, s = halves(key.sign_digest(digest, format="raw", **options))
    e = int.from_bytes(digest, "big") >> max(0, 8 * len(digest) - n.bit_length())
    found = {"ecdsa": (e + r * d) * pow(s, -1, n) % n}
    r, s = halves(sm2.sign_digest(key, digest, format="raw", **options))
    found["sm2"] = (s + (r + s) * d) % n
    s, r = halves(gost.sign_digest(key, digest, **options))
    found["gost"] = (s - r * d) * pow(int.from_bytes(digest, "little"), -1, n) % n
    return found


def test_nonces_are_those_that_the_manual_describes(shape):
    """RFC 6979 in the `hmac` module's terms, with the first key changed."""
    key, digest = PrivateKey.from_int(shape.name, KEY), hashlib.sha512(b"sample").digest()
    name, size = "sha256" if shape.order_bytes <= 32 else "sha512", shape.order_bytes
    seed = shape.raw(KEY, shape.oracle.leftmost_bits(digest) % shape.n)
    found = nonces(key, digest)
    for scheme in ("sm2", "gost"):
        k = hashlib.new(name, scheme.encode() + key.public_key().to_bytes()[1:] + digest).digest()
        v, candidate = b"\1" * len(k), 0
        for data in (b"\0" + seed, b"\1" + seed):
            k = hmac.digest(k, v + data, name)
            v = hmac.digest(k, v, name)
        while not 0 < candidate < shape.n:
            v = hmac.digest(k, v, name)
            candidate = shape.oracle.leftmost_bits(v[:size])
            k = hmac.digest(k, v + b"\0", name)
            v = hmac.digest(k, v, name)
        assert found[scheme] == candidate


def test_no_nonce_serves_twice():
    """Not across schemes, digests that RFC 6979 reads alike, or two curves that share an order."""
    found = []
    for curve in ("brainpoolP256r1", "brainpoolP256t1"):
        key = PrivateKey.from_int(curve, KEY)
        for digest in (b"a" * 32, b"a" * 33, b"a" * 32 + b"\0"):
            each = nonces(key, digest)
            assert each == nonces(key, digest)
            found += [each["sm2"], each["gost"]]
    found.append(each["ecdsa"])
    for extra in (True, True, b"sm2", b"gost"):
        found += nonces(key, digest, extra_entropy=extra).values()
    assert len(set(found)) == len(found)


def test_sm2_ids_hashes_and_formats():
    key = PrivateKey.from_int(SM2, KEY)
    choices = [{}, {"id": b""}, {"id": bytearray(8191)}, {"hash": "sha256"}, {"format": "raw"}]
    for options in choices:
        signature = sm2.sign(key, b"message", **options)
        sm2.verify(key.public_key(), signature, memoryview(b"message"), **options)
        for others in choices:
            if others is not options:
                with pytest.raises(ecfast.InvalidSignature):
                    sm2.verify(key.public_key(), signature, b"message", **others)
    assert sm2.sign(key, b"") == sm2.sign(key, b"", id=b"1234567812345678", hash=None)
    assert sm2.sign(key, b"") != sm2.sign(key, b"", extra_entropy=True)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda k: sm2.sign(k, b"", id=bytes(8192)), ecfast.Error, "at most 8191 bytes"),
        (lambda k: sm2.sign(k, b"", id="Alice"), TypeError, "bytes-like"),
        (lambda k: sm2.sign_digest(k, b""), ecfast.Error, "empty"),
        (lambda k: sm2.sign(k.from_int(SM2, k.curve.order - 1), b""), ecfast.InvalidKey, "- 2"),
        (lambda k: sm2.sign(k.public_key(), b""), TypeError, "expected a PrivateKey"),
        (lambda k: sm2.verify(k, b"", b""), TypeError, "expected a PublicKey"),
        (lambda k: gost.sign_digest(k.public_key(), b"a"), TypeError, "expected a PrivateKey"),
        (lambda k: gost.sign_digest(k, b""), ecfast.Error, "empty"),
        (lambda k: gost.verify_digest(k, bytes(64), b"a"), TypeError, "expected a PublicKey"),
        (lambda k: gost.verify_digest(k.public_key(), b"", b"a"), ecfast.InvalidSignature, "64"),
        (lambda k: gost.exchange(k, k), TypeError, "expected a PublicKey"),
        (lambda k: gost.exchange(k, k.generate(GOST).public_key()), ecfast.InvalidKey, "not SM2"),
        (lambda k: gost.exchange(k, k.public_key(), 1), TypeError, "bytes-like"),
        (lambda k: gost.decode_public_key(SM2, bytes(65)), ecfast.InvalidPoint, "has 64 bytes"),
        (lambda k: gost.decode_public_key(SM2, bytes(64)), ecfast.InvalidPoint, "not a point"),
        (lambda k: hazmat.sm2_sign_with_nonce(k, b"a", -1), ecfast.Error, "nonce is outside"),
        (lambda k: hazmat.gost_sign_with_nonce(k, b"a", k.curve.order), ecfast.Error, "nonce"),
    ],
)
def test_bad_input_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call(PrivateKey.from_int(SM2, KEY))


def test_the_examples_of_the_manual(pytestconfig):
    manual = (pytestconfig.rootpath / "docs" / "schemes.md").read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    assert examples
    exec("".join(examples), {})
