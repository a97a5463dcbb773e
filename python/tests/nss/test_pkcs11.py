# SPDX-License-Identifier: MPL-2.0
"""Keys, signatures and secrets made through NSS's PKCS #11 layer agree with OpenSSL's."""

import hashlib
from pathlib import Path

import pytest

from ecfast import nss
from nss.drivers import BAD_SIGNATURE, SUCCESS, der_of_curve, failure
from nss.tools import field_width, openssl, openssl_name

DIGESTS = [hashlib.new(name, b"message").digest() for name in ("sha1", "sha256", "sha512")]


def public_key_of(private):
    """OpenSSL's check includes that the public key is the private key's multiple of G."""
    assert openssl("pkey -inform der -check -noout", private) == b"Key is valid\n"
    return openssl("pkey -inform der -pubout -outform der", private)


@pytest.fixture(params=nss.CURVES)
def curve(request):
    return request.param


@pytest.fixture
def pairs(pk11, patched, curve):
    """A (private, public) pair that NSS made, and one that OpenSSL made."""
    public, private = pk11.ask(patched, [("generate", der_of_curve(curve)), ("export",)])
    theirs = openssl(f"ecparam -genkey -noout -name {openssl_name(curve)}")
    theirs = openssl("pkcs8 -topk8 -nocrypt -outform der", theirs)
    return (private.output, public.output), (theirs, public_key_of(theirs))


def test_openssl_finds_a_key_from_nss_valid(pairs):
    (private, public), _ = pairs
    assert public_key_of(private) == public


@pytest.mark.parametrize("curve", ["secp160k1", "secp224r1", "secp256r1", "sect239k1"])
def test_a_point_that_also_reads_as_der_is_exported_whole(pk11, patched, curve):
    """04 is also the tag of an octet string, and one x in 256 starts with a fitting length."""
    size = 1 + 2 * field_width(curve)
    calls = [("generate", der_of_curve(curve)), ("export",)] * 200
    for _ in range(50):
        answers = [answer.output for answer in pk11.ask(patched, calls)]
        points = [public[-size:] for public in answers[::2]]
        assert all(map(bytes.endswith, answers[1::2], points))
        if any(point[1] == size - 2 for point in points):
            return
    pytest.fail("no such point came up")


def test_each_verifies_what_the_other_signs_with_either_key(pk11, patched, pairs):
    for private, public in pairs:
        Path("private.der").write_bytes(private)
        Path("public.der").write_bytes(public)
        ours = pk11.ask(patched, [("sign", private, digest) for digest in DIGESTS])
        for digest, signature in zip(DIGESTS, ours, strict=True):
            Path("signature").write_bytes(signature.output)
            verdict = openssl(
                "pkeyutl -verify -pubin -keyform der -inkey public.der -sigfile signature", digest
            )
            assert verdict == b"Signature Verified Successfully\n"

            theirs = openssl("pkeyutl -sign -keyform der -inkey private.der", digest)
            calls = [("verify", public, theirs, signed) for signed in (digest, digest[::-1])]
            assert pk11.ask(patched, calls) == [SUCCESS, failure(BAD_SIGNATURE)]


def test_both_derive_the_same_plain_and_cofactor_secrets(pk11, patched, curve, pairs):
    (our_private, our_public), (their_private, their_public) = pairs
    Path("private.der").write_bytes(their_private)
    Path("peer.der").write_bytes(our_public)
    words = "pkeyutl -derive -keyform der -inkey private.der -peerform der -peerkey peer.der"
    secrets = {
        "derive": openssl(f"{words} -pkeyopt ecdh_cofactor_mode:0"),
        "cofactor_derive": openssl(f"{words} -pkeyopt ecdh_cofactor_mode:1"),
    }
    assert (secrets["derive"] == secrets["cofactor_derive"]) == curve.startswith("secp")

    for operation, secret in secrets.items():
        assert len(secret) == field_width(curve)
        calls = [(operation, our_private, their_public), (operation, their_private, our_public)]
        assert [answer.output for answer in pk11.ask(patched, calls)] == [secret, secret]


def test_softoken_advertises_binary_fields_every_size_and_the_cofactor(pk11, patched, stock):
    assert pk11.ask(patched, [("advertised",)]) == [SUCCESS]
    assert pk11.ask(stock, [("advertised",)]) != [SUCCESS]


@pytest.mark.parametrize("curve", nss.ADDED_CURVES)
def test_stock_lacks_an_added_curve(pk11, stock, curve):
    [answer] = pk11.ask(stock, [("generate", der_of_curve(curve))])
    assert answer.status == -1
