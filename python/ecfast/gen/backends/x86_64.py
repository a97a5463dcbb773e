# SPDX-License-Identifier: MPL-2.0
"""The x86-64 back end for prime fields. Each target leaves the arguments in rdi, rsi, rdx, rcx."""

from ecfast.gen.backends.assembly import Body, assembly_file, compile_kernels, function
from ecfast.gen.backends.unit import Unit
from ecfast.gen.backends.x86_64_kernel import CALLEE_SAVED, compile_kernel, constant_label
from ecfast.gen.backends.x86_64_lookup import lookup


def emit_x86(unit: Unit) -> str:
    listings = compile_kernels(unit, "two-chains", compile_kernel)
    constants = sorted({value for listing in listings.values() for value in listing.constants})
    data = [f"{constant_label(value)}: .quad {value:#018x}" for value in constants]
    functions = []
    for routine in unit.routines:
        body = Body.of(unit, routine, listings, ["{}(%rdi)", "{}(%rsi)", "{}(%rsp)"])
        saved = [f"%{name}" for name in CALLEE_SAVED if name in body.registers]
        name = f"{unit.prefix}_{routine.name}"
        functions += function(name, routine.contract, body.lines, saved, body.frame_bytes)
    if unit.table_elements:
        functions += lookup(unit.prefix, unit.entry_words)
    return assembly_file(unit, ["begin_constants", *data, ""], listings, functions)
