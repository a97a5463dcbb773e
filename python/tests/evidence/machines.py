# SPDX-License-Identifier: MPL-2.0
"""The CPUs that emulator.py runs the core on, and how each compiler is told of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import unicorn
from unicorn import arm64_const, arm_const, riscv_const

from platforms.triples import CLANG


@dataclass(frozen=True)
class Architecture:
    engine: tuple[int, int]  # Unicorn's architecture and mode
    model: int
    result: int  # which is also the first argument
    stack: int
    link: int
    registers: tuple[int, ...]
    start: tuple[tuple[int, int], ...] = ()  # registers and their values, which turn the FPU on
    thumb: bool = False
    traces_data: bool = True  # a hook on memory makes Unicorn misread Thumb-2's IT blocks


def _named(module, prefix, *names):
    return tuple(getattr(module, f"UC_{prefix}_REG_{name}") for name in names)


def _numbered(letter, count):
    return [f"{letter}{number}" for number in range(count)]


def _arm(mode, model, doubles=0, start=()):
    return Architecture(
        (unicorn.UC_ARCH_ARM, mode),
        getattr(arm_const, f"UC_CPU_ARM_{model}"),
        *_named(arm_const, "ARM", "R0", "SP", "LR"),
        _named(arm_const, "ARM", *_numbered("R", 15), "APSR_NZCV", *_numbered("D", doubles)),
        start,
        thumb=mode != unicorn.UC_MODE_ARM,
    )


def _cortex_m(model, *, thumb2=False):
    return replace(_arm(unicorn.UC_MODE_THUMB, f"CORTEX_{model}"), traces_data=not thumb2)


_RV32 = Architecture(
    (unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV32),
    riscv_const.UC_CPU_RISCV32_ANY,
    *_named(riscv_const, "RISCV", "A0", "SP", "RA"),
    _named(riscv_const, "RISCV", *_numbered("X", 32)),
)
_AARCH64 = Architecture(
    (unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM),
    arm64_const.UC_CPU_ARM64_A72,
    *_named(arm64_const, "ARM64", "X0", "SP", "LR"),
    _named(arm64_const, "ARM64", *_numbered("X", 31), "NZCV", *_numbered("Q", 32)),
)
_NEON = _arm(unicorn.UC_MODE_ARM, "CORTEX_A15", 32, ((arm_const.UC_ARM_REG_FPEXC, 1 << 30),))

Products = Callable[[bytes], Iterator[tuple[int, tuple[int, ...]]]]
"""Finds each offset that holds a multiplication which may end early, and its factors' registers."""


def _words(code, step):
    for at in range(0, len(code) - 3, step):
        yield at, int.from_bytes(code[at : at + 4], "little")


def _factors(*numbers):
    return _named(arm_const, "ARM", *(f"R{number & 15}" for number in numbers))


def long_thumb_products(code):
    """UMULL, SMULL, UMLAL and SMLAL."""
    return ((at, _factors(x, x >> 16)) for at, x in _words(code, 2) if x & 0xF0FF90 == 0xFB80)


def arm_products(code):
    """Those, and MUL and MLA."""
    return ((at, _factors(x, x >> 8)) for at, x in _words(code, 4) if x & 0xF0000F0 == 0x90)


@dataclass(frozen=True)
class Machine:
    architecture: Architecture
    triple: str
    gcc: str
    flags: str
    early_products: Products | None = None
    backends: tuple[str, ...] = ("portable32",)

    def compiler(self, name):
        own = [self.gcc] if name == "gcc" else [*CLANG, f"--target={self.triple}"]
        return [*own, *self.flags.split()]


def _arm_machine(architecture, flags, early_products=None):
    return Machine(architecture, "arm-none-eabi", "arm-none-eabi-gcc", flags, early_products)


def _riscv(extensions):
    flags = f"-march=rv32{extensions} -mabi=ilp32 -mno-relax"
    return Machine(_RV32, "riscv32-none-elf", "riscv64-unknown-elf-gcc", flags)


MACHINES = {
    "armv6-m": _arm_machine(_cortex_m("M0"), "-mthumb -mcpu=cortex-m0plus"),
    "armv8-m.base": _arm_machine(_cortex_m("M33"), "-mthumb -mcpu=cortex-m23"),
    "armv7-m": _arm_machine(
        _cortex_m("M3", thumb2=True), "-mthumb -mcpu=cortex-m3", long_thumb_products
    ),
    "armv7e-m": _arm_machine(
        _cortex_m("M4", thumb2=True), "-mthumb -mcpu=cortex-m4 -mfloat-abi=soft"
    ),
    "armv5te": _arm_machine(
        _arm(unicorn.UC_MODE_ARM, "926"), "-marm -march=armv5te -mfloat-abi=soft", arm_products
    ),
    "armv7-a": _arm_machine(_NEON, "-marm -march=armv7-a -mfpu=neon -mfloat-abi=hard"),
    "rv32i": _riscv("i"),
    "rv32imc": _riscv("imc"),
    "aarch64": Machine(
        _AARCH64,
        "aarch64-none-elf",
        "aarch64-linux-gnu-gcc",
        "-fno-pie -U__linux__",
        backends=("aarch64", "aarch64-neon", "aarch64-pmull", "portable64"),
    ),
}

M4_CODE_ON_M3 = replace(MACHINES["armv7e-m"], early_products=long_thumb_products)
"""A planted fault: code that trusts the long multiplication, on a CPU that ends it early."""
