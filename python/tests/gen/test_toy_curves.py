# SPDX-License-Identifier: MPL-2.0
"""Every input of the hand-written algorithms, on generated curves that are small enough.

The group is cyclic, so which additions are exceptional depends on the scalar and not on the point.
"""

import ctypes
from itertools import product

import pytest

from ecfast.gen import prove
from ecfast.gen.core import generate
from gen.native import RUNNABLE, Core, compile_library, core_sources
from gen.toys import GLV, TINY, TOYS


def each(toys):
    return pytest.mark.parametrize("toy", toys, ids=lambda toy: toy.name)


@pytest.fixture(scope="module")
def generated():
    return generate([toy.curve for toy in TOYS])


@pytest.fixture(scope="module", params=RUNNABLE)
def backend_and_library(request, generated, tmp_path_factory):
    word_bits = RUNNABLE[request.param].word_bits
    folder = tmp_path_factory.mktemp("toys")
    return request.param, compile_library(folder, generated | core_sources(), word_bits)


@pytest.fixture
def core(toy, backend_and_library):
    backend, library = backend_and_library
    return Core(library, toy.curve, backend)


def wrong_products(core, toy):
    point = toy.multiple(3)
    scalars = range(1, toy.order)
    return [k for k in scalars if core.point("ecfast_mul", k, point) != toy.multiple(3 * k)]


def test_the_prover_accepts_them(generated):
    results = [task.run() for task in prove.tasks([toy.params for toy in TOYS], generated)]
    assert len(results) >= 2 * len(TOYS)


@each(TOYS)
def test_every_multiple_of_a_variable_point(core, toy):
    assert wrong_products(core, toy) == []


@each(TOYS)
def test_every_multiple_of_a_fixed_point(core, toy):
    tables = core.precompute(toy.multiple(5))
    for k in range(toy.order):
        assert core.point("ecfast_mul_base", k) == toy.multiple(k)
        assert core.point("ecfast_mul_precomputed", k, tables) == toy.multiple(5 * k)


@each(TOYS)
def test_every_scalar_in_variable_time(core, toy):
    n, point = toy.order, toy.multiple(2)
    for k in range(n):
        # The two terms are unrelated, then equal, then opposite.
        for u in (k * k % n, 2 * k % n, -2 * k % n):
            assert core.point("ecfast_mul_double_vartime", u, k, point) == toy.multiple(u + 2 * k)


@each(GLV)
def test_every_decomposition_is_odd_short_and_right(core, toy):
    found = toy.curve.endomorphism
    for k in range(toy.order):
        first, second = core.split(k)
        assert (first + second * found.eigenvalue - k) % toy.order == 0
        assert first % 2 == second % 2 == 1
        assert max(abs(first), abs(second)) < 2**found.half_bits


@each(TOYS)
def test_every_inverse(core, toy):
    inverses = [0] + [pow(x, -1, toy.order) for x in range(1, toy.order)]
    assert [core.invert(x) for x in range(toy.order)] == inverses


@each(TOYS)
def test_every_compressed_point(core, toy):
    expected = {(2 + y % 2, x): (x, y) for x, y in toy.points}
    for prefix, x in product((2, 3), range(1 << toy.p.bit_length())):
        compressed = bytes([prefix]) + x.to_bytes(core.field_bytes, "big")
        assert core.point("ecfast_point_decompress", compressed) == expected.get((prefix, x))


@each(TINY)
def test_every_pair_of_coordinates(core, toy):
    pairs = product(range(256), repeat=2)
    assert [pair for pair in pairs if core.status("ecfast_point_check", pair) == 0] == toy.points


@each(TINY)
def test_every_sum(core, toy):
    for i, j in product(range(1, toy.order), repeat=2):
        total = core.point("ecfast_point_add", toy.multiple(i), toy.multiple(j))
        assert total == toy.multiple(i + j)


@each(TINY)
def test_every_double_multiplication(core, toy):
    for u, v, log in product(range(toy.order), range(toy.order), (1, -1, 2, 3)):
        total = core.point("ecfast_mul_double_vartime", u, v, toy.multiple(log))
        assert total == toy.multiple(u + v * log)


@each(TINY)
def test_batches_of_terms_that_cancel_or_coincide(core, toy):
    """The first 32 terms are one batch, with the sum i * G, and the last is another."""
    size = core.library.ecfast_multiscalar_scratch_bytes(core.handle, ctypes.c_size_t(33))
    scratch = (ctypes.c_uint64 * (size // 8 + 1))()
    points = core.encode(toy.multiple(1)) * 33
    for i, j in product((0, 1, 2, toy.order - 1), range(toy.order)):
        scalars = b"".join(core.encode(k % toy.order) for k in (*[j] * 31, i - 31 * j, j))
        total = core.point(
            "ecfast_multiscalar_vartime", scalars, points, ctypes.c_size_t(33), scratch
        )
        assert total == toy.multiple(i + j)


@each(TINY)
@pytest.mark.parametrize("digest", [b"\x00", b"\x5a", b"\xff\xff"])
def test_exactly_the_signatures_that_can_be_made_verify(core, toy, digest):
    n, key, length = toy.order, 7, ctypes.c_size_t(len(digest))
    e = int.from_bytes(digest, "big") >> 8 * len(digest) - n.bit_length()
    valid = set()
    for nonce in range(1, n):
        r = toy.multiple(nonce)[0] % n
        s = (e + key * r) * pow(nonce, -1, n) % n
        signature = core.pair("ecfast_ecdsa_sign", 1, key, nonce, digest, length)
        assert signature == ((r, s) if r and s else None)
        valid.add(signature)
    for pair in product(range(2 * n), repeat=2):
        status = core.status(
            "ecfast_ecdsa_verify_vartime", bytes(pair), toy.multiple(key), digest, length
        )
        assert (status == 0) == (pair in valid)


@pytest.mark.parametrize(
    ("mask", "toys"),
    [("were_equal", TOYS[-2:]), ("were_equal", GLV), ("was_identity", GLV)],
    ids=["doubling", "doubling-glv", "identity-glv"],
)
def test_the_search_meets_each_exceptional_case(tmp_path, mask, toys):
    """With a case of the complete addition taken out, some product must come out wrong."""
    sources = core_sources()
    sources["ecfast_point.c"] = sources["ecfast_point.c"].replace(f"copy_if({mask},", "copy_if(0,")
    library = compile_library(tmp_path, generate([toy.curve for toy in toys]) | sources, 32)
    assert any(wrong_products(Core(library, toy.curve, "portable32"), toy) for toy in toys)
