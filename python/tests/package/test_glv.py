# SPDX-License-Identifier: MPL-2.0
"""Scalars aimed at the GLV method, from an eigenvalue and a lattice that SageMath derives."""

import itertools

import pytest
from hypothesis import strategies as st

import ecfast
from ecfast import _catalogue
from package import edges
from package.edges import examples
from package.subject import NAMES, public_on, subject_for, verdict


def has_glv(name):
    params = _catalogue.require(name)
    return params.p is not None and params.a == 0


@pytest.fixture(scope="module", params=[name for name in NAMES if has_glv(name)])
def subject(request):
    return subject_for(request.param)


def test_both_endomorphisms(subject):
    x, y = subject.low_point
    first, second = subject.endomorphisms
    for each in (first, second):
        assert all((k1 + k2 * each.eigenvalue) % subject.n == 0 for k1, k2 in each.basis)
    subject.check(
        lambda curve: [each.eigenvalue * curve.point(x, y) for each in (first, second)],
        [(each.beta * x % subject.q, y) for each in (first, second)],
    )


@examples(4)
def test_products(subject, data):
    k, oracle = data.draw(edges.split_scalars(subject)), subject.oracle
    points = [oracle.generator, data.draw(edges.points(subject))]

    def compute(curve):
        own = [curve.point(*point) for point in points]
        return [[k * point, ecfast.multiscalar_vartime([k], [point])] for point in own]

    subject.check(compute, [[oracle.multiply(k, point)] * 2 for point in points])


def test_every_collision_of_the_last_two_digits(subject):
    """With last digits d1 and d2, an addition is exceptional only if the scalar is one of these.

    The last one meets its own term for k = 2 * d2 * lambda; the one before it meets its own for
    k = 2 * d1 + d2 * lambda, and its opposite for k = d2 * lambda. Either half may come last.
    """
    oracle, base = subject.oracle, subject.low_point
    digits = range(-31, 32, 2)
    doubled = [0, *(2 * digit for digit in digits)]
    for each in subject.endomorphisms:
        for first, last in itertools.permutations([1, each.eigenvalue]):
            rows, columns = (
                [(k, oracle.multiply(k, base)) for k in scalars]
                for scalars in ([d * first for d in doubled], [d * last for d in [0, *digits]])
            )
            cases = {a + b: oracle.add(p, q) for (a, p), (b, q) in itertools.product(rows, columns)}
            subject.check(
                lambda curve, cases=cases: [k * curve.point(*base) for k in cases],
                list(cases.values()),
            )


@examples()
def test_verification_whose_four_halves_collide(subject, data):
    """The key is G or its image, up to sign, so that the four tables hold the same points."""
    oracle, n = subject.oracle, subject.n
    units = st.sampled_from([1, *(each.eigenvalue for each in subject.endomorphisms)])
    units |= units.map(int.__neg__)
    public = oracle.multiply(data.draw(units), oracle.generator)
    u = data.draw(edges.split_scalars(subject))
    v = data.draw(edges.split_scalars(subject) | edges.near(units.map(u.__mul__))) % n or 1
    digest, r, s, valid = subject.signature_with_multipliers(public, u, v)
    subject.check(
        lambda curve: public_on(curve, public).verify_digest(
            subject.raw(r, s), digest, format="raw"
        ),
        verdict(valid),
    )
