# SPDX-License-Identifier: MPL-2.0
"""The prover on faults in each kind of lookup."""

import pytest

from gen.proving import assert_refused

WORDS = "ecfast_secp112r1_field_portable64.c"
VECTORS = "ecfast_sect113r1_field_x86_64_clmul.c"
X86 = "ecfast_secp112r1_field_x86_64_adx.S"
ARM = "ecfast_secp112r1_field_aarch64.S"


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (WORDS, r"ecfast_word sum", r"return;\n\g<0>", "cannot read"),
        (WORDS, r"entry < count", "entry <= index", "cannot read"),
        (WORDS, r"table \+= 4", "table += 2", "not asked for"),
        (WORDS, r"table \+= 4", "table += 5", "outside the table"),
        (WORDS, r"sum\[4\](.*?)< 4;(.*?)< 4;", r"sum[3]\1< 3;\2< 3;", "may not give"),
        (WORDS, r"\|= wanted & ", "|= ", "in place of"),
        (VECTORS, r"table \+= 4", "table += 0", "not asked for"),
        (VECTORS, r"vector_load\(table, 2", "vector_load_low(table, 2", "may not give"),
        (VECTORS, r"\(point, 2, s2\)", "(point, 2, s0)", "may not give"),
        (VECTORS, r"\(point, 2, s2\)", "(point, 3, s2)", "outside the point"),
        (VECTORS, r"distance = vector_count_down\(distance\);", "", "in place of"),
        (X86, r"vmovd ", r"ret\n\g<0>", "code after ret"),
        (X86, r"    \.p2align 5\n(.*?)    jnz    1b\n", r"\1", "may not give"),
        (X86, r"    dec    %rcx\n", "", "branch depends"),
        (X86, r"(%rsi, %rax\n)    mov    %rdx, %rcx\n", r"\1", "%rcx is not known"),
        (X86, r"mov    %rsi, %rax", "mov    %rcx, %rax", "%rax is not known"),
        (X86, r"add    \$32, %rax", "add    $16, %rax", "not asked for"),
        (X86, r"vpsubd %ymm2, %ymm1, %ymm1", "", "not asked for"),
        (X86, r"vpxor  %ymm4, %ymm4, %ymm4", "", "not known"),
        (X86, r"vmovdqu %ymm4", "vmovdqu %xmm4", "may not give"),
        (X86, r"vpbroadcastd %xmm0, %ymm0", "vpbroadcastd %xmm0, %xmm0", "may not give"),
        (X86, r"vpxor  %ymm0, %ymm0, %ymm0", "", "left with a secret"),
        (X86, r"vzeroupper", "", "vzeroupper is missing"),
        (X86, r"vzeroupper", r"\g<0>\n1:\nmov %rdx, %rcx\ndec %rcx\njnz 1b", "does not end"),
        (ARM, r"dup    v0.4s, w3", "dup    v0.4s, w2", "not known|may not give"),
        (ARM, r"movi   v2.4s, #1", "movi   v2.4s, #2", "not asked for"),
        (ARM, r"mov    x5, x2", "mov    x5, x3", "x5 is not known"),
        (ARM, r"x5, x5, #1", "x5, x5, #2", "outside the table"),
        (ARM, r"q4, \[x4, 16\]", "q4, [x4, 0]", "may not give"),
        (ARM, r"q17, \[x0, 16\]", "q17, [x1, 16]", "stores a secret"),
        (ARM, r"movi   v3.4s, #0", "", "left with a secret"),
        (ARM, r"movi   v2.4s, #1", r"\g<0>\nmovi v8.4s, #0", "v8 is not saved"),
    ],
)
def test_a_fault_in_a_lookup_is_named(file_name, pattern, replacement, reason):
    assert_refused(file_name, pattern, replacement, f"lookup.*({reason})")
