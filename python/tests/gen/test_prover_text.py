# SPDX-License-Identifier: MPL-2.0
"""The prover on text that a preprocessor or an assembler would read in another way."""

import platform

import pytest

from ecfast.prove import NotProved
from ecfast.prove.machines.assembled import read_assembled
from ecfast.prove.readers.objects import llvm_assembler
from gen.proving import assert_refused, edited, files_of, task_for

NAME = "secp112r1"
X86, ARM = (f"ecfast_{NAME}_order_{backend}.S" for backend in ("x86_64_adx", "aarch64"))
PORTABLE = f"ecfast_{NAME}_order_portable64.c"
NATIVE = f"{platform.machine()}-linux-gnu"

# Each replaces the end of the opening comment, and the #include or #ifndef after it.
_OPENING = r"edit\.\n \*/\n\n(#[^\n]*)"
_TRICKS = {
    "define": r"edit.\n */\n\1\n#define word_add word_sub",
    "early define": r"edit.\n */\n#define adc sbb\n\1",
    "digraph": r"edit.\n */\n\1\n%:define adc sbb",
    "comment that ends early": r"edit. */ int x; /*\n */\n\1",
    "joined lines": r"edit. *\\\n/ int x; /*\n */\n\1",
    "trigraph": r"edit. *??/\n */\n\1",
    "carriage return": r"edit.\r */\n\1",
    "form feed": r"edit.\n */\n\1\f",
    "code after a comment": r"edit.\n */\n\1\n/* a */ int x; /* b */",
    "comment that does not end": r"edit.\n */\n\1\n/* a",
    "line comment": r"edit.\n */\n// \1",
}


@pytest.mark.parametrize("trick", _TRICKS)
def test_no_file_takes_a_trick_of_the_preprocessor(trick):
    for file_name in files_of(NAME):
        files = edited(files_of(NAME), file_name, _OPENING, _TRICKS[trick])
        with pytest.raises(NotProved, match=file_name):
            task_for(NAME, files, file_name).run()


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (X86, r"(adc +[^\n]+)", r"\1; stc", "cannot read"),
        (X86, r"(adc +[^\n]+)", r"# \1", "cannot read"),
        (X86, r"(adc +[^\n]+)", r".rept 2\n\1\n.endr", "cannot read"),
        (X86, r"end_prologue", r"\g<0>\n.byte 195", "cannot read"),
        (X86, r"(/\* x = [^\n]+\*/)(\n    begin_epi)", r"\1 ; ret /* */\2", "cannot read"),
        (X86, r"\.macro fe_ab ", ".macro adc ", "cannot read"),
        (ARM, r"(adcs +[^\n]+)", r"\1 // a", "cannot read"),
        (ARM, r"(adcs +[^\n]+)", r"\1 %% ret", "cannot read"),
        (PORTABLE, r"(word_add\([^\n]+)", r"if (0) \1", "cannot read"),
        (PORTABLE, r"(word_add\([^\n]+)", r"\1 return (0);", "cannot read|not a word"),
        (PORTABLE, r"(#define fe_ab \w+_)fe_ab", r"\1order_add", "after the end"),
        (PORTABLE, r"#define fe_ab \w+\n", "", "not those of its kernels"),
        (PORTABLE, r"#undef fe_ab\n", "", "in place of|too soon"),
        (PORTABLE, r"a\[1\]", "a[01]", "not a word"),
        (X86, r"mov    (0\+\\b), %rdx", r"mov    \1, %edx", "writes to %edx"),
        (X86, r"mov    (0\+\\b), %rdx", r"movl   \1, %rdx", "cannot read"),
        (X86, r"0\+\\b", r"4+\\b", "not at a whole word"),
        (X86, r"adc    (\S+), %r(\w)x", r"adc    \1, %e\2x", "not known"),
        (
            X86,
            r"(mov    0\+\\b)",
            r"mov    $1, 0(%rsp)\n\1",
            "outside its frame|not saved|assembler",
        ),
        (ARM, r"ldr    x", "ldr    w", "cannot read"),
        (ARM, r"adds   x(\d+), x(\d+), x", r"adds   x\1, x\2, w", "cannot read"),
    ],
)
def test_a_statement_is_read_whole_and_at_its_size(file_name, pattern, replacement, reason):
    assert_refused(file_name, pattern, replacement, reason)


@pytest.mark.parametrize(
    "lines", ["x: .endm\nret\ny: .macro other", '_Pragma("once")', ".purgem save", ".ENDM"]
)
def test_a_macro_that_is_never_used_can_hide_nothing(lines):
    header = "ecfast_targets_x86_64.h"
    files = edited(files_of(NAME), header, r"\.macro save_vector x, offset", rf"\g<0>\n{lines}")
    with pytest.raises(NotProved, match="cannot read"):
        task_for(NAME, files, header).run()


def assembled(name, file_name, assembler):
    (demand,), text, macros = task_for(name, files_of(name), file_name).arguments
    unit = demand.unit
    return read_assembled(text, macros, unit.stem, unit.backend, demand.representation, assembler)


@pytest.mark.parametrize("system", ["linux", "apple", "windows"])
@pytest.mark.parametrize(
    ("file_name", "flag", "reason"),
    [
        (X86, "-Dadc=sbb", "made 'sbbq"),
        (X86, "-Dret=ret;int3", "code of another length"),
        (X86, "-Dglobl=text;int3;.globl", "padding does something|starts elsewhere"),
        (X86, "-Drodata=data -D__const=__cstring -Drdata=data", "constants|assembler says"),
        (X86, "-Dquad=octa", "other constants"),
        (X86, "-Dtext=text;.globl/**/other;other:", "other symbols"),
        (ARM, "-Dadcs=adds", "made 'adds"),
        (ARM, "-Dx2=x17", "made 'ldr x17"),
    ],
)
def test_an_object_that_differs_from_the_text_is_refused(file_name, flag, reason, system):
    def assembler(target):
        return [*llvm_assembler(target), *(flag.split() if system in target.triple else [])]

    with pytest.raises(NotProved, match=f"{system}.*({reason})"):
        assembled(NAME, file_name, assembler)


@pytest.mark.parametrize("name", [NAME, "secp224r1"])
def test_the_systems_assembler_makes_the_same_of_the_text(name):
    backend = {"x86_64": "x86_64_adx", "aarch64": "aarch64"}[platform.machine()]
    file_name = f"ecfast_{name}_field_{backend}.S"

    def with_cc(*flags):
        return lambda target: ["cc", *flags] if target.triple == NATIVE else llvm_assembler(target)

    assert assembled(name, file_name, with_cc()).lookups
    with pytest.raises(NotProved, match=f"{NATIVE}: .*the assembler made"):
        assembled(name, file_name, with_cc("-Dadc=sbb", "-Dadcs=sbcs"))
