# SPDX-License-Identifier: MPL-2.0
"""The prover's own account of each ABI and object format. It is trusted."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class ObjectFormat:
    name: Literal["ELF", "COFF", "MACH_O"]
    constants: str  # opens the section for read-only data
    symbol: str  # these have {0} in the place of the function's name
    opening: tuple[str, ...]
    closing: tuple[str, ...]
    local_opening: tuple[str, ...]  # of a function that has no frame, and stays in its file
    local_closing: tuple[str, ...]


_ELF = ObjectFormat(
    "ELF",
    ".section .rodata",
    "{0}",
    (".globl {0}", ".hidden {0}", ".type {0}, @function", ".p2align 6", "{0}:", ".cfi_startproc"),
    (".cfi_endproc", ".size {0}, .-{0}"),
    (".type {0}, @function", ".p2align 6", "{0}:", ".cfi_startproc"),
    (".cfi_endproc", ".size {0}, .-{0}"),
)
_MACH_O = ObjectFormat(
    "MACH_O",
    ".section __TEXT,__const",
    "_{0}",
    (".globl _{0}", ".private_extern _{0}", ".p2align 6", "_{0}:", ".cfi_startproc"),
    (".cfi_endproc",),
    (".p2align 6", "{0}:", ".cfi_startproc"),
    (".cfi_endproc",),
)
_COFF = ObjectFormat(
    "COFF",
    '.section .rdata,"dr"',
    "{0}",
    (
        ".globl {0}",
        ".def {0}",
        ".scl 2",
        ".type 32",
        ".endef",
        ".p2align 6",
        "{0}:",
        ".seh_proc {0}",
    ),
    (".seh_endproc",),
    (".p2align 6", "{0}:"),
    (),
)


@dataclass(frozen=True)
class Target:
    cpu: str
    triple: str  # as clang's --target takes it
    format: ObjectFormat
    arguments: tuple[str, ...]
    kept: tuple[str, ...]  # the registers that a function must leave as they were
    unwinding: Literal["dwarf", "windows-x64", "windows-arm64"]
    landing_pad: str | None = None  # what an indirect call must land on


# The arguments and the kept registers of each ABI.
_X86_KEPT = "%rbx", "%rbp", "%r12", "%r13", "%r14", "%r15"
_SYSTEM_V = ("%rdi", "%rsi", "%rdx", "%rcx"), _X86_KEPT
_WINDOWS = (
    ("%rcx", "%rdx", "%r8", "%r9"),
    (*_X86_KEPT, "%rdi", "%rsi", *(f"%xmm{i}" for i in range(6, 16))),
)
_ARM = (
    ("x0", "x1", "x2", "x3"),
    (*(f"x{i}" for i in range(18, 31)), *(f"v{i}" for i in range(8, 16))),
)

# In the order of the header that defines their macros.
TARGETS = {
    "x86_64": (
        Target("x86_64", "x86_64-linux-gnu", _ELF, *_SYSTEM_V, "dwarf", "endbr64"),
        Target("x86_64", "x86_64-apple-macos11", _MACH_O, *_SYSTEM_V, "dwarf"),
        Target("x86_64", "x86_64-pc-windows-msvc", _COFF, *_WINDOWS, "windows-x64"),
    ),
    "aarch64": (
        Target("aarch64", "aarch64-linux-gnu", _ELF, *_ARM, "dwarf", "hint #34"),
        Target("aarch64", "arm64-apple-macos11", _MACH_O, *_ARM, "dwarf", "hint #34"),
        Target("aarch64", "aarch64-pc-windows-msvc", _COFF, *_ARM, "windows-arm64"),
    ),
}
