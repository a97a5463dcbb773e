# SPDX-License-Identifier: MPL-2.0
"""Files of EC PARAMETERS, for every curve of the catalogue."""

import dataclasses
import itertools

import pytest

import ecfast
from ecfast import _catalogue
from ecfast._formats import parameters
from ecfast.gen.curves import curve_file
from ecfast.gen.curves.validate import generator_y
from package import asn1
from package.openssl import openssl, openssl_names

P256, K163 = _catalogue.require("P-256"), _catalogue.require("K-163")
FORMS = [
    "",
    "-outform DER",
    "-genkey",
    "-text -param_enc explicit -no_seed",
    "-param_enc explicit -conv_form hybrid -genkey",
]


@pytest.mark.parametrize(("name", "form"), list(zip(openssl_names(), itertools.cycle(FORMS))))
def test_what_openssl_writes(name, form):
    for options in (form, "-param_enc explicit -conv_form compressed -outform DER"):
        data = openssl(f"ecparam -name {openssl_names()[name]} {options}")
        found = parameters.read_file(data)
        assert found in _catalogue.entries()
        assert _catalogue.same_curve(found, _catalogue.require(name))


def test_explicit_parameters_are_written_as_openssl_writes_them():
    for params in _catalogue.entries():
        if name := openssl_names().get(params.name):
            expected = openssl(f"ecparam -name {name} -param_enc explicit -outform DER")
            assert parameters.encode(params, explicit=True) == expected, name
        else:
            assert params.seed is None


def explicit(params, **changes):
    record = asn1.match(parameters.encode(params, explicit=True), asn1.EXPLICIT_CURVE)
    return asn1.write(record | changes, asn1.EXPLICIT_CURVE)


def test_the_cofactor_may_be_left_out():
    for params in _catalogue.entries():
        assert _catalogue.same_curve(parameters.decode(explicit(params, cofactor=None)), params)


def test_another_generator_makes_another_curve():
    negated = dataclasses.replace(P256, gy=P256.p - P256.gy)
    found = parameters.read_file(explicit(negated))
    assert found == dataclasses.replace(negated, name="unnamed", aliases=(), oid=None)


def test_a_curve_of_the_users_keeps_its_seed_and_is_the_same_curve_without():
    negated = dataclasses.replace(P256, gy=P256.p - P256.gy)
    seeded = curve_file.read(explicit(negated))
    plain = curve_file.read(explicit(dataclasses.replace(negated, seed=None)))
    assert parameters.encode(seeded, explicit=True) == explicit(negated) != explicit(plain)
    assert curve_file.read(curve_file.record(seeded)) == seeded
    core = ecfast.curve("P-256")._core
    assert len({ecfast.Curve._of(seeded, core), ecfast.Curve._of(plain, core)}) == 1


def test_a_seed_that_ends_inside_a_byte_is_not_written_as_another():
    negated = dataclasses.replace(P256, gy=P256.p - P256.gy)
    der = explicit(negated).replace(b"\0" + P256.seed, b"\4" + P256.seed)
    assert parameters.decode(der).seed is None


@pytest.mark.parametrize("p", [5, 13, 17, 23, 97, 257])
def test_every_square_root_in_a_small_field(p):
    for square, bit in itertools.product(range(1, p), (0, 1)):
        roots = [y for y in range(bit, p, 2) if y * y % p == square]
        curve = dataclasses.replace(P256, p=p, a=0, b=square, gx=0)
        if roots:
            assert generator_y(curve, bit) == roots[0]
        else:
            with pytest.raises(ecfast.Error, match="not on the curve"):
                generator_y(curve, bit)


@pytest.mark.parametrize("name", ["P-224", "K-163", "B-233", "c2pnb176v1"])
def test_the_other_bit_of_a_compressed_generator_is_another_curve(name):
    params = _catalogue.require(name)
    y = params.p - params.gy if params.p else params.gx ^ params.gy
    negated = dataclasses.replace(params, gy=y)
    options = "-param_enc explicit -conv_form compressed -outform DER"
    theirs = openssl(f"ecparam -name {openssl_names()[params.name]} {options}")
    first, *x = asn1.match(theirs, asn1.EXPLICIT_CURVE)["generator"]
    assert generator_y(params, first & 1) == params.gy
    other = explicit(params, generator=bytes([first ^ 1, *x]))
    with pytest.raises(ecfast.UnknownCurve):
        parameters.decode(other)
    assert _catalogue.same_curve(parameters.decode(other, negated), negated)
    assert _catalogue.same_curve(parameters.read_file(other, generator_y), negated)


def prime_field(p):
    return {"oid": "1.2.840.10045.1.1", "parameters": asn1.write(p, asn1.INTEGER)}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (asn1.write("1.2.3.4", asn1.OID), "unknown curve with the OID 1.2.3.4"),
        (explicit(P256, field=prime_field(1 << 80000)), "at most 1024 bits"),
        (explicit(P256, field=prime_field(-7)), "above 3"),
        (explicit(P256, generator=b"\0"), "not an encoded point"),
        (explicit(P256, generator=b"\2" + (1).to_bytes(32, "big")), "not on the curve"),
        (explicit(K163, generator=b"\2" + (1).to_bytes(21, "big")), "not on the curve"),
        (explicit(P256, order=0), "out of range"),
        (explicit(P256, cofactor=-1), "cofactor is out of range"),
        (explicit(dataclasses.replace(K163, polynomial=(163, 3, 6, 7, 0))), "malformed"),
        (explicit(P256)[:-1], "damaged or cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusal(data, message):
    with pytest.raises(ecfast.Error, match=message):
        parameters.read_file(data, generator_y)
