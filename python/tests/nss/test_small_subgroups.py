# SPDX-License-Identifier: MPL-2.0
"""A binary curve's points of order 2, 4, 2n and 4n are refused through freebl and PKCS #11.

Each test makes the same calls with the generator, which must succeed.
"""

import functools
import itertools

import pytest

from ecfast import nss
from ecfast.nss._suites import MODES
from nss.drivers import BAD_KEY, BAD_SIGNATURE, der_of_curve, failure
from nss.reference import Reference

DIGEST = bytes(range(20))

each_binary_curve = pytest.mark.parametrize("name", [c for c in nss.CURVES if c.startswith("sect")])


@functools.cache
def cases(name):
    """The generator, the points outside its group, and a signature by the key 1.

    A verifier multiplies the key by r / s. Here that is a multiple of 4, so without a check the
    signature would also pass under the generator plus a point of small order.
    """
    curve = Reference(name)
    outsiders = curve.points_outside_the_group()
    assert {2, curve.cofactor, 2 * curve.n} <= {order for order, _ in outsiders}
    signatures = (curve.sign(1, DIGEST, nonce) for nonce in itertools.count(2))
    signature = next(pair for pair in signatures if pair and curve.divide(*pair) % 4 == 0)
    points = [curve.point(point) for _, point in outsiders]
    return curve.point(curve.generator), points, b"".join(map(curve.number, signature))


@each_binary_curve
def test_through_freebl(freebl, patched, name):
    generator, outsiders, signature = cases(name)
    oid = der_of_curve(name)

    def answers(point, switches):
        calls = [
            ("validate", oid, point),
            ("derive", oid, b"\5", point),
            ("derive", oid, b"\5", point, b"with cofactor"),
            ("verify", oid, point, signature, DIGEST),
        ]
        return freebl.ask(patched, calls, switches)

    for switches in MODES.values():
        assert {answer.status for answer in answers(generator, switches)} == {0}
        for point in outsiders:
            assert answers(point, switches) == [failure(BAD_KEY)] * 3 + [failure(BAD_SIGNATURE)]


@each_binary_curve
def test_through_pkcs11(pk11, patched, name):
    generator, outsiders, signature = cases(name)
    public, private = pk11.ask(patched, [("generate", der_of_curve(name)), ("export",)])

    def statuses(point):
        key = public.output[: -len(point)] + point
        calls = [
            ("import", key),
            ("derive", private.output, key),
            ("cofactor_derive", private.output, key),
            ("verify_raw", key, signature, DIGEST),
        ]
        return {answer.status for answer in pk11.ask(patched, calls)}

    assert statuses(generator) == {0}
    for point in outsiders:
        assert statuses(point) == {-1}
