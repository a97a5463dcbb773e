# SPDX-License-Identifier: MPL-2.0
"""Reads the unwind data of ELF and Mach-O. It is trusted.

It knows the part of .eh_frame (DWARF 5, section 6.4, as the Linux Standard Base amends it) that a
frame needs if it has a fixed size and leaves the return address alone. All else is refused.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from ecfast.prove.failure import NotProved, require
from ecfast.prove.readers.unwind_rules import LEAF, Cursor, Entry, Rule, by_start


@dataclass(frozen=True)
class _Architecture:
    registers: tuple[str, ...]  # by their numbers in DWARF
    stack_pointer: int
    return_column: int
    call_bytes: int  # that a call pushes
    compact_dwarf: int  # the compact encoding that leaves a function to DWARF
    compact_leaf: int | None  # the one that Clang gives to a function with no frame


_X86_NAMES = "ax", "dx", "cx", "bx", "si", "di", "bp", "sp", *range(8, 16)
_ARCHITECTURES = {
    "x86_64": _Architecture(tuple(f"%r{x}" for x in _X86_NAMES), 7, 16, 8, 0x04000000, None),
    "aarch64": _Architecture(tuple(f"x{i}" for i in range(30)), 31, 30, 0, 0x03000000, 0x02000000),
}

_POINTER_BYTES = {0x1B: 4, 0x10: 8}  # DW_EH_PE_pcrel, with sdata4 or absptr
_ADVANCE_LOC, _OFFSET, _RESTORE = 1, 2, 3  # DW_CFA_*, in the top two bits
_NOP, _DEF_CFA, _DEF_CFA_OFFSET = 0x00, 0x0C, 0x0E
_ADVANCE_BYTES = {0x02: 1, 0x03: 2, 0x04: 4}


@dataclass(frozen=True)
class _Row:
    """The canonical frame address (CFA) is a register plus an offset. Slots are counted from it."""

    register: int | None
    offset: int
    slots: Mapping[int, int]


@dataclass(frozen=True)
class _Common:
    """What a common information entry (CIE) says for the functions that point to it."""

    code_factor: int
    data_factor: int
    pointer_bytes: int
    first: _Row


def read_eh_frame(section: Cursor, cpu: str) -> dict[int, Entry]:
    return by_start(_entries(section, _ARCHITECTURES[cpu]))


def read_mach_o_unwinding(compact: Cursor, eh_frame: Cursor, cpu: str) -> dict[int, Entry]:
    """A compact entry overrides DWARF. It has one rule for a whole function, so it can be true at
    every instruction only if there is no frame."""
    architecture, entries = _ARCHITECTURES[cpu], read_eh_frame(eh_frame, cpu)
    while compact:
        start, size, encoding, personality, handlers = compact.bit_fields(64, 32, 32, 64, 64)
        require(personality == handlers == 0, "the unwind data has a handler")
        leaf = Entry(start, start + size, {start: LEAF})
        if encoding == architecture.compact_leaf:
            require(entries.setdefault(start, leaf) == leaf, "the two kinds of unwind data differ")
        else:
            require(encoding == architecture.compact_dwarf, "cannot read the compact unwind data")
            same = start in entries and entries[start].end == leaf.end
            require(same, "the two kinds of unwind data differ")
    return entries


def _entries(section: Cursor, architecture: _Architecture) -> Iterator[Entry]:
    commons: dict[int, _Common] = {}
    while section:
        address, record = section.address, section.part(section.number(4))
        if not (distance := record.number(4)):
            commons[address] = _read_common(record, architecture)
            continue
        common = commons.get(address + 4 - distance)
        if common is None:
            raise NotProved("the unwind data points outside itself")
        start = record.address + record.number(common.pointer_bytes, signed=True)
        end = start + record.number(common.pointer_bytes)
        require(record.leb128() == 0, "the unwind data has a handler")
        rows = _rows(record, common).items()
        yield Entry(start, end, {start + at: _rule(row, architecture) for at, row in rows})


def _read_common(record: Cursor, architecture: _Architecture) -> _Common:
    """Another augmentation than zR would mean a handler, a signal's frame, or a signed address."""
    require(record.take(4) == b"\x01zR\0", "cannot read the unwind data's version or augmentation")
    code_factor, data_factor = record.leb128(), record.leb128(signed=True)
    column, size, encoding = record.take(3)
    require(column == architecture.return_column, "the unwind data loses the return address")
    require(size == 1 and encoding in _POINTER_BYTES, "cannot read the unwind data's pointers")
    common = _Common(code_factor, data_factor, _POINTER_BYTES[encoding], _Row(None, 0, {}))
    rows = _rows(record, common)
    require(len(rows) == 1, "the unwind data's common part has addresses")
    return replace(common, first=rows[0])


def _rows(program: Cursor, common: _Common) -> dict[int, _Row]:
    """By the distance from the function's start."""
    rows, at = {0: common.first}, 0
    while program:
        row, (kind, low) = rows[at], divmod(program.number(1), 64)
        if kind == _ADVANCE_LOC:
            at += common.code_factor * low
        elif kind == _OFFSET:
            row = replace(row, slots={**row.slots, low: common.data_factor * program.leb128()})
        elif kind == _RESTORE:
            slots = {number: slot for number, slot in row.slots.items() if number != low}
            slots |= {number: slot for number, slot in common.first.slots.items() if number == low}
            row = replace(row, slots=slots)
        elif low in _ADVANCE_BYTES:
            at += common.code_factor * program.number(_ADVANCE_BYTES[low])
        elif low == _DEF_CFA:
            row = replace(row, register=program.leb128(), offset=program.leb128())
        elif low == _DEF_CFA_OFFSET:
            row = replace(row, offset=program.leb128())
        else:
            require(low == _NOP, f"cannot read the unwind data's operation {low:#x}")
        rows[at] = row
    return rows


def _rule(row: _Row, architecture: _Architecture) -> Rule:
    names, pushed, slots = architecture.registers, architecture.call_bytes, dict(row.slots)
    require(row.register == architecture.stack_pointer, "the unwind data loses the stack pointer")
    return_slot = slots.pop(architecture.return_column, None)
    require(return_slot == (-pushed or None), "the unwind data loses the return address")
    require(all(number < len(names) for number in slots), "the unwind data has a stray register")
    return Rule(row.offset - pushed, {names[x]: slot + pushed for x, slot in slots.items()})
