# SPDX-License-Identifier: MPL-2.0
"""What the prover takes from the hand-written core, which the generated code is compiled with."""

import re
from collections.abc import Iterator, Sequence

from ecfast._base.sources import core_files, included
from ecfast.prove.backends import Features
from ecfast.prove.failure import require
from ecfast.prove.readers.lines import plain

# A compiler refuses an intrinsic that its target lacks. So C can need a feature only through a
# target that it names, a header that the whole build is for, or inline assembly.
_FEATURES_OF_MARKS = {
    "target avx2": ("AVX", "AVX2"),
    "target pclmul": ("PCLMULQDQ",),
    "target vpclmulqdq": ("VPCLMULQDQ",),
    "<arm_neon.h>": ("AdvSIMD",),
    "asm pmull": ("AdvSIMD", "PMULL"),
    "asm pmull2": ("AdvSIMD", "PMULL"),
    "asm .arch_extension": (),  # it only lets the assembler take the instructions that follow
    "asm .set": (),
}
_STRING = r'"((?:[^"\\]|\\.)*)"'


def features_of(header: str) -> Features:
    """Those that code may need once it includes this header of the core."""
    core, reached = core_files(), [header]
    features: Features = {}
    for name in reached:
        text = core[name].read_text(encoding="utf-8")
        reached += [each for each in included(text) if each in core and each not in reached]
        for mark in _marks(re.sub(r"(?s)/\*.*?\*/|\\\n", "", text)):
            require(mark in _FEATURES_OF_MARKS, f"no rule says which CPUs have {mark}, in {name}")
            features |= dict.fromkeys(_FEATURES_OF_MARKS[mark], f"{mark} in {name}")
    return features


def _marks(code: str) -> Iterator[str]:
    """One in a form that is not understood comes out whole, and so has no rule."""
    yield from re.findall(r"<arm_\w+\.h>", code)
    for whole in re.findall(r"\b_*target\w*\s*\([^)]*\)|pragma GCC target.*", code):
        names = re.fullmatch(rf"target\({_STRING}\)", whole)
        yield from (f"target {name}" for name in names[1].split(",")) if names else [whole]
    for template, _ in re.findall(rf'\b_*asm_*\b[\w\s]*\(\s*((?:{_STRING}|[^":)])*)', code):
        if not template.startswith('"'):
            yield f"asm {template}"
        text = "".join(re.findall(_STRING, template)).replace(r"\t", " ")
        yield from (f"asm {x.split()[0]}" for x in re.split(r"\\n|;", text) if x.strip())


def check_copies(copies: Sequence[tuple[str, str]], curves_header: str) -> str:
    """The folders beside the generated one must hold this core, for which the proofs are made."""
    core = core_files(library=True)
    for path, text in copies:
        name = path.rpartition("/")[2]
        require(name in core or name == "ecfast_curves.h", f"{path} is not a file of the core")
        original = core[name].read_text(encoding="utf-8") if name in core else curves_header
        require(plain(text) == plain(original), f"{path} is not the one that the proofs are for")
    return f"{len(copies)} files are the core's own"
