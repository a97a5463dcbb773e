# SPDX-License-Identifier: MPL-2.0
"""The CPUs whose assembly the prover reads."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import capstone

from ecfast.prove.machines import aarch64_features, x86_64_features
from ecfast.prove.machines.aarch64_function import Aarch64Function
from ecfast.prove.machines.aarch64_kernel import Aarch64Kernel
from ecfast.prove.machines.function import FunctionMachine
from ecfast.prove.machines.kernel import KernelMachine
from ecfast.prove.machines.spelling import aarch64_spelling, x86_spelling
from ecfast.prove.machines.x86_64_function import X86Function
from ecfast.prove.machines.x86_64_kernel import X86Kernel


@dataclass(frozen=True)
class Cpu:
    kernel: type[KernelMachine]
    function: type[FunctionMachine]
    spelling: Callable[[str], str]
    disassembler: Callable[[], capstone.Cs]
    features: Callable[[bytes, str], frozenset[str]]  # from an instruction's bytes and mnemonic
    padding: re.Pattern[bytes]  # one instruction that does nothing on any CPU


def _x86_disassembler() -> capstone.Cs:
    disassembler = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    disassembler.syntax = capstone.CS_OPT_SYNTAX_ATT
    return disassembler


CPUS = {
    "x86_64": Cpu(
        X86Kernel,
        X86Function,
        x86_spelling,
        _x86_disassembler,
        x86_64_features.x86_features,
        x86_64_features.PADDING,
    ),
    "aarch64": Cpu(
        Aarch64Kernel,
        Aarch64Function,
        aarch64_spelling,
        lambda: capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM),
        aarch64_features.aarch64_features,
        aarch64_features.PADDING,
    ),
}
