# SPDX-License-Identifier: MPL-2.0
"""The prover on faults in stack depth, saved registers and unwind data, on each target."""

import re

import pytest

from ecfast.prove import NotProved
from ecfast.prove.targets import TARGETS
from gen.proving import assert_refused, check, files_of

X86 = "ecfast_secp112r1_field_x86_64_adx.S"
ARM = "ecfast_secp112r1_field_aarch64.S"
PORTABLE = "ecfast_secp112r1_field_portable64.c"
FRAME = r"open_frame (96)(.*?)close_frame 96"
# These files are short, and their routines save registers.
SAVING = {
    "x86_64": "ecfast_secp112r1_order_x86_64_adx.S",
    "aarch64": "ecfast_brainpoolP256r1_order_aarch64.S",
}
LOW_HALF_TWICE = r"""save %rbx
open_frame 8
\1
mov %rbx, %rcx
vmovd %ecx, %xmm1
vpbroadcastd %xmm1, %xmm1
vmovdqu %xmm1, 0(%rsp)
vzeroupper
close_frame 8
restore %rbx"""


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (X86, FRAME, r"open_frame 768\2close_frame 768", "more stack than is wiped"),
        (ARM, FRAME, r"open_frame 768\2close_frame 768", "more stack than is wiped"),
        (X86, FRAME, r"open_frame 80\2close_frame 80", "%r12 is not saved"),
        (ARM, FRAME, r"open_frame 80\2close_frame 80", "outside its frame"),
        (ARM, FRAME, r"open_frame 104\2close_frame 104", "not aligned"),
        (X86, FRAME, r"open_frame 96\2close_frame 88", "not saved|not restored"),
        (ARM, FRAME, r"open_frame 96\2close_frame 80", "not restored"),
        (X86, r"save %rbx\n(.*?)restore %rbx\n", r"\1", "%rbx is not saved"),
        (X86, r"(restore %rbp)(\s+)(restore %rbx)", r"\3\2\1", "is not saved"),
        (
            X86,
            r"(?<=_lookup\n)(?=    end_pro)(.*)vzeroupper",
            LOW_HALF_TWICE,
            "gnu: %rbx is not saved",
        ),
        (X86, r"vzeroupper", r"vpxor %ymm6, %ymm6, %ymm6\n\g<0>", "msvc: %xmm6 is not saved"),
        (
            PORTABLE,
            r"ecfast_word HH\[2\];",
            r"\g<0>" + "".join(f"\necfast_word t_{i}[2];" for i in range(48)),
            "more stack than is wiped",
        ),
    ],
)
def test_a_fault_in_a_frame_is_named(file_name, pattern, replacement, reason):
    assert_refused(file_name, pattern, replacement, reason)


_ANY = [
    (r"\n    (pop|ldp) .*", "", "unwind data|not restored|assembler says"),
    (r"\n    \.p2align 6", "", "does not open"),
    (r"\n    ret", "", "does not end|unwind data"),
]
_DWARF = [
    (r"\n    \.cfi_adjust_cfa_offset \d+", "", "wrong size|cannot read the unwind"),
    (r"\n    \.cfi_rel_offset .*((?s:.*?))\n    \.cfi_restore .*", r"\1", "not saved"),
    (r"(\.cfi_rel_offset \\x), 0", r"\1, 8", "not where the unwind data says"),
    (r"\n    \.cfi_restore .*", "", "not where the unwind data says"),
    (r"\n    \.(hidden|private_extern) .*", "", "does not open"),
]
_OF_UNWINDING = {
    "dwarf": _DWARF,
    "windows-x64": [
        (r"\n    \.seh_pushreg \\x", "", "wrong size"),
        (r"\.seh_pushreg %rsi", ".seh_pushreg %rbp", "is not saved"),
        (r"\n    \.seh_endprologue", "", "prologue ends before|assembler says"),
        (r"pop    %rsi\n    pop    %rdi", "pop %rdi\npop %rsi", "%rdi is not saved"),
        (r"mov    %rdx, %rsi", "mov    %rcx, %rsi", "other elements"),
    ],
    "windows-arm64": [
        (r"\n    \.seh_save_regp_x .*", "", "unwind data|assembler says"),
        (r"(\.seh_save_regp_x) \\x", r"\1 \\y", "is not saved"),
        (r"\n    \.seh_startepilogue", "", "unwind data|assembler says"),
        (r"\n    \.seh_endepilogue", "", "unwind data|assembler says"),
    ],
}
_NO_LANDING_PAD = r"\n    (endbr64|hint .*)", "", "no landing pad"


@pytest.mark.parametrize(
    ("cpu", "position", "pattern", "replacement", "reason"),
    [
        pytest.param(cpu, position, *fault, id=f"{target.triple}-{fault[0]}")
        for cpu, targets in TARGETS.items()
        for position, target in enumerate(targets)
        for fault in _ANY
        + _OF_UNWINDING[target.unwinding]
        + [_NO_LANDING_PAD] * bool(target.landing_pad)
    ],
)
def test_a_fault_in_one_targets_macros_is_named(cpu, position, pattern, replacement, reason):
    files, header = files_of(SAVING[cpu].split("_")[1]), f"ecfast_targets_{cpu}.h"
    opening, *blocks = files[header].split("#if ")
    blocks[position], count = re.subn(pattern, replacement, blocks[position], count=1)
    assert count == 1
    with pytest.raises(NotProved, match=f"on {TARGETS[cpu][position].triple}: .*({reason})"):
        check(files | {header: "#if ".join([opening, *blocks])}, SAVING[cpu])
