# SPDX-License-Identifier: MPL-2.0
"""Hypothesis strategies for the values that uniform sampling would never reach."""

import functools
import itertools
import random

from hypothesis import given, seed, settings
from hypothesis import strategies as st

# The back ends' words, and the limbs of the inversion that goes with each.
_LIMB_BITS = (64, 32, 62, 30)
# Wider than any window of the core, so that the tuning may change.
MAX_WINDOW = 10

small = st.integers(-3, 3) | st.integers(-(2 << MAX_WINDOW), 2 << MAX_WINDOW)


def examples(share=1):
    """Run test(subject, data) on this share of the profile's examples, and others on each curve.

    A curve gets fewer the larger it is, and a binary one fewer still, to bound SageMath's time.
    """

    def decorate(test):
        def run(subject):
            scale = (64 if subject.binary else 128) / subject.n.bit_length()
            count = settings().max_examples * share * scale
            check = given(st.data())(lambda data: test(subject, data))
            if settings().derandomize:
                check = seed(f"{test.__name__} {subject.name}")(check)
            settings(max_examples=max(2, round(count)))(check)()

        return run

    return decorate


def uniform(modulus):
    """Hypothesis's own integers favour short ones."""
    return st.integers(0, 2**32).map(lambda key: random.Random(key).randrange(modulus))


def near(centres):
    return st.builds(int.__add__, centres, small)


@st.composite
def _limbs(draw, bits):
    """Limbs that start, carry on or stop a carry."""
    width = draw(st.sampled_from(_LIMB_BITS))
    top = 1 << width
    limb = st.sampled_from([0, top - 1, 1, top - 2, top // 2, top // 2 - 1])
    return sum(draw(limb) << position for position in range(0, bits, width)) % (1 << bits)


@functools.cache
def residues(modulus):
    """Values in [0, modulus) that are at an edge, as they stand or in Montgomery form."""
    bits = modulus.bit_length()
    plain = st.one_of(
        near(st.sampled_from([0, modulus // 2, modulus // 3])),
        near(st.integers(0, bits).map(lambda exponent: 1 << exponent)),
        _limbs(bits),
    )
    factors = st.sampled_from([1, -1])
    if modulus % 2:
        factors |= st.sampled_from([pow(2, -(bits + -bits % word), modulus) for word in (64, 32)])
    return st.builds(lambda value, factor: value * factor % modulus, plain, factors)


@st.composite
def _repeated_digit(draw, n):
    """The same digit in every window, so that each lookup takes one table entry."""
    width = draw(st.integers(2, MAX_WINDOW))
    digit = draw(st.integers(1, (1 << width) - 1))
    return sum(digit << position for position in range(0, n.bit_length() - width, width))


@st.composite
def _colliding(draw, n):
    """k = 2 * d * 2^i (mod n), where the other windows add up to the same point as the digit d."""
    position = draw(
        st.integers(0, n.bit_length()) | st.integers(-12, 0).map(n.bit_length().__add__)
    )
    return 2 * draw(small) << position


@st.composite
def split_scalars(draw, subject):
    """k1 + k2 * lambda, for any eigenvalue, with halves that test a GLV or tau-adic reduction."""
    endomorphism = draw(st.sampled_from(subject.endomorphisms))
    if draw(st.booleans()):
        # Halves that are small, zero, equal or opposite.
        size = 1 << (subject.n.bit_length() // 2 + draw(st.integers(-1, 2)))
        half = small | uniform(size) | _limbs(size.bit_length()) | _repeated_digit(size)
        k1 = draw(half)
        k2 = draw(st.sampled_from([0, k1, -k1]) | half)
        if draw(st.booleans()):
            k1, k2 = k2, k1
    else:
        # The corners, edges and diagonals of a lattice cell, where rounding turns and halves peak.
        unit = 6 * subject.n
        fraction = st.integers(-6, 6).map(subject.n.__mul__) | uniform(unit)
        t1 = draw(fraction)
        t2 = draw(fraction | st.sampled_from([t1, -t1]))
        k1, k2 = (
            (t1 * a + t2 * b) // unit + draw(st.integers(-2, 2))
            for a, b in zip(*endomorphism.basis, strict=True)
        )
    return draw(st.sampled_from([1, -1])) * (k1 + k2 * endomorphism.eigenvalue) % subject.n


@functools.cache
def scalars(subject):
    """Values in [0, n)."""
    n = subject.n
    kinds = [uniform(n), residues(n), _repeated_digit(n), _colliding(n)]
    if subject.endomorphisms:
        kinds.append(split_scalars(subject))
    return st.one_of(kinds).map(lambda scalar: scalar % n)


def keys(subject):
    return scalars(subject).map(lambda scalar: scalar or subject.n - 1)


@functools.cache
def points(subject):
    """Points with a coordinate at an edge, small multiples of the generator, and any others."""
    oracle, q = subject.oracle, subject.q

    @functools.cache
    def first(solve, start):
        # Towards the middle, so that a start near q stays near q.
        values = itertools.count(start, 1 if start < q // 2 else -1)
        return next(point for value in values for point in solve(value))

    # Finding a point in a subgroup takes several products, so binary curves reuse a few.
    starts = st.sampled_from([0, q - 1, q // 3, 2**64, 2**128]) if subject.binary else residues(q)
    chosen = st.one_of(
        starts.map(functools.partial(first, oracle.points_with_x)),
        starts.map(functools.partial(first, oracle.points_with_y)),
        uniform(subject.n).map(lambda k: oracle.multiply(k or 1, oracle.generator)),
        small.map(lambda k: oracle.multiply(k or 1, oracle.generator)),
    )
    return st.builds(
        lambda point, flip: oracle.negate(point) if flip else point, chosen, st.booleans()
    )


def digests(subject):
    """Digests of any length, and those that are read as a value near 0, n or the top."""
    top = 1 << subject.n.bit_length()
    values = near(st.sampled_from([0, subject.n])) | residues(subject.n)
    return st.one_of(
        values.map(lambda value: subject.digest_of(value % top)),
        st.builds(
            lambda zeros, rest: bytes(zeros) + rest,
            st.integers(0, 3),
            st.integers(1, 80).flatmap(lambda size: st.binary(min_size=size, max_size=size)),
        ),
    )
