# SPDX-License-Identifier: MPL-2.0
"""Published answers, on every back end, for each built-in curve that has them."""

import hashlib
from collections import Counter

import pytest

from ecfast import _catalogue, kat
from kat.published import RFC_6979, published
from package.subject import subject_for

PRIME = [f"P-{bits}" for bits in (192, 224, 256, 384, 521)]
NIST = PRIME + [f"{kind}-{bits}" for kind in "KB" for bits in (163, 233, 283, 409, 571)]

AGREEMENT = "ECDH/KASValidityTest_ECCStaticUnified_NOKC_ZZOnly_{}.fax"
AGREEMENT_COUNTS = {"public-key": 18, "ecdh-cofactor": 18, "validate": 16, "validate point": 8}

# The curves of each file, and what it holds for each: so the reader can lose nothing.
FILES = {
    "ECDSA/FIPS_186-3/KeyPair.rsp": (NIST, {"public-key": 10}),
    "ECDSA/FIPS_186-3/PKV.rsp": (NIST, {"validate": 4, "validate point": 8}),
    "ECDSA/FIPS_186-3/SigGen.txt": (NIST, {"ecdsa-sign": 75, "ecdsa-verify": 75}),
    "ECDSA/FIPS_186-3/SigVer.rsp": (NIST, {"ecdsa-verify": 15, "ecdsa-verify signature": 60}),
    "ECDSA/FIPS_186-2/SigGen.rsp": (NIST, {"ecdsa-verify": 15}),
    "ECDSA/SECP256K1/SigGen.txt": (["secp256k1"], {"ecdsa-verify": 1125}),
    AGREEMENT.format("init"): (PRIME, AGREEMENT_COUNTS),
    AGREEMENT.format("resp"): (PRIME, AGREEMENT_COUNTS),
    RFC_6979: (
        NIST,
        {
            "public-key": 1,
            "ecdsa-sign-rfc6979": 10,
            "ecdsa-verify": 10,
            "ecdsa-verify signature": 10,
        },
    ),
}


def check_on_every_back_end(suite):
    for backend, curve in subject_for(suite.curve.name).curves.items():
        assert kat.failures(curve, suite) == [], backend


@pytest.mark.parametrize("path", FILES)
def test_the_published_answers(path):
    names, counts = FILES[path]
    suites = kat.read(published(path))
    assert {suite.curve for suite in suites} == {*map(_catalogue.require, names)}
    for suite in suites:
        kinds = (f"{case.operation} {case.flaw or ''}".strip() for case in suite.cases)
        assert Counter(kinds) == counts
        check_on_every_back_end(suite)


def test_validation_agrees_with_the_oracle_on_each_kind_of_flaw():
    flaws = Counter()
    for suite in kat.read(published("ECDSA/FIPS_186-2/PKV.rsp")):
        check_on_every_back_end(suite)
        oracle = subject_for(suite.curve.name).oracle
        for case in suite.cases:
            xy = case.inputs["point"][2:]
            point = int(xy[: len(xy) // 2], 16), int(xy[len(xy) // 2 :], 16)
            assert oracle.is_on_curve(*point) == (case.flaw != "point")
            assert oracle.contains(*point) == (case.flaw is None)
            flaws[case.flaw] += 1
    assert flaws == {None: 60, "point": 100, "subgroup": 20}


def test_the_oracle_signs_as_rfc_6979_does():
    for suite in kat.read(published(RFC_6979)):
        subject = subject_for(suite.curve.name)
        for case in suite.cases:
            if case.operation == "ecdsa-sign-rfc6979":
                key, hash, message = case.inputs.values()
                digest = hashlib.new(hash, bytes.fromhex(message)).digest()
                signature = subject.oracle.sign_deterministically(int(key, 16), digest, hash)
                assert subject.raw(*signature).hex() == case.output
