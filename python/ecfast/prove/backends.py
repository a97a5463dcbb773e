# SPDX-License-Identifier: MPL-2.0
"""The prover's own account of the back ends, and of the builds that can have them."""

from collections.abc import Iterable
from dataclasses import dataclass

from ecfast.prove.failure import NotProved

# Features of a CPU, as Intel and Arm name them, each with a place in the code that needs it.
Features = dict[str, str]

# The features that ecfast_detect_cpu has found when it sets each ECFAST_CPU_* flag. A host may
# clear any flag alone, so none stands for another.
_VOUCHES_FOR = {
    "ADX": {"ADX"},
    "BMI2": {"BMI2"},
    "AVX2": {"AVX", "AVX2"},
    "CLMUL": {"PCLMULQDQ", "PMULL"},
    "VPCLMUL": {"VPCLMULQDQ"},
    "LANES": set(),  # it tells only of speed
    "NARROW": set(),  # and so does this
    "WIDE": {"AVX512DQ"},
    "AVX_IFMA": {"AVX_IFMA"},
    "IFMA": {"AVX512F", "AVX512VL", "AVX512_IFMA"},
    "NEON": {"AdvSIMD"},
}


def check_features(used: Features, needs: Iterable[str]) -> None:
    """`needs` are the flags without which the core does not run the code."""
    for feature in sorted(set(used).difference(*(_VOUCHES_FOR[flag] for flag in needs))):
        raise NotProved(f"{used[feature]} uses {feature}, which its back end does not ask for")


@dataclass(frozen=True)
class Backend:
    name: str
    condition: str  # for the preprocessor
    needs: frozenset[str]  # as in ECFAST_CPU_*
    prime: str | None = None  # the header that its files for such a field include, if it has any
    binary: str | None = None
    cpu: str | None = None  # whose assembly it is written in
    word_bits: int = 64
    in_limbs: bool = False  # then a curve may lack it, and the next back end works modulo the order

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")

    @property
    def suffix(self) -> str:
        return ".S" if self.cpu else ".c"


PORTABLE = {
    bits: Backend(
        f"portable{bits}",
        f"ECFAST_WORD_BITS == {bits}",
        frozenset(),
        prime="ecfast_word.h",
        binary="ecfast_vector_portable.h",
        word_bits=bits,
    )
    for bits in (64, 32)
}

# In the order in which the core must try them.
BACKENDS = (
    Backend(
        "x86_64-adx",
        "ECFAST_X86_64",
        frozenset({"ADX", "BMI2", "AVX2"}),
        prime="ecfast_targets_x86_64.h",
        cpu="x86_64",
    ),
    Backend(
        "x86_64-vpclmul",
        "ECFAST_X86_64_VPCLMUL",
        frozenset({"CLMUL", "VPCLMUL", "AVX2"}),
        binary="ecfast_vector_x86_pairs.h",
    ),
    Backend(
        "x86_64-clmul", "ECFAST_X86_64", frozenset({"CLMUL", "AVX2"}), binary="ecfast_vector_x86.h"
    ),
    Backend(
        "aarch64-neon",
        "ECFAST_AARCH64",
        frozenset({"NEON", "NARROW"}),
        prime="ecfast_targets_aarch64.h",
        cpu="aarch64",
        in_limbs=True,
    ),
    Backend(
        "aarch64",
        "ECFAST_AARCH64",
        frozenset({"NEON"}),
        prime="ecfast_targets_aarch64.h",
        cpu="aarch64",
    ),
    Backend(
        "aarch64-pmull",
        "ECFAST_AARCH64",
        frozenset({"NEON", "CLMUL"}),
        binary="ecfast_vector_aarch64.h",
    ),
    *PORTABLE.values(),
)

# Each set of conditions that ecfast_platform.h can make true together.
_WORDS_64, _WORDS_32 = (each.condition for each in PORTABLE.values())
BUILDS = (
    frozenset({_WORDS_64}),
    frozenset({_WORDS_64, "ECFAST_X86_64"}),
    frozenset({_WORDS_64, "ECFAST_X86_64", "ECFAST_X86_64_VPCLMUL"}),
    frozenset({_WORDS_64, "ECFAST_AARCH64"}),
    frozenset({_WORDS_32}),
)


@dataclass(frozen=True)
class LaneBackend:
    name: str
    beside: str  # the back end that it adds to
    needs: frozenset[str]  # besides those of that one
    lanes: int

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")


# A curve may have any of them, in this order.
LANE_BACKENDS = (
    LaneBackend("x86_64-ifma", "x86_64-adx", frozenset({"IFMA"}), 8),
    LaneBackend("x86_64-avxifma", "x86_64-adx", frozenset({"AVX_IFMA"}), 4),
    LaneBackend("x86_64-avx2", "x86_64-adx", frozenset({"LANES"}), 4),
)
