# SPDX-License-Identifier: MPL-2.0
"""Each kind of bad input raises the right class, with a message that names the cause."""

import functools
import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecfast
from ecfast import (
    Error,
    InvalidKey,
    InvalidPoint,
    InvalidSignature,
    PrivateKey,
    PublicKey,
    UnknownCurve,
    gost,
    hazmat,
    multiscalar_vartime,
)
from package.subject import der

P256 = ecfast.curve("P-256")
G, OTHER_G = P256.generator, ecfast.curve("secp256k1").generator
KEY = PrivateKey.from_int(P256, 0xC0FFEE)
PUBLIC, OTHER_PUBLIC = KEY.public_key(), PublicKey.from_point(OTHER_G)
DER, RAW = KEY.sign(b"m"), KEY.sign(b"m", format="raw")
R, S = int.from_bytes(RAW[:32], "big"), int.from_bytes(RAW[32:], "big")
KEYED_HASH = functools.partial(hashlib.blake2b, key=b"k")

REFUSALS = [
    (lambda: ecfast.curve("P-385"), UnknownCurve, "did you mean P-384"),
    (lambda: ecfast.curve(""), UnknownCurve, "unknown curve ''"),
    (lambda: ecfast.curve("1.3.132.0.340"), UnknownCurve, "unknown curve"),
    (lambda: ecfast.curve("secp112r1"), UnknownCurve, r"not built in: use ecfast\.gen\.load"),
    (lambda: ecfast.curve(256), TypeError, "a Curve or its name, not int"),
    (lambda: ecfast.Curve("P-256"), TypeError, r"made by ecfast\.curve"),
    (lambda: ecfast.Point(1, 2), TypeError, r"made by curve\.point"),
    (lambda: PrivateKey(5), TypeError, r"made by PrivateKey\.generate"),
    (lambda: PublicKey(G), TypeError, r"made by PublicKey\.from_bytes"),
    (lambda: P256.point(G.x, G.y + 1), InvalidPoint, "not a point of secp256r1"),
    (lambda: P256.point(0, 0), InvalidPoint, "not a point"),
    (lambda: P256.point(G.x, -G.y), InvalidPoint, "out of range"),
    (lambda: P256.point(1 << 10**6, 1), InvalidPoint, "out of range"),
    (lambda: P256.point(1.0, 2.0), TypeError, "float"),
    (lambda: P256.decode_point(b""), InvalidPoint, "is empty"),
    (lambda: P256.decode_point(b"\x05" + bytes(64)), InvalidPoint, "starts with 05"),
    (lambda: P256.decode_point(bytes(65)), InvalidPoint, "starts with 00"),
    (lambda: P256.decode_point(G.to_bytes()[:-1]), InvalidPoint, "65 bytes, not 64"),
    (lambda: P256.decode_point(G.to_bytes(True) + b"0"), InvalidPoint, "33 bytes, not 34"),
    (lambda: P256.decode_point(b"\x06"), InvalidPoint, "65 bytes, not 1"),
    (lambda: P256.decode_point(OTHER_G.to_bytes()), InvalidPoint, "not a point"),
    (lambda: P256.decode_point(G.to_bytes().hex()), TypeError, "bytes-like"),
    (lambda: P256.decode_point(1), TypeError, "bytes-like"),
    (lambda: P256.identity.x, InvalidPoint, "identity has no coordinates"),
    (lambda: G + OTHER_G, InvalidPoint, "secp256r1 and secp256k1"),
    (lambda: P256.identity - OTHER_G, InvalidPoint, "secp256r1 and secp256k1"),
    (lambda: G + 1, TypeError, "unsupported operand"),
    (lambda: G * G, TypeError, "unsupported operand"),
    (lambda: 2.0 * G, TypeError, "unsupported operand"),
    (lambda: multiscalar_vartime([1, 2], [G]), Error, "one scalar, not 2 for 1"),
    (lambda: multiscalar_vartime([], []), Error, "at least one point"),
    (lambda: multiscalar_vartime([1, 0], [G, OTHER_G]), InvalidPoint, "and secp256k1"),
    (lambda: multiscalar_vartime([G], [1]), TypeError, "expected a Point, not int"),
    (lambda: multiscalar_vartime([1, 1], [G, PUBLIC]), TypeError, "not PublicKey"),
    (lambda: multiscalar_vartime([0.5], [P256.identity]), TypeError, "float"),
    (lambda: PublicKey.from_bytes(P256, b"\0"), InvalidPoint, "identity cannot be a public key"),
    (lambda: PublicKey.from_point(PUBLIC), TypeError, "expected a Point"),
    (lambda: PrivateKey.from_int(P256, "5"), TypeError, "str"),
    (lambda: KEY.exchange(OTHER_PUBLIC), InvalidKey, "on secp256k1, not secp256r1"),
    (lambda: KEY.exchange(KEY), TypeError, "ecfast.PublicKey, not ecfast.PrivateKey"),
    (lambda: KEY.sign("text"), TypeError, "encoded"),
    (lambda: KEY.sign(b"", hash="sha265"), Error, "did you mean .*sha256"),
    (lambda: KEY.sign(b"", hash="shake_128"), Error, "no fixed length"),
    (lambda: KEY.sign(b"", hash=KEYED_HASH), Error, "not plain blake2b"),
    (lambda: KEY.sign(b"", hash=256), TypeError, "a name or a hashlib constructor"),
    (lambda: KEY.sign(b"", format="pem"), Error, "use 'der' or 'raw'"),
    (lambda: KEY.sign_digest(bytes(20), hash="sha256"), Error, "32 bytes, not 20"),
    (lambda: KEY.sign_digest(b""), Error, "digest is empty"),
    (lambda: KEY.sign(b"", extra_entropy=bytes(2**24 + 1)), Error, "over the limit of 16 MB"),
    (lambda: gost.sign_digest(KEY, bytes(2**24 + 1)), Error, "digest is over the limit"),
    (lambda: gost.exchange(KEY, PUBLIC, bytes(2**24 + 1)), Error, "UKM is over the limit"),
    (lambda: KEY.sign_digest(32), TypeError, "bytes-like"),
    (lambda: PUBLIC.verify_digest(DER, b""), Error, "digest is empty"),
    (lambda: PUBLIC.verify(DER, b"other"), InvalidSignature, "does not match"),
    (lambda: PUBLIC.verify(DER, b"m", hash="sha384"), InvalidSignature, "does not match"),
    (lambda: PUBLIC.verify(b"", b"m"), InvalidSignature, "signature is empty"),
    (lambda: PUBLIC.verify(RAW, b"m"), InvalidSignature, "needs the format 'raw'"),
    (lambda: PUBLIC.verify(DER, b"m", format="raw"), InvalidSignature, "has 64 bytes, not"),
    (lambda: PUBLIC.verify(DER, b"m", format="DER "), Error, "unknown signature format"),
    (lambda: PublicKey.recover(P256, DER + b"\0", b"m"), InvalidSignature, "canonical DER"),
    (lambda: PublicKey.recover(P256, DER, b"m", recovery_id=2), InvalidSignature, "recovery id 2"),
    (lambda: PublicKey.recover_digest(P256, DER, b""), Error, "digest is empty"),
]


@pytest.mark.parametrize(("call", "kind", "message"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_refusal(call, kind, message):
    with pytest.raises(kind, match=message) as caught:
        call()
    assert caught.type is kind


def test_the_errors_are_value_errors():
    assert issubclass(Error, ValueError)
    assert set(Error.__subclasses__()) >= {InvalidKey, InvalidPoint, InvalidSignature, UnknownCurve}


def test_a_key_or_nonce_out_of_range_is_refused_and_not_shown(curve):
    n, key = curve.order, PrivateKey.from_int(curve, 1)
    for value in (0, -1, n, n + 1, 1 << n.bit_length(), 1 << 10**6):
        with pytest.raises(InvalidKey, match=r"^a private key of \S+ must be in \[1, order - 1\]$"):
            PrivateKey.from_int(curve, value)
        with pytest.raises(Error, match=r"^the nonce is outside \[1, order - 1\], or (\D|SM2)*$"):
            hazmat.sign_with_nonce(key, b"digest", value)


def element(tag, content):
    return bytes([tag, len(content)]) + content


BODY, DER_R, DER_S = DER[2:], der(R)[2:], der(S)[2:]
MALFORMED = {
    "trailing byte": DER + b"\0",
    "trailing byte inside": element(0x30, BODY + b"\0"),
    "cut short": DER[:-1],
    "a set": element(0x31, BODY),
    "long-form length": b"\x30\x81" + DER[1:],
    "indefinite length": b"\x30\x80" + BODY + b"\0\0",
    "huge length": b"\x30\xfe" + b"\xff" * 126 + BODY,
    "one integer": der(R),
    "three integers": der(R, S, 1),
    "padded integer": element(0x30, element(2, b"\0" + DER_R[2:]) + DER_S),
    "empty integer": element(0x30, element(2, b"") + DER_S),
    "octet string": element(0x30, element(4, DER_R[2:]) + DER_S),
    "negative": der(R - 2**256, S),
    "extra high byte": der(R, S + 2**256),
    "a megabyte": b"\x30\x83\x10\0\0" + bytes(2**20),
}


@pytest.mark.parametrize("fault", MALFORMED)
def test_der_is_strict(fault):
    with pytest.raises(InvalidSignature, match="not a canonical DER signature"):
        PUBLIC.verify(MALFORMED[fault], b"m")


def test_no_other_signature_is_one_bit_away():
    PUBLIC.verify(element(0x30, DER_R + DER_S), b"m")
    for bit in range(8 * len(DER)):
        changed = (int.from_bytes(DER, "big") ^ 1 << bit).to_bytes(len(DER), "big")
        with pytest.raises(InvalidSignature):
            PUBLIC.verify(changed, b"m")


@given(st.integers(0, len(DER) - 1), st.binary(max_size=80))
def test_a_signature_with_any_other_ending(kept, ending):
    if DER[:kept] + ending != DER:
        with pytest.raises(InvalidSignature):
            PUBLIC.verify(DER[:kept] + ending, b"m")
