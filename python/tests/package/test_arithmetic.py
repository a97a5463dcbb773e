# SPDX-License-Identifier: MPL-2.0
"""Points, against SageMath, on every back end."""

import itertools

import pytest
from hypothesis import strategies as st

import ecfast
from package import edges
from package.edges import examples
from package.subject import NAMES, point_on

on_every_curve = pytest.mark.parametrize("subject", NAMES, indirect=True)


@on_every_curve
def test_the_catalogue_describes_a_group_of_this_order(subject):
    oracle = subject.oracle
    assert oracle.contains(*oracle.generator)
    assert oracle.multiply(subject.n, oracle.generator) is None
    subject.check(lambda curve: [curve.generator, curve.order], [oracle.generator, subject.n])


@on_every_curve
@examples()
def test_fixed_base_product(subject, data):
    k = data.draw(edges.scalars(subject))
    expected = subject.oracle.multiply(k, subject.oracle.generator)
    subject.check(lambda curve: k * curve.generator, expected)


@on_every_curve
@examples()
def test_variable_base_product(subject, data):
    k, point = data.draw(edges.scalars(subject)), data.draw(edges.points(subject))
    subject.check(lambda curve: curve.point(*point) * k, subject.oracle.multiply(k, point))


def test_every_scalar_near_zero_and_the_order(subject):
    """These make the last addition a doubling, for any window up to the one given."""
    oracle = subject.oracle
    for base, window in [(oracle.generator, 7), (subject.low_point, 5 if subject.binary else 7)]:
        scalars = range(-2 << window, 2 << window)
        first = oracle.multiply(scalars[0], base)
        expected = itertools.accumulate([base] * (len(scalars) - 1), oracle.add, initial=first)
        subject.check_products(base, dict(zip(scalars, expected, strict=True)))


@examples(0.3)
def test_any_integer_is_reduced(subject, data):
    turns = data.draw(st.integers(-3, 3) | st.integers())
    k = data.draw(edges.small) + turns * subject.n
    point = data.draw(edges.points(subject))
    subject.check(lambda curve: k * curve.point(*point), subject.oracle.multiply(k, point))


@examples()
def test_sum_and_difference(subject, data):
    oracle, elements = subject.oracle, edges.points(subject) | st.none()
    p = data.draw(elements)
    # A different point with the same or the opposite y defeats some unified formulas.
    relatives = [p, None, *(oracle.points_with_y(p[1]) if p and not subject.binary else [])]
    q = data.draw(elements | st.sampled_from(relatives))

    def compute(curve):
        left, right = point_on(curve, p), point_on(curve, q)
        return [left + right, left - right, -right]

    minus_q = oracle.negate(q)
    subject.check(compute, [oracle.add(p, q), oracle.add(p, minus_q), minus_q])


def test_the_identity(subject):
    def compute(curve):
        g, zero = curve.generator, curve.identity
        return [0 * g, curve.order * g, g - g, zero + zero, -zero, 5 * zero, zero + g, g - zero]

    subject.check(compute, [None] * 6 + [subject.oracle.generator] * 2)


@examples()
def test_encodings(subject, data):
    x, y = point = data.draw(edges.points(subject))
    xy, odd = subject.coordinate(x) + subject.coordinate(y), subject.oracle.compression_bit(point)
    plain, compressed = b"\x04" + xy, bytes([2 + odd]) + subject.coordinate(x)
    subject.check(lambda curve: curve.point(x, y).to_bytes(), plain)
    subject.check(lambda curve: curve.point(x, y).to_bytes(compressed=True), compressed)
    forms = [plain, compressed, bytes([6 + odd]) + xy]
    subject.check(lambda curve: [curve.decode_point(form) for form in forms], [point] * 3)
    subject.check(lambda curve: curve.decode_point(bytes([7 - odd]) + xy), ecfast.InvalidPoint)


@examples()
def test_decompression_of_any_x(subject, data):
    odd = data.draw(st.integers(0, 1))
    q, top = subject.q, 256**subject.field_bytes
    x = (
        data.draw(edges.residues(q) | edges.uniform(q) | edges.near(st.sampled_from([q, top])))
        % top
    )
    encoded, points = bytes([2 + odd]) + subject.coordinate(x), subject.oracle.points_with_x(x)
    expected = points[odd] if points else ecfast.InvalidPoint
    subject.check(lambda curve: curve.decode_point(encoded), expected)


@examples()
def test_a_point_with_a_changed_coordinate(subject, data):
    q, changed = subject.q, list(data.draw(edges.points(subject)))
    steps = st.sampled_from([q, -q]) | edges.residues(q) | edges.small
    changed[data.draw(st.integers(0, 1))] += data.draw(steps)
    expected = tuple(changed) if subject.oracle.contains(*changed) else ecfast.InvalidPoint
    subject.check(lambda curve: curve.point(*changed), expected)


def test_a_coordinate_is_never_reduced(subject):
    """Small coordinates: with the modulus added, they fit the encoding and reach the core."""

    def unreduced(value):
        if subject.binary:
            return value ^ sum(1 << exponent for exponent in subject.params.polynomial)
        return value + subject.q

    x, y = subject.low_point
    subject.check(lambda curve: curve.point(unreduced(x), y), ecfast.InvalidPoint)
    encoded = b"\x02" + subject.coordinate(unreduced(x))
    subject.check(lambda curve: curve.decode_point(encoded), ecfast.InvalidPoint)
    x, y = next(point for y in range(100) for point in subject.oracle.points_with_y(y))
    subject.check(lambda curve: curve.point(x, unreduced(y)), ecfast.InvalidPoint)
