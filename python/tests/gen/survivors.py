# SPDX-License-Identifier: MPL-2.0
"""Finds out, without the prover, whether a mutant of a folder changes what the code does."""

import difflib
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from ecfast._base.sources import included, source_dir
from ecfast.gen.backends.table import BACKENDS
from ecfast.gen.output.core import generate, write_files
from ecfast.gen.output.known_answers import known_answers
from gen.folder_mutants import CORE, CURVES, folder_of
from gen.native import CC, MACHINE, RUNNABLE

REFUSED, SAME_TOKENS, RIGHT_ANSWERS, MISBEHAVES = OUTCOMES = (
    "refused",
    "proved, with the same tokens",
    "proved, and gives the right answers",
    "PROVED, AND MISBEHAVES",
)

_LIMITS = "ecfast_curves.h"
_SELF_TEST = (source_dir("freebl_ecl") / "hosts/library/self_test.c").read_text()
# From the System V arguments to those of Windows, where the first two registers hold nothing.
_CALL_AS_WINDOWS = (
    "mov %rcx, %r9; mov %rdx, %r8; mov %rsi, %rdx; mov %rdi, %rcx; xor %edi, %edi; xor %esi, %esi"
)


@dataclass(frozen=True)
class Machine:
    cpu: str
    compiler: tuple[str, ...]
    emulator: tuple[str, ...]
    backends: tuple[object, ...]


NATIVE = Machine(MACHINE, tuple(CC), (), tuple(RUNNABLE.values()))


def runs_on(file_name, machine):
    """False for a file that only some other machine's back end uses."""
    owners = [
        x for x in BACKENDS if file_name.endswith((x.identifier + x.suffix, f"_{x.assembly}.h"))
    ]
    return not owners or owners[0] in machine.backends


def tokens(text):
    """Those of each line, after the first three phases of C's translation."""
    text = re.sub(r"\r\n?", "\n", text).replace("??/", "\\").replace("\\\n", "")
    lexeme = r'/\*(?s:.*?)\*/|//.*|"(?:\\.|[^"\\\n])*"'
    text = re.sub(lexeme, lambda match: match[0] if match[0][0] == '"' else " ", text)
    return [line.split() for line in text.split("\n") if line.strip()]


def as_elf(macros, position):
    """A header in which ELF gets the instructions of that target, and no unwind data."""
    opening, *blocks = macros.split("#if ")
    condition, _, block = blocks[position].partition("\n")
    block = re.sub(r"^\s*(\.(?!macro|endm\b)|_?\\name:).*\n", "", block, flags=re.M)
    entry = _CALL_AS_WINDOWS * (condition == "ECFAST_X86_64 && ECFAST_COFF")
    block = re.sub(
        "begin_function name\n", lambda x: f"{x[0]}.globl \\name\n\\name: {entry}\n", block
    )
    block = block.replace("begin_constants\n", "begin_constants\n.section .rodata\n")
    return f"{opening}#if {condition.split()[0]}\n{block}"


class Judge:
    def __init__(self, scratch, machines):
        self.scratch, self.machines = scratch, machines
        self.objects, self.numbers = {}, count()

    def can_run(self, file_name):
        return any(runs_on(file_name, machine) for machine in self.machines)

    def outcome(self, mutant):
        if not mutant.is_proved():
            return REFUSED
        if tokens(mutant.text) == tokens(mutant.original):
            return SAME_TOKENS
        return RIGHT_ANSWERS if self.gives_right_answers(mutant) else MISBEHAVES

    @cached_property
    def common_limits(self):
        """With these in place of a folder's own, the core is compiled once for all."""
        return generate([folder_of(name).curve for name in CURVES])[_LIMITS]

    def gives_right_answers(self, mutant):
        """On each back end that uses the file, against answers from affine arithmetic."""
        name, texts = mutant.file_name, [mutant.text]
        if name.startswith("ecfast_targets_"):
            pairs = zip(
                mutant.text.split("#if ")[1:], mutant.original.split("#if ")[1:], strict=True
            )
            changed = [i for i, (new, old) in enumerate(pairs) if new != old]
            texts = [as_elf(mutant.text, i) if i else mutant.text for i in changed or [0]]
        sizes = re.findall(r"(?:portable|tables)(32|64)", name) or ["64"]
        if not re.search("_(field|order|targets)_|_tables", name):
            sizes = ["64", "32"]
        machines = [machine for machine in self.machines if runs_on(name, machine)]
        files = mutant.folder.files | {_LIMITS: self.common_limits}
        assert machines
        return all(
            self.passes(mutant.folder.curve, files | {name: text}, machine, int(word_bits))
            for text in texts
            for machine in machines
            for word_bits in sizes
        )

    def passes(self, curve, files, machine, word_bits):
        needs = [
            x.needs
            for x in machine.backends
            if curve.family in x.families and x.word_bits == word_bits
        ]
        headers = {name: text for name, text in (CORE | files).items() if name.endswith(".h")}
        drivers = [
            f"#define ecfast_host_cpu chosen_cpu\n{_SELF_TEST}"
            f"ecfast_cpu chosen_cpu(void) {{ return {x}; }}\n"
            for x in needs
        ]
        try:
            objects = [
                self.compiled(name, text, headers, machine, word_bits)
                for name, text in (CORE | files).items()
                if name not in headers
            ]
            for driver in drivers:
                main = self.compiled("self_test.c", driver, headers, machine, word_bits)
                program = self.scratch / "self_test"
                subprocess.run([*machine.compiler, main, *objects, "-o", program], check=True)
                answers = known_answers(curve).encode()
                subprocess.check_output([*machine.emulator, program], input=answers)
        except subprocess.CalledProcessError:
            return False
        return True

    def compiled(self, name, text, headers, machine, word_bits):
        seen = {x: y for x, y in headers.items() if "_targets_" not in x or x in included(text)}
        key = name, text, frozenset(seen.items()), machine, word_bits
        if key not in self.objects:
            folder, output = self.scratch / "sources", self.scratch / f"{next(self.numbers)}.o"
            write_files(folder, seen | {name: text})
            flags = ["-std=c99", f"-DECFAST_WORD_BITS={word_bits}", "-c", folder / name]
            subprocess.run([*machine.compiler, *flags, "-o", output], check=True)
            self.objects[key] = output
        return self.objects[key]


def difference(mutant):
    lines = (text.split("\n") for text in (mutant.original, mutant.text))
    return "\n".join(difflib.unified_diff(*lines, mutant.file_name, "the mutant", n=2, lineterm=""))
