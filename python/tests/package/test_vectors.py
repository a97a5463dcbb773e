# SPDX-License-Identifier: MPL-2.0
"""Published answers, on every back end, for each built-in curve that has them."""

import hashlib

import pytest

import ecfast
from ecfast import PrivateKey, _catalogue, hazmat
from package import vectors
from package.subject import NAMES, der, public_on, subject_for, verdict

# Those that have an alias such as P-256 or K-163.
NIST = [name for name in NAMES if any("-" in alias for alias in _catalogue.require(name).aliases)]


def check_all(records, check, *, curves=NIST, each):
    """Also makes sure that the reader lost nothing: each curve must have `each` records."""
    for name in curves:
        own = [record for record in records if record["curve"] == name]
        assert len(own) == each
        for record in own:
            check(subject_for(name), record)


def numbers(record, *fields):
    return tuple(int(record[field], 16) for field in fields)


def hash_of(label):
    return label.replace("-", "").lower()


def passes(record):
    return record.get("Result", "P").startswith("P")


def test_key_pairs():
    def check(subject, record):
        (d,) = numbers(record, "d")
        expected = numbers(record, "Qx", "Qy")
        subject.check(lambda curve: PrivateKey.from_int(curve, d).public_key(), expected)

    check_all(vectors.cavp("ECDSA/FIPS_186-3/KeyPair.rsp"), check, each=10)


def test_public_key_validation():
    def check(subject, record):
        point = numbers(record, "Qx", "Qy")
        assert subject.oracle.contains(*point) == passes(record)
        expected = point if passes(record) else ecfast.InvalidPoint
        subject.check(lambda curve: curve.point(*point), expected)

    check_all(vectors.cavp("ECDSA/FIPS_186-3/PKV.rsp"), check, each=12)


def test_signature_generation():
    def check(subject, record):
        d, k, r, s = numbers(record, "d", "k", "R", "S")
        digest = hashlib.new(hash_of(record["hash"]), bytes.fromhex(record["Msg"])).digest()
        subject.check(
            lambda curve: hazmat.sign_with_nonce(PrivateKey.from_int(curve, d), digest, k),
            der(r, s),
        )

    check_all(vectors.cavp("ECDSA/FIPS_186-3/SigGen.txt"), check, each=75)


def check_verification(subject, record):
    public, signature = numbers(record, "Qx", "Qy"), der(*numbers(record, "R", "S"))
    message = bytes.fromhex(record["Msg"])
    subject.check(
        lambda curve: public_on(curve, public).verify(signature, message, hash=record["hash"]),
        verdict(passes(record)),
    )


def test_signature_verification():
    check_all(vectors.cavp("ECDSA/FIPS_186-3/SigVer.rsp"), check_verification, each=75)


def test_secp256k1_signatures():
    records = vectors.cavp("ECDSA/SECP256K1/SigGen.txt")
    check_all(records[::10], check_verification, curves=["secp256k1"], each=113)


@pytest.mark.parametrize("role", ["init", "resp"])
def test_key_agreement(role):
    def check(subject, record):
        def agrees(curve):
            try:
                key = PrivateKey.from_int(curve, *numbers(record, "dsIUT"))
                own = public_on(curve, numbers(record, "QsIUTx", "QsIUTy"))
                peer = public_on(curve, numbers(record, "QsCAVSx", "QsCAVSy"))
            except (ecfast.InvalidKey, ecfast.InvalidPoint):
                return False
            return key.public_key() == own and key.exchange(peer).hex() == record["Z"]

        subject.check(agrees, passes(record))

    path = f"ECDH/KASValidityTest_ECCStaticUnified_NOKC_ZZOnly_{role}.fax"
    check_all(vectors.cavp(path), check, curves=[name for name in NIST if "secp" in name], each=30)


def test_rfc_6979():
    def check(subject, record):
        (d,), hash = numbers(record, "d"), hash_of(record["DigestSign"])
        message, expected = record["Input"].strip('"').encode(), bytes.fromhex(record["Output"])
        subject.check(
            lambda curve: PrivateKey.from_int(curve, d).sign(message, hash=hash), expected
        )
        digest = hashlib.new(hash, message).digest()
        assert der(*subject.oracle.sign_deterministically(d, digest, hash)) == expected

    check_all(vectors.rfc6979(), check, each=10)
