# SPDX-License-Identifier: MPL-2.0
"""The cases that SageMath makes: that each kind is there, with the verdict that it should have."""

from collections import Counter

import pytest

import ecfast
from ecfast import _catalogue, kat
from ecfast._catalogue import CurveParams
from ecfast.kat._oracle import Oracle
from kat.libraries import made


def flaws(curve, operation):
    return {case.name: case.flaw for case in made(curve).cases if case.operation == operation}


@pytest.mark.parametrize("curve", ["secp256r1", "sect233k1", "Wei25519"])
def test_only_keys_outside_the_range_are_refused(curve):
    for operation in ("public-key", "ecdh", "ecdh-cofactor", "ecdsa-sign"):
        found = flaws(curve, operation)
        assert found["key 1"] is found["key n - 1"] is None
        assert [name for name, flaw in found.items() if flaw == "key"] == [
            "key 0",
            "key n",
            "key n + 1",
            "a key of all ones",
            "a key that is a byte too long",
        ]


@pytest.mark.parametrize(
    ("curve", "operation"),
    [("secp256r1", "ecdsa"), ("id-tc26-gost-3410-2012-512-paramSetA", "gost")],
)
def test_signatures_have_the_verdicts_that_their_names_imply(curve, operation):
    found = flaws(curve, f"{operation}-verify")
    good = ["a good signature", "a digest of 0", "a digest of n", "the sum is a doubling"]
    good += ["the sum has the least x above n", "the key is a compressed point"]
    bad = ["r = 0", "s = n", "a changed digest", "another key", "the sum is the identity"]
    bad += [f"the sum has the least x above 0, and {each} + n for {each}" for each in "rs"]
    assert {found[name] for name in good} == {None}
    assert {found[name] for name in bad} == {"signature"}
    assert found["n - s for s"] == (None if operation == "ecdsa" else "signature")


def test_x_may_be_zero_in_a_key_and_in_a_secret():
    cases = {case.name: case for case in made("secp256r1").cases if case.operation == "ecdh"}
    assert cases["a point with x = 0"].inputs["point"].startswith("04" + "00" * 32)
    assert cases["a point with x = 0"].flaw is None
    assert cases["a secret with x = 0"].output == "00" * 32


def test_rfc_6979_meets_candidates_that_are_short_or_out_of_range():
    assert {
        "a first candidate that starts with zeros",
        "a first candidate that is out of range",
    } <= flaws("sect163k1", "ecdsa-sign-rfc6979").keys()


def test_only_cofactor_ecdh_may_answer_a_point_of_mixed_order():
    found = {
        (case.operation, case.name): (case.allows(None), case.output is not None)
        for case in made("sect233k1").cases
    }
    assert found["ecdh-cofactor", "a point of order 4n"] == (True, True)
    assert found["ecdh-cofactor", "a point of order 4"] == (True, False)
    assert found["ecdh", "a point of order 4n"] == (True, False)
    assert found["ecdh", "the generator"] == (False, True)


# y^2 = x^3 - x has three points of order 2.
NOT_CYCLIC = CurveParams("toy", (), None, 10531, None, 10530, 0, 9525, 201, 2633, 4)


@pytest.mark.parametrize(
    ("params", "orders"),
    [
        (_catalogue.require("Wei25519"), {2: 1, 4: 2, 8: 4}),
        (_catalogue.require("c2pnb176v1"), {2: 1, 5: 1, 13: 1, 503: 1, 65390: 1}),
        (NOT_CYCLIC, {2: 3}),
    ],
)
def test_points_of_small_order(params, orders):
    oracle = Oracle(params)
    small = [each for each in oracle.points_outside_the_group() if each[0] % params.order]
    assert Counter(order for order, _ in small) == orders
    for order, point in small:
        assert oracle.is_on_curve(*point)
        assert oracle.multiply(order, point) is None
    refused = [case for case in kat.make(params).cases if case.operation == "validate"]
    assert sum(case.flaw == "subgroup" for case in refused) >= 2 * len(small)


def test_a_curve_on_which_no_nonce_works():
    suite = kat.make(CurveParams("toy", (), None, None, (7, 1, 0), 72, 108, 54, 98, 5, 24))
    assert {"public-key", "ecdh"} <= {case.operation for case in suite.cases}


def test_the_seed_decides_the_random_values():
    assert kat.make("secp160r1") == made("secp160r1")
    other = kat.make("secp160r1", seed=1)
    assert other.cases[0].inputs != made("secp160r1").cases[0].inputs
    assert kat.failures(ecfast.curve("secp160r1"), other) == []


def test_another_curve_fails():
    wrong = kat.failures(ecfast.curve("secp160k1"), made("secp160r1"))
    assert {case.operation for case in wrong} == {
        case.operation for case in made("secp160r1").cases
    }
