# SPDX-License-Identifier: MPL-2.0
"""The prover on faults in a curve's multipliers, and in the lists that lead to them."""

import re

import pytest

from ecfast import prove
from ecfast.gen.curves.curve_file import read_any
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from gen.proving import assert_refused, check, edited, files_of

PRIME, GLV, PAIRED, LADDER, TAU, XDH = (
    f"ecfast_{name}.c"
    for name in ("secp192r1", "secp160k1", "secp224k1", "sect113r1", "sect163k1", "Curve25519")
)


def entry(name, run=r"\w+"):
    return rf'    \{{\n\s+\.name = "{name}",[^{{}}]*\.run = ecfast_{run},\n    \}},\n'


def before_run(run, member):
    """That member's value in the first multiplier with this function."""
    return rf"(?<=\.{member} = )[^,]+(?=,[^{{}}]*\.run = ecfast_{run},)"


LOOP = "extended_point_by_loop"
AVX2, PORTABLE = entry("x86_64-avx2"), entry("portable64")
AS_PAIRED_HALVES = r"paired_ratio(\.h.*_verify_by_)short_ratio", r"paired_halves\1paired_halves"


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (PRIME, PORTABLE, r"\g<0>\g<0>", "follows the portable one"),
        (PRIME, entry("portable64", "point_by_windows"), "", "must come last"),
        (PRIME, rf"({AVX2})(#endif\n.*?)({PORTABLE})", r"\2\3\1", "must come last"),
        (PRIME, r'"x86_64-avx2"', '"aarch64"', "in its place"),
        (PRIME, r"= ecfast_base_by_tables", "= ecfast_point_by_windows", "other work"),
        (PRIME, r"= ecfast_base_by_tables", "= ecfast_base_in_lanes", "needs lanes"),
        (PRIME, r"= ecfast_base_in_lanes", "= ecfast_base_by_tables", "not a multiplier in"),
        (PRIME, r"= ecfast_base_by_tables", "= ecfast_wipe", "that the prover knows"),
        (PRIME, before_run("base_by_tables", "needs"), "ECFAST_CPU_ADX", "needs must be"),
        (PRIME, before_run("base_in_lanes", "needs"), "ECFAST_CPU_IFMA", "needs must be"),
        (PRIME, before_run("base_by_tables", "most_items"), "2", "one item"),
        (PRIME, before_run("base_by_tables", "fewest_items"), "2", "one item"),
        (PRIME, before_run("point_by_windows", "is_marginal"), "1", "is_marginal"),
        (PRIME, before_run("point_in_lanes", "most_items"), "9", "most_items must be 8"),
        (PRIME, before_run("point_in_lanes", "fewest_items"), "0", "fewest_items"),
        (PRIME, before_run("base_in_lanes", "tables"), "NULL", "wrong type"),
        (PRIME, before_run("point_by_windows", "tables"), "ecfast_whole", "tables is wrong"),
        (PRIME, before_run("point_by_windows", "routines"), "ecfast_whole", "routines is wrong"),
        (
            PRIME,
            before_run("verify_in_lanes", "tables"),
            "&curve_secp192r1_sparse_tables",
            "not an ecfast_tables",
        ),
        (PRIME, r"\.lowest = 4", ".lowest = 8", "does not fit a scalar"),
        (PRIME, r"\.lowest = 4,(\s+\.rows = )47", r".lowest = 0,\g<1>48", "lacks a part"),
        (PRIME, r"\.lowest = 4,(\s+\.rows = )47", r".lowest = 12,\g<1>45", "too many teeth"),
        (PRIME, r"\.teeth = 6", ".teeth = 9", "too many teeth"),
        (PRIME, r"(\.rows = )47(.*?\.spacing = )4", r"\g<1>4\g<2>47", "with this spacing"),
        (PRIME, r"(\.run = )", r".spare = 1,\n\1", "not a member"),
        (PRIME, r"(\.place = )", r".multipliers.count = 0,\n\1", "does not know"),
        (PRIME, r"&ecfast_secp192r1_place", "NULL", "place is wrong"),
        (PRIME, r"_point_multipliers", "_verify_multipliers", "in place of"),
        (PRIME, r'#include "ecfast_prime_lanes.h"\n', "", "other headers"),
        (PRIME, r"= ecfast_whole", "= ecfast_glv_split", "split is wrong"),
        (GLV, r"= ecfast_glv_split", "= ecfast_whole", "split is wrong"),
        (GLV, r"(\.ladder_steps = )\d+", r"\g<1>90", "another length"),
        (GLV, r"(\.ladder_steps = )\d+", r"\g<1>0", "ladder_steps|out of range"),
        (GLV, r"(\.padding(?:\[0\])? = [^x]*0x)\w", r"\g<1>0", "padding is not in the lattice"),
        (PRIME, r"\.tall_rows = \d+", ".tall_rows = 600", "tall_rows is out of range"),
        (PRIME, r"\.tall_rows = \d+", ".tall_rows = 41", "not of whole blocks"),
        (PRIME, *AS_PAIRED_HALVES, "not suit"),
        (PRIME, before_run("verify_by_short_ratio", "most_items"), "8", "one item"),
        (PAIRED, before_run("point_by_paired_halves", "fewest_items"), "3", "one item"),
        (LADDER, r"= ecfast_point_by_ladder", "= ecfast_point_by_windows", "does not suit"),
        (TAU, r"= ecfast_point_by_frobenius", "= ecfast_point_by_windows", "does not suit"),
        (XDH, before_run("extended_point_by_loop", "most_items"), "8", "one item"),
        (XDH, before_run("extended_point_in_lanes", "fewest_items"), "1", "fewest_items"),
        (XDH, r"= ecfast_extended_base_by_tables", "= ecfast_base_by_tables", "other headers"),
    ],
)
def test_a_fault_in_a_multiplier_is_named(file_name, pattern, replacement, reason):
    assert_refused(file_name, pattern, replacement, reason)


@pytest.mark.parametrize("file_name", [PRIME, PAIRED, LADDER, TAU, XDH])
def test_each_kind_must_declare_just_the_scratch_that_it_uses(file_name):
    files = files_of(file_name.removeprefix("ecfast_").removesuffix(".c"))
    assert check(files, file_name)
    for run in set(re.findall(r"\.run = ecfast_(\w+),", files[file_name])) - {LOOP}:
        pattern = before_run(run, "scratch_bytes")
        declared = int(re.search(pattern, files[file_name])[0])
        assert_refused(file_name, pattern, str(abs(declared - 8)), f"must be {declared}")


def test_a_generated_loop_is_held_to_its_scratch_by_its_own_file():
    files = edited(files_of("Curve25519"), XDH, before_run(LOOP, "scratch_bytes"), "64")
    with pytest.raises(prove.NotProved, match="scratch"):
        check(files, "ecfast_Curve25519_xdh_wide_x86_64_ifma.S")


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [
        (r"_place = 0", "_place = 1"),
        (r"(    \w+_base_multipliers,\n)(    \w+_base_multipliers,\n)", r"\2\1"),
        (r"(    \w+)_point_multipliers,", r"\1_base_multipliers,"),
        (r"    \w+_verify_multipliers,\n", ""),
        (r"ecfast_base_lists", "ecfast_montgomery_base_lists"),
    ],
)
def test_each_list_must_be_at_its_curves_place(pattern, replacement):
    curves = [read_any(name) for name in ("secp112r1", "secp112r2")]
    files = edited(generate(list(map(curve_of, curves))), "ecfast_curves.c", pattern, replacement)
    with pytest.raises(prove.NotProved, match=r"ecfast_curves\.c: .*in place of"):
        prove.tasks(curves, files)
