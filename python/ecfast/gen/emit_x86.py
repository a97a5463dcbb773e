# SPDX-License-Identifier: MPL-2.0
"""The x86-64 back end, for ELF and the System V calling convention.

Each kernel is an assembler macro on memory operands, and each routine is a function that lists
macros, so a whole point operation runs without a call.
"""

from .field import Field
from .kernel import build_kernel
from .routine import Routine
from .shape import Shape
from .text import source_file
from .unit import Unit
from .x86_kernel import CALLEE_SAVED, Listing, compile_kernel, constant_label

_VECTOR_BYTES = 32
_VECTORS_PER_PASS = 11  # of the 16 registers, the lookup needs 5 for itself


def emit_x86(unit: Unit) -> str:
    assert isinstance(unit.field, Field)
    listings = {
        shape: compile_kernel(build_kernel(unit.field, shape, "two-chains"), shape.params)
        for shape in unit.shapes
    }
    constants = sorted({value for listing in listings.values() for value in listing.constants})
    body = ['#include "ecfast_platform.h"', "", f"#if {unit.backend.condition}", ""]
    body += [".section .rodata", ".balign 8"]
    body += [f"{constant_label(value)}: .quad {value:#018x}" for value in constants]
    body += ["", ".text", ""]
    for shape, listing in listings.items():
        body.append(f"/* {unit.contract(shape)} */")
        body.append(f".macro {shape.name} out, {', '.join(shape.params)}")
        body += [*(f"    {line}" for line in listing.lines), ".endm", ""]
    for routine in unit.routines:
        body += _routine(unit, routine, listings)
    if unit.with_lookup:
        body += _lookup(unit)
    return source_file(unit.summary(), [*body, "#endif"])


def _routine(unit: Unit, routine: Routine, listings: dict[Shape, Listing]) -> list[str]:
    kernels = [listings[line.shape] for line in routine.lines]
    size = 8 * unit.field.words
    spill_bytes = max(kernel.spill_bytes for kernel in kernels)
    frame = spill_bytes + size * len(routine.temporaries)
    saved = [name for name in CALLEE_SAVED if any(name in each.registers for each in kernels)]
    places = {
        name: f"{start + size * i}(%{base})"
        for names, base, start in (
            (routine.state, "rdi", 0),
            (routine.argument, "rsi", 0),
            (routine.temporaries, "rsp", spill_bytes),
        )
        for i, name in enumerate(names)
    }

    lines = []
    for name in saved:
        lines += [f"push   %{name}", ".cfi_adjust_cfa_offset 8", f".cfi_rel_offset %{name}, 0"]
    if frame:
        lines += [f"sub    ${frame}, %rsp", f".cfi_adjust_cfa_offset {frame}"]
    for line in routine.lines:
        operands = ", ".join(places[name] for name in (line.result, *line.operands))
        formula = line.shape.written(line.operands)
        lines.append(f"{line.shape.name + ' ' + operands:<70} /* {line.result} = {formula} */")
    if frame:
        lines += [f"add    ${frame}, %rsp", f".cfi_adjust_cfa_offset {-frame}"]
    for name in reversed(saved):
        lines += [f"pop    %{name}", ".cfi_adjust_cfa_offset -8", f".cfi_restore %{name}"]
    return _function(f"{unit.prefix}_{routine.name}", routine.contract, lines)


def _lookup(unit: Unit) -> list[str]:
    """The last vector of an entry overlaps the one before it when the size is not a multiple."""
    size = 16 * unit.field.words
    width, kind = (_VECTOR_BYTES, "ymm") if size >= _VECTOR_BYTES else (size, "xmm")
    offsets = [min(offset, size - width) for offset in range(0, size, width)]
    assert len(offsets) <= _VECTORS_PER_PASS
    wanted, current, minus_one, mask, loaded, *sums = (f"%{kind}{i}" for i in range(16))
    columns = list(zip(offsets, sums, strict=False))
    lines = [
        "vmovd  %ecx, %xmm0",
        f"vpbroadcastd %xmm0, {wanted}",
        f"vpxor  {current}, {current}, {current}",
        f"vpcmpeqd {minus_one}, {minus_one}, {minus_one}",
        *(f"vpxor  {total}, {total}, {total}" for _, total in columns),
        ".p2align 5",
        "1:",
        f"vpcmpeqd {wanted}, {current}, {mask}",
        f"vpsubd {minus_one}, {current}, {current}",
    ]
    for offset, total in columns:
        lines += [f"vpand  {offset}(%rsi), {mask}, {loaded}", f"vpor   {loaded}, {total}, {total}"]
    lines += [f"add    ${size}, %rsi", "dec    %rdx", "jnz    1b"]
    lines += [f"vmovdqu {total}, {offset}(%rdi)" for offset, total in columns]
    lines += [
        f"vpxor  {name}, {name}, {name}" for name in (wanted, mask, loaded, *sums[: len(columns)])
    ]
    contract = "Copies point %ecx of the %rdx at %rsi to %rdi, reading them all."
    return _function(f"{unit.prefix}_lookup", contract, [*lines, "vzeroupper"])


def _function(name: str, contract: str, lines: list[str]) -> list[str]:
    return [
        f"/* {contract} */",
        f".globl {name}",
        f".hidden {name}",
        f".type {name}, @function",
        ".p2align 6",
        f"{name}:",
        *(f"    {line}" for line in (".cfi_startproc", "endbr64", *lines, "ret", ".cfi_endproc")),
        f".size {name}, .-{name}",
        "",
    ]
