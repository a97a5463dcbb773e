# SPDX-License-Identifier: MPL-2.0
"""The programs in examples/, judged by RFC 9497's vectors, PyJWT and coincurve."""

import runpy
from types import SimpleNamespace

import coincurve
import jwt
import pytest


@pytest.fixture
def run(pytestconfig, capsys):
    def run(name):
        names = runpy.run_path(
            pytestconfig.rootpath / "examples" / f"{name}.py", run_name="__main__"
        )
        return SimpleNamespace(**names), capsys.readouterr().out

    return run


def test_each_has_a_test(pytestconfig):
    for path in (pytestconfig.rootpath / "examples").glob("*.py"):
        assert f"test_{path.stem}" in globals()


def test_oprf(run):
    """The values are those of the RFC's appendix A.3.1."""
    oprf, printed = run("oprf")
    key = oprf.server_key
    assert key == 0x159749D750713AFE245D2D39CCFAAE8381C53CE92D098A9375EE70739C7AC0BF
    mask = oprf.CURVE.scalar(0x3338FA65EC36E0290022B48EB562889D89DBFA691D1CDE91517FA222ED7AD364)
    published = {
        b"\0": [
            "03723a1e5c09b8b9c18d1dcbca29e8007e95f14f4732d9346d490ffc195110368d",
            "030de02ffec47a1fd53efcdd1c6faf5bdc270912b8749e783c7ca75bb412958832",
            "a0b34de5fa4c5b6da07e72af73cc507cceeb48981b97b7285fc375345fe495dd",
        ],
        b"Z" * 17: [
            "03cc1df781f1c2240a64d1c297b3f3d16262ef5d4cf102734882675c26231b0838",
            "03a0395fe3828f2476ffcd1f4fe540e5a8489322d398be3c4e5a869db7fcb7c52c",
            "c748ca6dd327f0ce85f4ae3a8cd6d4d5390bbb804c9e12dcf94f853fece3dcce",
        ],
    }
    for secret, expected in published.items():
        blinded = oprf.blind(secret, mask)
        evaluated = oprf.evaluate(key, blinded)
        assert [
            each.hex() for each in (blinded, evaluated, oprf.finalize(secret, mask, evaluated))
        ] == expected
    assert printed.strip() == published[b"\0"][2]


def test_pedersen(run):
    assert run("pedersen")[1] == "41 False\n42 True\n"


def test_es256_token(run):
    token, key_set = run("es256_token")[1].splitlines()
    key = jwt.PyJWKSet.from_json(key_set)[jwt.get_unverified_header(token)["kid"]].key
    assert jwt.decode(token, key, algorithms=["ES256"]) == {"sub": "example"}


def test_recoverable(run):
    example, printed = run("recoverable")
    signature, public = map(bytes.fromhex, printed.split())
    found = coincurve.PublicKey.from_signature_and_message(signature, b"a payment")
    assert found.format() == public == example.account.public_key().to_bytes(compressed=True)
