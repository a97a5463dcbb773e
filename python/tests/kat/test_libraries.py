# SPDX-License-Identifier: MPL-2.0
"""Our files in real libraries. Each test says exactly which cases ran, so none can be skipped.

`ci/check vectors` gives OpenSSL the whole catalogue.
"""

import re

import pytest

from ecfast import gen, kat, nss
from kat import libraries
from kat.libraries import evp_count, made, names, prove, run_evp_test
from kat.published import RFC_6979, published
from scope import CURVES, sampled

GOST = [name for name in gen.BUILT_IN if "gost" in name.lower()]
# One of each kind: tuned, binary, of even degree, SM2, with no name in OpenSSL, with x = 0 in G.
FOR_OPENSSL = ["secp256r1", "sect163k1", "c2pnb176v1", "SM2", "Wei25519", GOST[2]]


def test_ecfast(tmp_path):
    suites = [*map(made, CURVES)]
    result = prove(tmp_path, suites, libraries.ECFAST)
    assert result.passed, result.output
    assert result.ran == names(suites)
    assert len(result.ran) > 300 * len(suites)


def test_patched_nss(tmp_path):
    def supported(case):
        compressed = case.inputs.get("point", "").startswith(("02", "03"))
        return case.operation != "ecdsa-sign-rfc6979" and not compressed

    suites = [*map(made, sampled(nss.CURVES))]
    harness = libraries.nss_harness(tmp_path, nss.build(targets=()))
    result = prove(tmp_path, [*suites, made("SM2"), made("Wei25519")], harness)
    assert result.passed, result.output
    assert result.ran == names(suites, supported)
    assert len(result.ran) > 280 * len(suites)


def test_openssl(tmp_path):
    suites = [*map(made, FOR_OPENSSL)]
    result = prove(tmp_path, suites, libraries.openssl_harness(tmp_path))
    assert result.passed, result.output
    assert result.ran == names(suites, libraries.openssl_supports)
    assert len(result.ran) > 300 * len(suites)


def test_the_gost_engine_departs_only_by_reducing_coordinates(tmp_path):
    def fits_a_key_file(suite):
        digits = 64 if suite.curve.p.bit_length() <= 256 else 128

        def supported(case):
            key, point = case.inputs.get("key"), case.inputs.get("point")
            return (
                case.operation.startswith(("public-key", "validate", "gost", "vko"))
                and (key is None or len(key) == digits)
                and (point is None or (point[:2], len(point)) == ("04", 2 + 2 * digits))
            )

        return supported

    suites = [*map(made, sampled(GOST))]
    result = prove(tmp_path, [*suites, made("secp256r1")], libraries.gost_harness(tmp_path))
    assert result.ran == [name for each in suites for name in names([each], fits_a_key_file(each))]
    assert len(result.ran) > 150 * len(suites)
    unreduced = [name for name in result.ran if name.endswith("unreduced")]
    assert result.failed == unreduced, result.output
    assert len(unreduced) == 6 * len(suites)


@pytest.fixture(scope="module")
def evp_file():
    return kat.write(map(made, FOR_OPENSSL), "evp")


def test_evp_test_accepts_made_cases(tmp_path, evp_file):
    assert evp_count(evp_file) > 1400
    assert run_evp_test(tmp_path, evp_file) == (True, evp_count(evp_file), 0, 0)


@pytest.mark.parametrize(
    ("path", "count"),
    [(RFC_6979, 31), ("ECDSA/FIPS_186-2/PKV.rsp", 8), ("ECDSA/FIPS_186-3/SigVer.rsp", 75)],
)
def test_evp_test_accepts_published_cases(tmp_path, path, count):
    suites = [each for each in kat.read(published(path)) if each.curve.name == "sect163k1"]
    assert run_evp_test(tmp_path, kat.write(suites, "evp")) == (True, count, 0, 0)


@pytest.mark.parametrize(
    ("curve", "pattern", "spoiled"),
    [
        ("secp112r2", r"(SharedSecret = )", r"\g<1>00"),
        ("secp112r2", r"(Input = )", r"\g<1>00"),
        ("secp112r2", r"Result = DERIVE_ERROR\n", ""),
        ("secp112r2", r"(PrivPubKeyPair = (?!KEY_1:))\w+", r"\1KEY_1"),
        ("SM2", r"(hexdistid:)", r"\g<1>00"),
    ],
)
def test_evp_test_rejects_a_spoiled_file(tmp_path, curve, pattern, spoiled):
    text = re.sub(pattern, spoiled, kat.write([made(curve)], "evp"), count=1)
    assert run_evp_test(tmp_path, text) == (False, evp_count(text), 1, 0)
