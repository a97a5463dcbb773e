# SPDX-License-Identifier: MPL-2.0
"""Different secrets give the very same instruction and data addresses.

Tracing is slow, so this takes the fastest back end and a small curve of each method.
"""

import pytest

from ecfast import _catalogue, gen
from ecfast.gen.curves.families import curve_of
from evidence.build import CONSTANT_TIME, fastest_backend, functions_of
from evidence.traces import distinct, record
from scope import MONTGOMERY_CURVES

GLV = "secp160k1"
SMALLEST = GLV, "secp256r1", "MDCurve201601", "sect163k1", "sect163r2"
NATIONAL = "sm2_sign", "gost_sign", "gost_vko"
MONTGOMERY = [
    pytest.param(curve, function, marks=[] if quick else [pytest.mark.long])
    for curve in MONTGOMERY_CURVES
    for function in functions_of(curve, CONSTANT_TIME)
    for quick in [curve == "Curve25519" and function == "eddsa_sign"]
]


def test_these_curves_cover_every_method():
    def method(name):
        curve = curve_of(_catalogue.require(name))
        return type(curve), curve.method

    assert {*map(method, SMALLEST)} == {*map(method, gen.BUILT_IN)}


@pytest.mark.parametrize(
    ("curve", "function"),
    [
        (GLV, "ecdsa_sign"),
        *((GLV, f"group_{name}") for name in ("add", "mul_base", "mul")),
        *(pytest.param(GLV, function, marks=pytest.mark.long) for function in NATIONAL),
        (GLV, "residue_invert"),
        *(
            pytest.param("secp256k1", each, marks=pytest.mark.long)
            for each in ("schnorr_sign", "hash_to_curve")
        ),
        *((curve, "ecdh") for curve in SMALLEST),
        *MONTGOMERY,
    ],
)
def test_traces_are_identical(build, curve, function):
    assert distinct(record(build, fastest_backend(curve), curve, function)) == (1, 1)


@pytest.mark.parametrize(
    ("function", "fault", "expected"),
    [
        ("ecdh", "branch", (2, 2)),
        ("ecdh", "address", (1, 2)),
        ("mul_double_vartime", "none", (2, 2)),
    ],
)
def test_leak_shows(build, function, fault, expected):
    assert (
        distinct(record(build, fastest_backend(GLV), GLV, function, fault, samples=2)) == expected
    )


@pytest.mark.long
@pytest.mark.parametrize("function", ["xdh", "eddsa_sign"])
@pytest.mark.parametrize(("fault", "expected"), [("branch", (2, 2)), ("address", (1, 2))])
def test_leak_shows_on_a_montgomery_curve(build, function, fault, expected):
    traces = record(build, fastest_backend("Curve25519"), "Curve25519", function, fault, samples=2)
    assert distinct(traces) == expected
