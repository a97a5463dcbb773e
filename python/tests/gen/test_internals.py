# SPDX-License-Identifier: MPL-2.0
"""The hand-written steps that the prover does not read, at the sizes that ship."""

import random

import pytest

from ecfast import _catalogue, gen
from ecfast.gen.core import generate
from ecfast.gen.curve import Curve
from gen.native import RUNNABLE, Core, compile_library, core_sources

CURVES = [Curve.of(_catalogue.require(name)) for name in gen.BUILT_IN]
GLV = [curve for curve in CURVES if curve.endomorphism]


def each(curves):
    return pytest.mark.parametrize("curve", curves, ids=lambda curve: curve.name)


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    files = generate(CURVES) | core_sources()
    sizes = {backend.word_bits for backend in RUNNABLE.values()}
    return {bits: compile_library(tmp_path_factory.mktemp("core"), files, bits) for bits in sizes}


@pytest.fixture(params=RUNNABLE)
def core(request, libraries, curve):
    return Core(libraries[RUNNABLE[request.param].word_bits], curve, request.param)


@each(CURVES)
def test_lookup_at_every_index_and_size(core):
    assert core.status("internal_lookup_errors") == 0


@each(CURVES)
def test_inversion_of_long_runs_and_of_random_values(core, curve):
    n, rng = curve.order, random.Random(1)
    powers = [1 << i for i in range(1, n.bit_length())]
    values = [x for power in powers for x in (power, power - 1, n - power, n // power)]
    values += [pow(x, -1, n) for x in values] + [rng.randrange(1, n) for _ in range(500)]
    assert [x for x in values if core.invert(x) != pow(x, -1, n)] == []


def test_exactly_the_k1_curves_use_an_endomorphism():
    assert [curve.name for curve in GLV] == [name for name in gen.BUILT_IN if name.endswith("k1")]


@each(GLV)
def test_decomposition_reaches_the_corners_of_its_range(core, curve):
    """Halves are longest next to +-v1 +-v2, where both roundings are about to flip."""
    n, found, rng = curve.order, curve.endomorphism, random.Random(2)
    (a1, b1), (a2, b2) = found.basis
    reach = max(abs(a1) + abs(a2), abs(b1) + abs(b2))
    scalars = [0, 1, 2, n - 2, n - 1]
    for _ in range(2000):
        t1, t2 = (
            rng.choice((-1, 1)) * (2**128 - rng.getrandbits(rng.randrange(120))) for _ in "12"
        )
        x, y = t1 * a1 + t2 * a2 >> 128, t1 * b1 + t2 * b2 >> 128
        scalars.append((x + y * found.eigenvalue) % n)

    longest = 0
    for k in scalars:
        first, second = core.split(k)
        assert (first + second * found.eigenvalue) % n == k
        assert first % 2 == second % 2 == 1
        longest = max(longest, abs(first), abs(second))
    assert reach - (reach >> 20) < longest < 2**found.half_bits
