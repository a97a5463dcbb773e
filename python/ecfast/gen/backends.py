# SPDX-License-Identifier: MPL-2.0
"""The back ends, fastest first. The core takes the first that is built and that the CPU runs."""

from .emit_c import emit_c
from .emit_x86 import emit_x86
from .unit import Backend

BACKENDS = (
    Backend(
        name="x86_64-adx",
        word_bits=64,
        condition="ECFAST_X86_64",
        needs="ECFAST_CPU_ADX | ECFAST_CPU_BMI2 | ECFAST_CPU_AVX2",
        suffix=".S",
        fused=True,
        emit=emit_x86,
        own_lookup=True,
    ),
    *(
        Backend(f"portable{bits}", bits, f"ECFAST_WORD_BITS == {bits}", "0", ".c", False, emit_c)
        for bits in (64, 32)
    ),
)
