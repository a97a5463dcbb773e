# SPDX-License-Identifier: MPL-2.0
"""The prover on faults in a curve's back ends, in the list of curves and in the buffer limits."""

import re
from dataclasses import replace

import pytest

from ecfast import _catalogue, prove
from gen.proving import assert_refused, edited, files_of, task_for

PRIME, BINARY = "ecfast_secp112r1.c", "ecfast_sect113r1.c"
LIST, HEADER = "ecfast_curves.c", "ecfast_curves.h"
_ENTRY = r"    \{\n[^{}]*?\"%s\"[^{}]*\},\n"
ADX, VPCLMUL, CLMUL = (
    rf"#if \w+\n{_ENTRY % f'x86_64-{name}'}#endif\n" for name in ("adx", "vpclmul", "clmul")
)


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (
            PRIME,
            r"\.add = (\w+)_add,(\s+)\.sub = \1_sub",
            r".add = \1_sub,\2.sub = \1_add",
            "not this",
        ),
        (
            PRIME,
            r"(\.mul = \w+)x86_64_adx(.*?\.mul = \w+)aarch64",
            r"\1portable64\2aarch64",
            "not used",
        ),
        (
            PRIME,
            r"(&\w+r1_)x86_64_adx_of_family",
            r"\1of_family",
            "not used",
        ),
        (
            PRIME,
            r"(\.negate = \w+)portable64(.*?\.negate = \w+)aarch64",
            r"\1aarch64\2portable64",
            "not used|not this",
        ),
        (
            PRIME,
            r"(\.point_add = \w+)(,\s+\.point_add_chained = \w+)_chained",
            r"\1_chained\2",
            "not this",
        ),
        (PRIME, r"\w+64_verify(.*?)\w+64_verify", r"other\1other", "another table"),
        (PRIME, r"(\.of_method = NULL,)", r"\1\n.spare = 1,", "not a member"),
        (PRIME, r"(\.of_method = NULL,)", r"\1\n.needs = 0,", "set twice"),
        (
            PRIME,
            r"ecfast_montgomery_conversions",
            "ecfast_plain_conversions",
            "conversions is wrong",
        ),
        (PRIME, r"ecfast_jacobian_family", "ecfast_edwards_family", "not this"),
        (PRIME, r"\.window = \d(,\s+\.family)", r".window = 6\1", "out of range"),
        (PRIME, ADX, "", "not used|must be"),
        (PRIME, r"#if ECFAST_X86_64(\n    \{)", r"#if ECFAST_AARCH64\1", "not used|must be"),
        (PRIME, r"#if ECFAST_X86_64", "#if 0", "no build has"),
        (PRIME, rf"({ADX})(.*?)(\}};)", r"\2\1\3", "in that order"),
        (BINARY, rf"({VPCLMUL})({CLMUL})", r"\2\1", "in that order"),
        (PRIME, r"ECFAST_CPU_ADX \| ", "", "needs must be"),
        (PRIME, r"ECFAST_CPU_BMI2 \| ", "", "needs must be"),
        (PRIME, r" \| ECFAST_CPU_AVX2", "", "needs must be"),
        (PRIME, r" \| ECFAST_CPU_AVX2", " & ECFAST_CPU_AVX2", "needs must be"),
        (PRIME, r"needs = ECFAST_CPU_NEON", "needs = 0", "needs must be"),
        (PRIME, r"needs = 0", "needs = ECFAST_CPU_ADX", "needs must be 0"),
        (BINARY, r"ECFAST_CPU_VPCLMUL \| ", "", "needs must be"),
    ],
)
def test_a_fault_in_the_wiring_is_named(file_name, pattern, replacement, reason):
    assert_refused(file_name, pattern, replacement, reason)


@pytest.mark.parametrize(
    ("name", "unit", "feature"),
    [
        *(("secp112r1", "x86_64_adx.S", feature) for feature in ("ADX", "BMI2", "AVX2")),
        ("secp112r1", "aarch64.S", "NEON"),
        *(("sect113r1", "x86_64_clmul.c", feature) for feature in ("CLMUL", "AVX2")),
        *(("sect113r1", "x86_64_vpclmul.c", feature) for feature in ("CLMUL", "VPCLMUL", "AVX2")),
        *(("sect113r1", "aarch64_pmull.c", feature) for feature in ("NEON", "CLMUL")),
    ],
)
def test_the_provers_own_list_of_needs_is_held_to_the_instructions(name, unit, feature):
    task = task_for(name, files_of(name), f"ecfast_{name}_field_{unit}")
    (demand,), *texts = task.arguments
    backend = replace(demand.unit.backend, needs=demand.unit.backend.needs - {feature})
    demand = replace(demand, unit=replace(demand.unit, backend=backend))
    manuals_name = {"AVX2": "AVX", "NEON": "AdvSIMD", "CLMUL": "PCLMUL|PMULL"}.get(feature, feature)
    with pytest.raises(prove.NotProved, match=f"uses ({manuals_name})"):
        replace(task, arguments=((demand,), *texts)).run()


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (LIST, r"    &\w+,\n", "", "in place of"),
        (LIST, r"    &\w+,\n", r"\g<0>\g<0>", "repeats"),
        (LIST, r"    &\w+,\n", r"NULL,\n\g<0>", "in place of"),
        (LIST, r"    NULL,\n", "", "in place of"),
        (LIST, r"secp112r1", "secp112r2", "in place of"),
        (HEADER, r"extern const ecfast_curve \w+;", "", "in place of"),
        (HEADER, r"FIELD_BYTES 14", "FIELD_BYTES 13", "FIELD_BYTES must be 14"),
        (HEADER, r"ORDER_BYTES 14", "ORDER_BYTES 13", "ORDER_BYTES must be 14"),
        (HEADER, r"ELEMENT_BYTES 16", "ELEMENT_BYTES 8", "on AArch64 must be 16"),
        (HEADER, r"(#else.*?ELEMENT_BYTES) 16", r"\1 8", "ELEMENT_BYTES must be 16"),
        (HEADER, r"ELEMENT_BYTES 16", "ELEMENT_BYTES 016", "cannot read"),
        (HEADER, r"ELEMENT_BYTES 16", "ELEMENT_BYTES 16 - 8", "cannot read"),
        (HEADER, r"#ifndef", "#ifdef", "in place of"),
    ],
)
def test_a_fault_in_the_list_or_its_header_is_named(file_name, pattern, replacement, reason):
    files = edited(files_of("secp112r1"), file_name, pattern, replacement)
    with pytest.raises(prove.NotProved, match=reason):
        task_for("secp112r1", files, file_name).run()


@pytest.mark.parametrize(
    ("pattern", "replacement", "reason"),
    [(r".*secp112r1.*", "", "empty"), ("secp112r1", "secp112r2", "missing")],
)
def test_a_list_with_no_curve_or_with_another_is_refused(pattern, replacement, reason):
    files = files_of("secp112r1")
    with pytest.raises(prove.NotProved, match=reason):
        prove.listed_curves(files | {LIST: re.sub(pattern, replacement, files[LIST])})


def test_a_curve_that_the_list_lacks_is_not_proved():
    with pytest.raises(prove.NotProved, match="secp112r2 is not among"):
        prove.tasks([_catalogue.require("secp112r2")], files_of("secp112r1"))
