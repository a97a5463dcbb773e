# SPDX-License-Identifier: MPL-2.0
"""Back ends of one core may hold elements differently: nothing but their layout may know how."""

import random
from dataclasses import replace

import pytest

from ecfast import _catalogue, prove
from ecfast.gen.backends.layouts import full_words
from ecfast.gen.backends.table import BACKENDS
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from gen.native import RUNNABLE, Core, compile_library, core_sources
from gen.proving import edited, task_for

# Both have a prime that folds. One has GLV; the other has Edwards coordinates and a cofactor.
CURVES = [curve_of(_catalogue.require(name)) for name in ("secp160k1", "Wei25519")]
TUNED = next(name for name, each in RUNNABLE.items() if each.tuned and "prime" in each.families)


def wider_montgomery(curve, word_bits):
    usual = full_words(curve, word_bits)
    return replace(usual, words=usual.words + 1, folded=False)


@pytest.fixture(scope="module")
def files():
    changed = [replace(x, layout=wider_montgomery) if x.name == TUNED else x for x in BACKENDS]
    return generate(CURVES, changed)


@pytest.fixture(scope="module")
def libraries(files, tmp_path_factory):
    return {64: compile_library(tmp_path_factory.mktemp("core"), files | core_sources(), 64)}


def test_its_own_tables_and_constants_are_proved(files):
    identifier = RUNNABLE[TUNED].identifier
    tasks = prove.tasks([curve.params for curve in CURVES], files)
    proved = [
        task.file_name
        for task in tasks
        if ("_field_" not in task.file_name or identifier in task.file_name) and task.run()
    ]
    assert f"ecfast_secp160k1_tables_{identifier}.c" in proved


@pytest.mark.parametrize(("work", "reason"), [("base", "another table"), ("point", "must be")])
def test_it_may_not_take_a_multiplier_of_the_other_layout(files, work, reason):
    name = "ecfast_Wei25519.c"
    own = rf"(_{work}_multipliers\[\] = .*?)    \{{\n\s+\.name = \"{TUNED}\".*?\}},\n"
    changed = edited(files, name, own, r"\1")
    with pytest.raises(prove.NotProved, match=f"{reason}|not used"):
        task_for("Wei25519", changed, name).run()


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_both_layouts_agree_and_share_a_callers_tables(libraries, curve):
    cores, rng = [Core(libraries, curve, name) for name in (TUNED, "portable64")], random.Random(1)
    point = curve.multiple(3)
    for core, other in (cores, cores[::-1]):
        k, tables = rng.randrange(1, curve.order // 4), other.precompute(point)
        assert core.point("ecfast_mul_base", k) == curve.multiple(k)
        assert core.point("ecfast_mul", k, point) == curve.multiple(3 * k)
        assert core.point("ecfast_mul_precomputed", k, tables) == curve.multiple(3 * k)
        assert core.point("ecfast_mul_double_vartime", k, k, point) == curve.multiple(4 * k)
        compressed = bytes([2 + point[1] % 2]) + point[0].to_bytes(core.field_bytes, "big")
        assert core.point("ecfast_point_decompress", compressed) == point
