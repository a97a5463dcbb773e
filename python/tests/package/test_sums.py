# SPDX-License-Identifier: MPL-2.0
"""Precomputed points and multi-scalar sums, against SageMath, on every back end."""

import itertools
import random

import pytest
from hypothesis import strategies as st

from ecfast import multiscalar_vartime
from package import edges
from package.edges import examples
from package.subject import point_on


@examples(0.4)
def test_precomputed_products(subject, data):
    point = data.draw(edges.points(subject))
    scalars = data.draw(st.lists(edges.scalars(subject) | edges.small, min_size=3, max_size=3))

    def compute(curve):
        precomputed = curve.point(*point).precompute()
        return [k * precomputed for k in scalars]

    subject.check(compute, [subject.oracle.multiply(k, point) for k in scalars])


def test_a_precomputed_point_is_the_same_point(curve):
    for point in (5 * curve.generator, curve.generator, curve.identity):
        precomputed = point.precompute()
        assert precomputed == point
        assert hash(precomputed) == hash(point)
        assert precomputed.precompute() is precomputed
        assert 3 * -precomputed == -3 * point
        assert 3 * (precomputed + precomputed) == 6 * point


def test_a_precomputed_product_uses_the_tables(curve):
    point, other = 5 * curve.generator, (7 * curve.generator).precompute()
    point._tables = other._tables
    assert 2 * point == 14 * curve.generator


def check_sum(subject, terms, expected):
    scalars, points = zip(*terms, strict=True)
    subject.check(
        lambda curve: multiscalar_vartime(scalars, (point_on(curve, each) for each in points)),
        expected,
    )


@examples()
def test_sums_of_repeated_opposite_and_identity_points(subject, data):
    oracle = subject.oracle
    p, q = data.draw(edges.points(subject)), data.draw(edges.points(subject))
    images = [each.apply(p) for each in subject.endomorphisms]
    points = st.sampled_from([p, oracle.negate(p), oracle.add(p, p), q, None, *images])
    k = data.draw(edges.scalars(subject))
    scalars = st.sampled_from([k, -k, 0, subject.n]) | edges.small | edges.scalars(subject)
    terms = data.draw(st.lists(st.tuples(scalars, points), min_size=1, max_size=5))
    check_sum(subject, terms, oracle.combine(terms))


@pytest.mark.parametrize("count", [32, 33, 150])
def test_long_sums(subject, count):
    """The points are known multiples of one, so that the answer takes a single product."""
    oracle, rng = subject.oracle, random.Random(count)
    step = subject.low_point
    points = itertools.accumulate([step] * count, oracle.add)
    scalars = [rng.randrange(subject.n) for _ in range(count)]
    total = sum(multiple * scalar for multiple, scalar in enumerate(scalars, 1))
    check_sum(subject, zip(scalars, points, strict=True), oracle.multiply(total, step))


@pytest.mark.parametrize("signs", ["++", "+-", "+-+", "0+0"])
def test_long_sums_whose_parts_are_equal_opposite_or_nothing(subject, signs):
    """The core adds up terms in batches. Runs of 32 make the batches' own sums collide."""
    point = subject.low_point
    scalars = [{"+": 3, "-": -3, "0": 0}[sign] for sign in signs for _ in range(32)]
    check_sum(subject, [(k, point) for k in scalars], subject.oracle.multiply(sum(scalars), point))
