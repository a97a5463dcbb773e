# SPDX-License-Identifier: MPL-2.0
"""Certificates and PKCS #12 files on the added curves, and the policy that checks them."""

from pathlib import Path

import pytest

import ecfast
from ecfast import nss
from nss.drivers import (
    ALGORITHM_DISABLED,
    SUCCESS,
    UNSUPPORTED_CURVE,
    der_of_curve,
    der_of_oid,
    failure,
)
from nss.tools import Database, field_width, issue, openssl, openssl_name
from scope import sampled

P256 = "secp256r1"
VERIFIERS = ("CERT_VerifyCert", "CERT_VerifyCertificate", "CERT_VerifyCACertForUsage")
ECDSA_WITH_RECOMMENDED_DIGEST = "1.2.840.10045.4.2"
each_added_curve = pytest.mark.parametrize("curve", sampled(nss.ADDED_CURVES))


# pk12util takes a second to export. The others have a longer order, a shorter one, and the longest.
@pytest.mark.parametrize("curve", sampled(["secp256k1", "secp160k1", "sect233k1", "sect571r1"]))
def test_a_certificate_and_its_key_go_to_openssl_and_back(database, curve):
    back = Database(database.folder, "back")
    if field_width(curve) < 32:  # too small to sign with by default
        database.set_policy("allow=ECC-MIN=160")
        back.set_policy("allow=ECC-MIN=160")
    database.run(f"certutil -S -x -n there -s CN=there -t ,, -k ec -q {curve} -z noise")
    database.run("pk12util -o there.p12 -n there -W secret")

    openssl("pkcs12 -in there.p12 -passin pass:secret -nokeys -out trip.pem")
    openssl("pkcs12 -in there.p12 -passin pass:secret -nocerts -nodes -out trip.key")
    assert f"ASN1 OID: {openssl_name(curve)}\n" in openssl("x509 -in trip.pem -text").decode()
    assert openssl("verify -check_ss_sig -CAfile trip.pem trip.pem") == b"trip.pem: OK\n"
    public = openssl("pkey -in trip.key -pubout")
    assert public == openssl("x509 -in trip.pem -pubkey -noout")
    exported = Path("there.p12").read_bytes()  # BER, with indefinite lengths
    assert ecfast.load_private_key(exported, "secret").public_key().to_pem() == public

    back.adopt("trip")
    assert back.run("certutil -L -n trip -r") == database.run("certutil -L -n there -r")
    request = back.run("certutil -R -k trip -s CN=again")
    signed = openssl("x509 -req -inform der -CA trip.pem -CAkey trip.key", request)  # verifies it
    assert openssl("x509 -pubkey -noout", signed) == public


def test_certutil_still_checks_a_request_on_an_added_curve(database):
    issue("root", "secp256k1")
    database.adopt("root")
    request = openssl("req -new -key root.key -subj /CN=genuine -outform der")
    for content, accepted in ((request, True), (request.replace(b"genuine", b"altered"), False)):
        Path("request").write_bytes(content)
        result = database.attempt("certutil -C -c root -i request -o issued -m 2")
        assert (result.returncode == 0) == accepted
        assert (b"SEC_ERROR_BAD_SIGNATURE" in result.stderr) != accepted


def verdicts(pk11, folder, root, leaf, allowed):
    calls = [("allow", der_of_curve(allowed)), ("trust", root)]
    answers = pk11.ask(folder, calls + [(verifier, leaf) for verifier in VERIFIERS])
    assert answers[:2] == [SUCCESS, SUCCESS]
    return set(answers[2:])


@each_added_curve
def test_a_leaf_is_refused_until_its_curve_is_allowed(pk11, patched, curve):
    root, leaf = issue("root", P256), issue("leaf", curve, "root")
    assert verdicts(pk11, patched, root, leaf, P256) == {failure(UNSUPPORTED_CURVE)}
    assert verdicts(pk11, patched, root, leaf, curve) == {SUCCESS}


@each_added_curve
def test_an_issuer_is_refused_until_its_curve_is_allowed(pk11, patched, curve):
    root, leaf = issue("root", curve), issue("leaf", P256, "root")
    assert verdicts(pk11, patched, root, leaf, P256) == {failure(ALGORITHM_DISABLED)}
    assert verdicts(pk11, patched, root, leaf, curve) == {SUCCESS}


def test_trusting_a_certificate_does_not_allow_its_curve(database):
    issue("peer", "secp256k1")
    database.run("certutil -A -n peer -t P,, -i peer.pem")
    assert database.attempt("certutil -V -e -u V -n peer").returncode != 0
    database.set_policy("allow=secp256k1")
    assert b"certificate is valid" in database.run("certutil -V -e -u V -n peer")


def test_a_signature_algorithm_that_names_no_hash_obeys_the_policy_too(pk11, patched):
    issue("signer", "secp256k1")
    public = openssl("pkey -in signer.key -pubout -outform der")
    signature = openssl("dgst -sha256 -sign signer.key", b"data")
    check = ("verify_signed", public, der_of_oid(ECDSA_WITH_RECOMMENDED_DIGEST), b"data", signature)
    answers = pk11.ask(patched, [check, ("allow", der_of_curve("secp256k1")), check])
    assert answers == [failure(ALGORITHM_DISABLED), SUCCESS, SUCCESS]


def test_the_policy_on_a_nist_curve_still_covers_only_issuers(database):
    issue("root", P256)
    issue("leaf", "secp384r1", "root")
    database.trust("root")
    database.run("certutil -A -n leaf -t ,, -i leaf.pem")
    database.set_policy("disallow=secp384r1")
    assert b"certificate is valid" in database.run("certutil -V -e -u V -n leaf")
