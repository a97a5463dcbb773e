# SPDX-License-Identifier: MPL-2.0
"""What a target is, and the object formats that both CPUs share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# The lines of each macro, under its name and parameters.
Macros = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class ObjectFormat:
    name: str
    condition: str  # from ecfast_platform.h
    constants: str  # the section for read-only data
    opening: Sequence[str]  # defines the function \name, for this library alone
    closing: Sequence[str]
    local_opening: Sequence[str]  # the same for a function that has no frame, and stays in its file
    local_closing: Sequence[str]


ELF = ObjectFormat(
    name="ELF",
    condition="ECFAST_ELF",
    constants=".section .rodata",
    opening=[
        r".globl \name",
        r".hidden \name",
        r".type \name, @function",
        ".p2align 6",
        r"\name:",
        ".cfi_startproc",
    ],
    closing=[".cfi_endproc", r".size \name, .-\name"],
    local_opening=[r".type \name, @function", ".p2align 6", r"\name:", ".cfi_startproc"],
    local_closing=[".cfi_endproc", r".size \name, .-\name"],
)

MACH_O = ObjectFormat(
    name="Mach-O",
    condition="ECFAST_MACH_O",
    constants=".section __TEXT,__const",
    opening=[
        r".globl _\name",
        r".private_extern _\name",
        ".p2align 6",
        r"_\name:",
        ".cfi_startproc",
    ],
    closing=[".cfi_endproc"],
    local_opening=[".p2align 6", r"\name:", ".cfi_startproc"],
    local_closing=[".cfi_endproc"],
)

COFF = ObjectFormat(
    name="COFF",
    condition="ECFAST_COFF",
    constants='.section .rdata,"dr"',
    opening=[
        r".globl \name",
        r".def \name",
        ".scl 2",
        ".type 32",
        ".endef",
        ".p2align 6",
        r"\name:",
        r".seh_proc \name",
    ],
    closing=[".seh_endproc"],
    local_opening=[".p2align 6", r"\name:"],  # the unwinder takes it for a leaf
    local_closing=[],
)


@dataclass(frozen=True)
class Target:
    """One ABI in one object format. A back end's function is these macros, in this order:

        begin_function, save..., open_frame, save_vector..., end_prologue, its own lines,
        restore_vector..., begin_epilogue, close_frame, restore..., end_function

    From end_prologue on, the arguments are where the CPU's ELF ABI has them. A kernel that such
    a function calls is between begin_kernel and end_kernel.
    """

    abi: str
    format: ObjectFormat
    entry: Sequence[str]  # the first instructions of each function
    frame: Macros  # all those between begin_function and end_function
    exit: Sequence[str]  # the last instructions

    @property
    def macros(self) -> Macros:
        return {
            "begin_constants": [self.format.constants, ".balign 8"],
            "begin_function name": [*self.format.opening, *self.entry],
            **self.frame,
            "end_function name": [*self.exit, *self.format.closing],
            "begin_kernel name": self.format.local_opening,
            "end_kernel name": ["ret", *self.format.local_closing],
        }
