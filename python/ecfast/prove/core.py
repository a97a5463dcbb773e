# SPDX-License-Identifier: MPL-2.0
"""What the prover takes from the hand-written core, which the generated code is compiled with."""

import re
from collections.abc import Sequence

from ecfast._base.sources import core_files, included
from ecfast.prove.failure import require
from ecfast.prove.readers.lines import plain

# What a header says to its compiler, and the feature of the CPU that this lets the code use.
_FEATURE_MARKS = {
    r'target\("[^"]*\bpclmul\b': "CLMUL",
    r'target\("[^"]*\bavx2\b': "AVX2",
    r'target\("[^"]*\bvpclmulqdq\b': "VPCLMUL",
    r"<arm_neon\.h>": "NEON",
    r"pmull2? %|\bvmull(_high)?_p64\b": "CLMUL",
}


def features_of(header: str) -> set[str]:
    """Those that code may need once it includes this header of the core."""
    text = core_files()[header].read_text(encoding="utf-8")
    own = {feature for mark, feature in _FEATURE_MARKS.items() if re.search(mark, text)}
    return own.union(*(features_of(name) for name in included(text) if "_vector_" in name))


def check_copies(copies: Sequence[tuple[str, str]], curves_header: str) -> str:
    """The folders beside the generated one must hold this core, for which the proofs are made."""
    core = core_files(library=True)
    for path, text in copies:
        name = path.rpartition("/")[2]
        require(name in core or name == "ecfast_curves.h", f"{path} is not a file of the core")
        original = core[name].read_text(encoding="utf-8") if name in core else curves_header
        require(plain(text) == plain(original), f"{path} is not the one that the proofs are for")
    return f"{len(copies)} files are the core's own"
