# SPDX-License-Identifier: MPL-2.0
"""Each curve of the catalogue, and random ones from SageMath, are generated, proved and right.

Each gets a library of its own, as from `ecfast gen`, and then the cases of `ecfast kat` on the best
back end and on the portable one. The random ones, whose sizes are furthest from those that
`make test` sees, also get its checks for constant time and for a wiped stack.
"""

import pytest

from ecfast import _catalogue, gen, kat
from ecfast.gen.curves import curve_file
from ecfast.gen.loader import build_and_open
from evidence.build import CONSTANT_TIME, FUNCTIONS, UNDER_VALGRIND, Build, curves_of
from evidence.test_stack import faults
from evidence.test_taint import leaks
from gates import random_curves

SHAPES = {" ".join(map(str, shape)): shape for shape in random_curves.SHAPES}


@pytest.fixture(autouse=True)
def _with_an_empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield
    build_and_open.cache_clear()


def check_answers(params, monkeypatch):
    suite = kat.make(params)
    assert suite.cases
    for backend in ("auto", "portable"):
        monkeypatch.setenv("ECFAST_BACKEND", backend)
        build_and_open.cache_clear()
        curve = build_and_open(params, gen.load)
        assert backend == "auto" or curve.backend.startswith("portable")
        assert list(kat.failures(curve, suite)) == [], curve.backend


# None of the sample is built in.
@pytest.mark.over(
    curve=[each.name for each in _catalogue.entries()],
    sample=["brainpoolP160t1", "c2tnb191v1", "prime239v1"],
)
def test_a_curve_of_the_catalogue(curve, monkeypatch):
    check_answers(_catalogue.require(curve), monkeypatch)


@pytest.mark.over(seed=[0])
@pytest.mark.over(shape=SHAPES, sample=["any dense 31", "montgomery below 158", "any binary 127"])
def test_a_random_curve(shape, seed, tmp_path, monkeypatch):
    params = curve_file.read(random_curves.description(seed, SHAPES[shape]))
    check_answers(params, monkeypatch)
    curves = [curve_file.record(params)]
    build = Build(tmp_path / "evidence", curves)
    for backend in (next(x for x in UNDER_VALGRIND if curves_of(x, curves)), "portable64"):
        assert faults([build.driver(backend)], backend, curves, FUNCTIONS) == ({}, {}), backend
        assert not leaks(build, backend, curves, CONSTANT_TIME), backend
