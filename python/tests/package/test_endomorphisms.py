# SPDX-License-Identifier: MPL-2.0
"""Scalars aimed at the GLV and Frobenius methods, from eigenvalues that SageMath derives."""

import itertools

import pytest
from hypothesis import strategies as st

import ecfast
from package import edges
from package.edges import examples
from package.subject import public_on, subject_for, verdict
from scope import CURVES

GLV = [name for name in CURVES if name.startswith("secp") and name.endswith("k1")]
KOBLITZ = [name for name in CURVES if name.startswith("sect") and name.endswith("k1")]


@pytest.fixture(params=GLV + KOBLITZ)
def subject(request):
    return subject_for(request.param)


def test_an_eigenvalue_acts_as_its_map(subject):
    point, maps = subject.low_point, subject.endomorphisms
    assert len(maps) == (1 if subject.binary else 2)
    for each in maps:
        assert all((k1 + k2 * each.eigenvalue) % subject.n == 0 for k1, k2 in each.basis)
    subject.check(
        lambda curve: [each.eigenvalue * curve.point(*point) for each in maps],
        [each.apply(point) for each in maps],
    )


def check_every_sum(subject, first, second):
    """Multiply one point by each scalar of the first list plus each of the second."""
    oracle, base = subject.oracle, subject.low_point
    rows, columns = ([(k, oracle.multiply(k, base)) for k in ks] for ks in (first, second))
    cases = {a + b: oracle.add(p, q) for (a, p), (b, q) in itertools.product(rows, columns)}
    subject.check_products(base, cases)


@examples(3)
def test_products(subject, data):
    k, oracle = data.draw(edges.split_scalars(subject)), subject.oracle
    points = [oracle.generator, data.draw(edges.points(subject))]

    def compute(curve):
        own = [curve.point(*point) for point in points]
        return [[k * point, ecfast.multiscalar_vartime([k], [point])] for point in own]

    subject.check(compute, [[oracle.multiply(k, point)] * 2 for point in points])


@pytest.mark.parametrize("subject", GLV, indirect=True)
def test_every_collision_of_the_last_two_digits(subject):
    """With last digits d1 and d2, an addition is exceptional only if the scalar is one of these.

    The last one meets its own term for k = 2 * d2 * lambda; the one before it meets its own for
    k = 2 * d1 + d2 * lambda, and its opposite for k = d2 * lambda. Either half may come last.
    """
    digits = range(-31, 32, 2)
    for each in subject.endomorphisms:
        for first, last in itertools.permutations([1, each.eigenvalue]):
            doubled = [2 * digit * first for digit in [0, *digits]]
            check_every_sum(subject, doubled, [digit * last for digit in [0, *digits]])


@pytest.mark.parametrize("subject", KOBLITZ, indirect=True)
def test_every_short_tau_adic_scalar(subject):
    """A digit of a window of 5 is a + b * tau with a small norm. These include twice each digit."""
    tau = subject.endomorphisms[0].eigenvalue
    check_every_sum(subject, range(-12, 13), [b * tau for b in range(9)])


@examples()
def test_verification_whose_parts_collide(subject, data):
    """The key is G or its image, up to sign, so that all the tables hold the same points."""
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
