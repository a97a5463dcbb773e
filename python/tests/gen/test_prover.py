# SPDX-License-Identifier: MPL-2.0
"""The prover on faults in routines, constants and tables."""

import random
import re

import pytest

from ecfast import _catalogue, prove
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from gen.proving import assert_refused, check, edited, files_of
from scope import CURVES

ASSEMBLY = "ecfast_secp192k1_field_x86_64_adx.S"
PORTABLE = "ecfast_secp192k1_field_portable64.c"
AARCH64 = "ecfast_secp192k1_field_aarch64.S"
KOBLITZ = "ecfast_sect283k1_field_x86_64_clmul.c"
PAIRS = "ecfast_sect239k1_field_x86_64_vpclmul.c"
EDWARDS = "ecfast_Wei25519_field_portable64.c"
LADDER = "ecfast_sect163r2_field_portable32.c"


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (PORTABLE, r"\(HHH, H, HH\)", "(HHH, H, H)", "X is wrong"),
        (PORTABLE, r"\(Z, Z, H\)", "(Z, Z, HH)", "is wrong"),
        (PORTABLE, r"\(t, beta, X\)", "(t, X, beta)", "Y is wrong"),
        (PORTABLE, r"    fe_aa\(ZZ, Z\);\n", "", "not set"),
        (PORTABLE, r"\(HH, H\)", "(x, H)", "writes outside the state"),
        (PORTABLE, r"\*Y = state \+ 3", "*Y = state + 2", "does not start at an element"),
        (PORTABLE, r"(a\*b, with a < m, b) < m", r"\1 < 2^100", "above its bound"),
        (PORTABLE, r"(a \+ b, with [^;]+; out) < m", r"\1 < 2^192", "above its bound"),
        (ASSEMBLY, r"xor    (%\w+), %\w+", r"mov    $0, \1", "F is not known"),
        (ASSEMBLY, r"adc    ", "rcl    ", "cannot read"),
        (ASSEMBLY, r"16\+\\a", r"24+\\a", "reads outside"),
        (ASSEMBLY, r"#endif", "#endif\nret", "after the end"),
        (AARCH64, r"adcs   ", "adds   ", "may differ"),
        (AARCH64, r"adcs   ", "sbcs   ", "borrow is not known"),
        (AARCH64, r", cs\n", ", cc\n", "may differ|exceed"),
        (AARCH64, r"umulh  ", "mul    ", "may differ|not inputs"),
        (AARCH64, r"ldr    x\d+", "ldr    x18", "writes to x18"),
        (EDWARDS, r"\(V, F, G\)", "(V, J, G)", "Y is wrong"),
        (EDWARDS, r"\(U, E, F\)", "(U, H, F)", "X is wrong"),
        (EDWARDS, r"    fe_ab\(Z, Z, z\);\n", "", "is wrong"),
        (KOBLITZ, r"i < 34;", "i < 33;", "the power is not"),
        (KOBLITZ, r"\(b, t, y\)", "(x, t, y)", "once, and last"),
        (KOBLITZ, r"\(Z, T, ZZ\)", "(Z, T, LL)", "Z is wrong"),
        (KOBLITZ, r"\(L, T, S, XZ\)", "(L, T, ZZ, XZ)", "L is wrong"),
        (KOBLITZ, r"\(X, U, X\)", "(X, U, U)", "X is wrong"),
        (KOBLITZ, r"\(L, L, Z\)", "(L, L, X)", "L is wrong"),
        (KOBLITZ, r"    fe_ab\(AB, AB, z\);\n", "", "is wrong"),
        (KOBLITZ, r" fe_aa\(L, L\);", "", "l is wrong"),
        (KOBLITZ, r"i < 4; (i\+\+\) \{ fe_aa\(X)", r"i < 5; \1", "x is wrong"),
        (KOBLITZ, r"load_low\(a, 4\)", "load(a, 4)", "reads outside"),
        (KOBLITZ, r"store_low\(out", "store(out", "exactly the output"),
        (KOBLITZ, r"(out = a\*b, [^;]+; out) < 2\^320", r"\1 < 2^319", "exceed its bound"),
        (KOBLITZ, r"(out = a, [^;]+; out) < 2\^283", r"\1 < 0", "not positive"),
        (KOBLITZ, r"(out = a, [^;]+; out) < 2\^283", r"\1 < 1 - 2^400", "not positive"),
        (PAIRS, r"\(LL, L, ZZ, Z\)", "(Z, L, ZZ, Z)", "dependent halves"),
        (PAIRS, r"\(LL, L, ZZ, Z\)", "(LL, Z, ZZ, L)", "is wrong"),
        (PAIRS, r"\*a_2(, [^*]+)\*b_2", r"*b_2\1*a_2", "operands differ"),
        (PAIRS, r"pair_load\(a, 2", "pair_load(a_2, 2", "reads outside"),
        (LADDER, r"\(t, s, ZZ, XX\)", "(t, s, XX, ZZ)", "X1 is wrong"),
        (LADDER, r"\(X2, P, Q, x, Z2\)", "(X2, P, Q, s, Z2)", "X2 is wrong"),
        (LADDER, r"\(U, U, X2\)", "(U, U, Z2)", "L is wrong"),
    ],
)
def test_a_fault_in_a_routine_is_named(file_name, pattern, replacement, reason):
    assert_refused(file_name, pattern, replacement, reason)


def check_constants_and_tables(files, name):
    check(files, f"ecfast_{name}.c")
    for tables in (x for x in files if x.endswith(("_tables64.c", "_tables_aarch64_neon.c"))):
        check(files, tables)


@pytest.mark.parametrize(
    "name", ["secp192k1", "brainpoolP160r1", "secp112r2", "sect163k1", "sect113r1"]
)
def test_every_constant_of_a_curve_is_checked(name):
    """Each wide constant has a bit flipped, each count is halved, and each row is changed."""
    files, curve = files_of(name), f"ecfast_{name}.c"
    constant = r"^(?:    \.\S+|static const ecfast_word \S+) = (?:\d+|\{.*\}|0x\w+)[,;]$"
    lines = list(re.finditer(constant, files[curve].partition("_BITS == 32")[0], re.M))
    assert len(lines) > 20
    for match in lines:
        if "0x" in (line := match[0]):
            wrong = re.sub(r"0x\w+", lambda word: f"{int(word[0], 16) ^ 1 << 60:#x}", line)
        elif "{" in line:
            wrong = re.sub(r"-?\d+(?= \})", lambda last: str(int(last[0]) + 2), line)
        else:
            wrong = re.sub(r"\d+,", lambda count: f"{int(count[0][:-1]) // 2},", line)
        if ".window" in line.split()[:1] and "frobenius" not in files[curve]:
            continue  # any in range is right
        if wrong == line or line.strip() in (".fewest_items = 3,", ".is_marginal = 1,"):
            continue  # a 0, and the choices that only speed depends on
        if line.split()[0] in (".sum_slots", ".ladder_slots", ".slot_words"):
            continue  # these are proved with the lanes' own file
        text = files[curve][: match.start()] + wrong + files[curve][match.end() :]
        with pytest.raises(prove.NotProved):
            check_constants_and_tables(files | {curve: text}, name)


@pytest.mark.parametrize(
    ("name", "wrong"),
    [
        ("Wei25519", "is_everything"),
        ("Wei25519", "by_squares"),
        ("Wei25519", "by_traces"),
        ("c2tnb191v3", "by_traces"),
    ],
)
def test_a_subgroup_test_that_does_not_suit_the_curve_is_rejected(name, wrong):
    files = edited(files_of(name), f"ecfast_{name}.c", "by_multiplying", wrong)
    files = edited(files, f"ecfast_{name}.c", '#include "ecfast_subgroup.h"\n', "")
    with pytest.raises(prove.NotProved, match="has_order_n"):
        check(files, f"ecfast_{name}.c")


@pytest.mark.parametrize("name", ["secp192k1", "secp112r2", "sect233k1"])
def test_a_flipped_bit_anywhere_in_a_table_is_found(name):
    files, tables, rng = files_of(name), f"ecfast_{name}_tables64.c", random.Random(3)
    words = list(re.finditer(r"0x\w{16}", files[tables]))
    for word in (words[0], words[-1], words[-3], *rng.sample(words, 8)):
        wrong = f"{int(word[0], 16) ^ 1 << rng.randrange(1, 64):#018x}"
        text = files[tables][: word.start()] + wrong + files[tables][word.end() :]
        with pytest.raises(prove.NotProved, match="table"):
            check(files | {tables: text}, tables)


def test_the_prover_reaches_every_generated_file():
    curves = [_catalogue.require(name) for name in CURVES]
    files = generate([curve_of(params) for params in curves])
    assert {task.file_name for task in prove.tasks(curves, files)} == files.keys()
