# SPDX-License-Identifier: MPL-2.0
"""Curves as users give them, and the reasons for refusing one."""

import json
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecfast
from ecfast import _catalogue
from ecfast.gen.curves import curve_file, modular
from ecfast.gen.curves.binary_arithmetic import Arithmetic
from ecfast.gen.curves.validate import validate

TEXTBOOK = {"p": 17, "a": 2, "b": 2, "gx": 5, "gy": 1, "order": 19}
P256, WEI, K233 = (_catalogue.require(name) for name in ("P-256", "Wei25519", "K-233"))


def described(params, **changes):
    return curve_file.record(params) | {"name": None, "oid": None} | changes


def test_every_curve_of_the_catalogue_is_valid_and_reads_back_as_itself():
    assert len(_catalogue.entries()) == 90
    for params in _catalogue.entries():
        validate(params)
        assert curve_file.read(json.dumps(curve_file.record(params))) == params


def test_a_description_of_format_1_keeps_opening():
    text = """{"format": 1, "name": "textbook", "oid": "2.999.1", "p": "0x11", "a": "0x2",
        "b": "0x2", "gx": "0x5", "gy": "0x1", "order": "0x13", "cofactor": "0x1"}"""
    params = _catalogue.CurveParams("textbook", (), "2.999.1", 17, None, 2, 2, 5, 1, 19, 1)
    assert curve_file.read(text) == params
    assert curve_file.record(params) == json.loads(text)


def test_numbers_may_be_written_in_any_usual_way():
    numbers = {"p": str(P256.p), "a": -3, "b": f"0X{P256.b:_X}", "gx": P256.gx, "cofactor": None}
    assert curve_file.read(described(P256, **numbers, comment="ignored")) == P256
    assert curve_file.read(described(K233, polynomial=[0, 74, 233], cofactor=None)) == K233


def test_a_curve_with_no_name_gets_one_from_its_numbers():
    first, again = curve_file.read(TEXTBOOK), curve_file.read(TEXTBOOK | {"cofactor": "1"})
    assert first == again
    assert first.name != curve_file.read(TEXTBOOK | {"gy": 16}).name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_files_as_editors_save_them(tmp_path, encoding):
    path = tmp_path / "my curve.txt"
    path.write_text("\n" + json.dumps(TEXTBOOK, indent=2), encoding=encoding, newline="\r\n")
    assert curve_file.read(path) == curve_file.read(str(path)) == curve_file.read(TEXTBOOK)


def test_a_path_is_never_taken_for_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "P-256").write_text(json.dumps(TEXTBOOK))
    assert curve_file.read("P-256") == P256
    assert curve_file.read("./P-256") == curve_file.read(TEXTBOOK)


@pytest.mark.parametrize("form", ["PEM", "DER"])
@pytest.mark.parametrize("encoding", ["named_curve", "explicit"])
@pytest.mark.parametrize("name", ["secp112r2", "c2pnb176v1"])
def test_openssl_parameter_files(name, encoding, form):
    command = ["openssl", "ecparam", "-name", name, "-param_enc", encoding, "-outform", form]
    assert curve_file.read(subprocess.check_output(command)).name == name


@pytest.mark.parametrize(
    ("description", "reason"),
    [
        (described(P256, p=P256.p + 2), "modulus is composite"),
        (TEXTBOOK | {"p": 3215031751}, "modulus is composite"),  # fools the bases 2, 3, 5 and 7
        (TEXTBOOK | {"p": 3}, "prime above 3"),
        (TEXTBOOK | {"p": 2**1279 - 1}, "over the limit of 1024 bits"),
        (described(K233, polynomial=[10**12, 1, 0]), "over the limit of 1024 bits"),
        (described(K233, polynomial=[233, 73, 0]), "reducible"),
        (described(K233, polynomial=[233, 232, 0]), "3/4 of its degree"),
        (described(K233, polynomial=[233, 233, 0]), "distinct exponents"),
        (described(K233, b=0), "singular"),
        (described(P256, b=2), "singular"),
        (described(P256, gy=P256.gy + 1), "not on the curve"),
        (described(K233, gy=K233.gy ^ 1), "not on the curve"),
        (described(P256, gx=P256.gx + P256.p), "gx is not an element"),
        (TEXTBOOK | {"gx": -1}, "^gx is not an element of the field: it is negative"),
        (described(K233, gy=2**233), "^gy is not .* a lower degree than the polynomial"),
        (TEXTBOOK | {"p": 21}, "composite: check p"),
        (described(WEI, order=8 * WEI.order, cofactor=1), "order is composite"),
        (described(P256, order=P256.p), "does not have the stated order"),
        (described(K233, gx=1, gy=1), "does not have the stated order"),
        (described(K233, gx=0, gy=1), "does not have the stated order"),
        (described(WEI, cofactor=4), "cofactor is wrong: it must be 8"),
        (TEXTBOOK | {"order": 13}, "too small"),
        (TEXTBOOK | {"order": 0}, "out of range"),
        (TEXTBOOK | {"name": "P-256"}, "name or OID of secp256r1, but other parameters"),
        (TEXTBOOK | {"oid": P256.oid}, "name or OID of secp256r1, but other parameters"),
        (TEXTBOOK | {"name": 'x"; */'}, "name must be"),
        (TEXTBOOK | {"oid": "1.2."}, "oid must be"),
        (TEXTBOOK | {"p": "ff"}, "hex after 0x"),
        (TEXTBOOK | {"p": 1.7e77}, "whole number"),
        (TEXTBOOK | {"gx": None, "order": None}, "no gx or order"),
        (TEXTBOOK | {"polynomial": [7, 1, 0]}, "either p or polynomial"),
        (TEXTBOOK | {"format": 2}, "only descriptions of format 1"),
        (b'{"p": 17,}', "not valid JSON"),
        (b"[]", "one JSON object"),
        (b"{" + b" " * 2**20, "limit of 1 MB"),
        ("P-255", "unknown curve 'P-255'; did you mean"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_gives_the_reason(description, reason):
    with pytest.raises(ecfast.Error, match=reason):
        curve_file.read(description)


@pytest.mark.parametrize("text", ["```json\n{}\n```\n", "```\n{}```", "Here:\r\n~~~\r\n{}\r\n~~~"])
def test_a_description_in_a_code_fence(tmp_path, text):
    (tmp_path / "curve.md").write_text(text.format(json.dumps(TEXTBOOK)))
    assert curve_file.read(tmp_path / "curve.md") == curve_file.read(TEXTBOOK)


_ANY_JSON = st.none() | st.booleans() | st.integers() | st.text() | st.lists(st.integers(-1, 9))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from([*curve_file.record(P256), "polynomial"]), _ANY_JSON, st.booleans())
def test_a_damaged_description_is_valid_or_refused(key, value, binary):
    small = {"polynomial": [7, 1, 0], "a": 1, "b": 1, "gx": 3, "gy": 85, "order": 71}
    try:
        params = curve_file.read((small if binary else TEXTBOOK) | {key: value})
    except ecfast.Error:
        return
    validate(replace(params, name="again"))


def test_number_theory_on_every_small_input():
    primes = [n for n in range(2, 300) if all(n % d for d in range(2, n))]
    assert [n for n in range(300) if modular.is_prime(n)] == primes
    for p in primes[2:15]:
        for a in range(p):
            assert modular.square_roots(a, p) == [x for x in range(1, p) if x * x % p == a]
            for b in range(p):
                roots = [x for x in range(p) if (x**3 + a * x + b) % p == 0]
                if roots and (4 * a**3 + 27 * b * b) % p:
                    assert modular.cubic_roots(a, b, p) == roots


def test_the_count_of_irreducible_polynomials_is_that_of_gauss():
    counts = [sum(Arithmetic(f).is_field() for f in range(1 << m, 2 << m)) for m in range(2, 11)]
    assert counts == [1, 2, 3, 6, 9, 18, 30, 56, 99]
