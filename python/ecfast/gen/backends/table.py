# SPDX-License-Identifier: MPL-2.0
"""The back ends, fastest first. The core takes the first that is built and that the CPU runs."""

from dataclasses import replace
from functools import partial

from ecfast.gen.backends.aarch64 import emit_aarch64
from ecfast.gen.backends.aarch64_neon import emit_neon, limbs_of
from ecfast.gen.backends.lane_rule import MEASURED_BITS
from ecfast.gen.backends.portable import emit_c, word_lookup
from ecfast.gen.backends.unit import Backend
from ecfast.gen.backends.vectors import emit_vectors, vector_lookup
from ecfast.gen.backends.x86_64 import emit_x86

PORTABLE = {
    bits: Backend(
        name=f"portable{bits}",
        word_bits=bits,
        condition=f"ECFAST_WORD_BITS == {bits}",
        needs="0",
        tuned=False,
        emitters={"prime": emit_c, "binary": partial(emit_vectors, "portable", word_lookup)},
    )
    for bits in (64, 32)
}

_AARCH64 = Backend(
    name="aarch64",
    word_bits=64,
    condition="ECFAST_AARCH64",
    needs="ECFAST_CPU_NEON",
    tuned=True,
    emitters={"prime": emit_aarch64},
    assembly="aarch64",
)

BACKENDS = (
    Backend(
        name="x86_64-adx",
        word_bits=64,
        condition="ECFAST_X86_64",
        needs="ECFAST_CPU_ADX | ECFAST_CPU_BMI2 | ECFAST_CPU_AVX2",
        tuned=True,
        emitters={"prime": emit_x86},
        assembly="x86_64",
    ),
    Backend(
        name="x86_64-vpclmul",
        word_bits=64,
        condition="ECFAST_X86_64_VPCLMUL",
        needs="ECFAST_CPU_CLMUL | ECFAST_CPU_VPCLMUL | ECFAST_CPU_AVX2",
        tuned=True,
        emitters={"binary": partial(emit_vectors, "x86_pairs", vector_lookup)},
        pairs=True,
    ),
    Backend(
        name="x86_64-clmul",
        word_bits=64,
        condition="ECFAST_X86_64",
        needs="ECFAST_CPU_CLMUL | ECFAST_CPU_AVX2",
        tuned=True,
        emitters={"binary": partial(emit_vectors, "x86", vector_lookup)},
    ),
    replace(
        _AARCH64,
        name="aarch64-neon",
        needs="ECFAST_CPU_NEON | ECFAST_CPU_NARROW",
        emitters={"prime": emit_neon},
        layout=limbs_of,
        bits=MEASURED_BITS,
        for_order=_AARCH64,
    ),
    _AARCH64,
    Backend(
        name="aarch64-pmull",
        word_bits=64,
        condition="ECFAST_AARCH64",
        needs="ECFAST_CPU_NEON | ECFAST_CPU_CLMUL",
        tuned=True,
        emitters={"binary": partial(emit_vectors, "aarch64", word_lookup)},
    ),
    *PORTABLE.values(),
)
