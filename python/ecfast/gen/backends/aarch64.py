# SPDX-License-Identifier: MPL-2.0
"""The AArch64 back end for prime fields."""

from collections.abc import Sequence, Set

from ecfast.gen.backends.aarch64_kernel import CALLEE_SAVED, compile_kernel
from ecfast.gen.backends.assembly import Body, assembly_file, compile_kernels, function
from ecfast.gen.backends.unit import LOOKUP_CONTRACT, Unit
from ecfast.gen.formulas.routine import Routine


def emit_aarch64(unit: Unit) -> str:
    listings = compile_kernels(unit, "one-chain", compile_kernel)
    functions = []
    for routine in unit.routines:
        body = Body.of(unit, routine, listings, ['"x0, {}"', '"x1, {}"', '"sp, {}"'])
        functions += framed(unit, routine, body.lines, body.registers, body.frame_bytes)
    return assembly_file(unit, [], listings, [*functions, *lookup(unit)])


def framed(
    unit: Unit, routine: Routine, lines: Sequence[str], registers: Set[str], frame_bytes: int
) -> list[str]:
    """The function around lines that change these registers, and use so much of the stack."""
    pairs = zip(CALLEE_SAVED[::2], CALLEE_SAVED[1::2], strict=True)
    saved = [", ".join(pair) for pair in pairs if not registers.isdisjoint(pair)]
    name = f"{unit.prefix}_{routine.name}"
    return function(name, routine.contract, lines, saved, -(-frame_bytes // 16) * 16)


def lookup(unit: Unit) -> list[str]:
    """v0 has the index, v1 counts the entries, v2 is its step, v3 the mask and v4 what was read.

    Entries with more vectors than there are registers take several passes over the table.
    """
    if not (size := 8 * unit.entry_words):
        return []
    offsets = range(0, size, 16)
    kinds = {offset: "q" if offset + 16 <= size else "d" for offset in offsets}
    sums = range(16, 32)[: len(offsets)]
    lines = ["dup    v0.4s, w3", "movi   v2.4s, #1"]
    for first in range(0, len(offsets), len(sums)):
        columns = list(zip(offsets[first:], sums, strict=False))
        lines += ["mov    x4, x1", "mov    x5, x2", "movi   v1.4s, #0"]
        lines += [f"movi   v{total}.4s, #0" for _, total in columns]
        lines += ["1:", "cmeq   v3.4s, v0.4s, v1.4s", "add    v1.4s, v1.4s, v2.4s"]
        for offset, total in columns:
            lines += [f"ldr    {kinds[offset]}4, [x4, {offset}]"]
            lines += [f"bit    v{total}.16b, v4.16b, v3.16b"]
        lines += [f"add    x4, x4, #{size}", "subs   x5, x5, #1", "b.ne   1b"]
        lines += [f"str    {kinds[at]}{total}, [x0, {at}]" for at, total in columns]
    lines += [f"movi   v{secret}.4s, #0" for secret in (0, 3, 4, *sums)]
    return function(f"{unit.prefix}_lookup", LOOKUP_CONTRACT, lines)
