# SPDX-License-Identifier: MPL-2.0
"""Damages any one line of any file of a generated folder, and asks the prover about the result."""

import random
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property

from ecfast import _catalogue, prove
from ecfast._base.sources import core_files
from ecfast.gen.curves.curve import Tuning
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from gen.form_toys import FORM_TOYS

# Small curves, of each family with each of its methods. A method here is not the usual one.
CURVES = {
    "secp112r1": None,
    "secp112r2": None,
    "wap-wsg-idm-ecid-wtls8": None,
    "sect113r1": None,
    "sect113r2": "windows",
    "sect163k1": None,
    "montgomery503": None,
    "edwards1061": None,
}
_TOYS = {toy.name: toy for toy in FORM_TOYS}
CORE = {name: path.read_text() for name, path in core_files(library=True).items()}

_TOKEN = r"%?[A-Za-z_][\w.]*|\d\w*|[^\w\s]"
_INSERTED = [
    *("#define word_add word_sub", "#define adc sbb", "#undef ECFAST_X86_64", "#if 0", "#endif"),
    *("#else", "#pragma pack(1)", '#include "ecfast_word.h"', "/*", "*/", "// a", "\\", "}", "{"),
    *("return;", "break;", "out[0] = 0;", "state[0] ^= 1;", "int unused;", ".spare = 1,", "0,"),
    *("ret", "nop", "stc", "1:", "jnz 1b", "b.ne 1b", ".byte 0x90", ".data", ".endm", ".p2align 4"),
    *("xor %rax, %rax", "mov %rsi, %rdi", "push %rbx", "add $8, %rsp", "vzeroupper", "save %rbx"),
    *("mov x0, x1", "movz x2, #0x1", "adds x2, x2, x2", "movi v16.4s, #1", "open_frame 16"),
]
_PUNCTUATION = [*"+-*/&|^<>=,;:#!()[]{}\\\"'", "??/", "/*", "*/", "//", "\r", "\0"]


@dataclass(frozen=True, eq=False)
class Folder:
    curve: object

    @cached_property
    def files(self):
        return generate([self.curve])

    @cached_property
    def sound_tasks(self):
        return set(self.tasks(self.files, CORE))

    def tasks(self, files, core):
        copies = {f"src/{name}": text for name, text in core.items()}
        return prove.tasks([self.curve.params], files, copies)


@cache
def folder_of(name):
    params = _TOYS[name].params if name in _TOYS else _catalogue.require(name)
    tuning = Tuning.of(params)
    return Folder(curve_of(params, replace(tuning, method=CURVES[name] or tuning.method)))


@dataclass(frozen=True)
class Mutant:
    folder: Folder
    file_name: str  # of a generated file, or of one of the core that is beside them
    text: str

    @property
    def original(self):
        return (CORE | self.folder.files)[self.file_name]

    def is_proved(self):
        """Only a task that differs from those of the sound folder has anything to find."""
        files, core = (
            each | {self.file_name: self.text} if self.file_name in each else each
            for each in (self.folder.files, CORE)
        )
        try:
            for task in self.folder.tasks(files, core):
                if task not in self.folder.sound_tasks:
                    task.run()
        except prove.NotProved:
            return False
        return True


def delete(lines, at, rng):
    del lines[at]


def duplicate(lines, at, rng):
    lines.insert(at, lines[at])


def swap(lines, at, rng):
    other = min(at + rng.choice((1, 1, 2, 5)), len(lines) - 1)
    lines[at], lines[other] = lines[other], lines[at]


def copy_another(lines, at, rng):
    lines.insert(at, rng.choice(lines))


def join(lines, at, rng):
    lines[at : at + 2] = [rng.choice((" ", "; ", "\\\n")).join(lines[at : at + 2])]


def insert(lines, at, rng):
    lines.insert(at, rng.choice(_INSERTED))


def _change(lines, at, rng, pattern, new):
    if matches := list(re.finditer(pattern, lines[at])):
        match = rng.choice(matches)
        lines[at] = lines[at][: match.start()] + new(match[0]) + lines[at][match.end() :]


def change_a_token(lines, at, rng):
    """To one that looks like it and is near, since any other is refused at a glance."""
    near = re.findall(_TOKEN, "\n".join(lines[max(at - 12, 0) : at + 12]))

    def kind(token):
        return token[0].isalpha(), token[0].isdigit(), token[0] == "%", len(token) > 12

    _change(
        lines, at, rng, _TOKEN, lambda old: rng.choice([x for x in near if kind(x) == kind(old)])
    )


def change_a_number(lines, at, rng):
    def new(old):
        if old.startswith("0x"):
            return f"{int(old, 16) ^ 1 << rng.randrange(4 * len(old) - 8):#0{len(old)}x}"
        value = int(old)
        return str(rng.choice((value + 1, value - 1, value + 8, value * 2, value // 2, 0, 10**8)))

    _change(lines, at, rng, r"0x[0-9a-f]+|\d+", new)


def add_punctuation(lines, at, rng):
    _change(lines, at, rng, _TOKEN, lambda old: rng.choice(("", old)) + rng.choice(_PUNCTUATION))


MUTATIONS = [
    *(delete, duplicate, swap, copy_another, join, insert, add_punctuation),
    *(change_a_token, change_a_number) * 2,
]


def draw(seed, wanted=lambda file_name: True):
    """The mutant for a seed, in one of the `wanted` files."""
    rng = random.Random(seed)
    folder = folder_of(rng.choice(list(CURVES)))
    file_name = rng.choice([*filter(wanted, folder.files), rng.choice(sorted(CORE))])
    original = text = (CORE | folder.files)[file_name]
    while text == original:
        lines = original.split("\n")
        rng.choice(MUTATIONS)(lines, rng.choice([i for i, x in enumerate(lines) if x]), rng)
        text = "\n".join(lines)
    return Mutant(folder, file_name, text)
