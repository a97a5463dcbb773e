# SPDX-License-Identifier: MPL-2.0
"""Reads .pdata and .xdata, after Microsoft's "x64 exception handling" and its twin for ARM64.

It is trusted. It knows the codes for a frame that has a fixed size, one epilogue and no handler.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ecfast.prove.failure import NotProved, require
from ecfast.prove.readers.unwind_rules import LEAF, Cursor, Entry, Rule

_X64_NAMES = "ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *range(8, 16)
_X64_REGISTERS = tuple(f"%r{name}" for name in _X64_NAMES)
_PUSH_NONVOL, _ALLOC_LARGE, _ALLOC_SMALL, _SAVE_XMM128 = 0, 1, 2, 8  # UWOP_*

# Perhaps an addition to %rsp, then any pops, and ret.
_X64_POP = rb"(\x41?)([\x58-\x5f])"
_X64_EPILOGUE = re.compile(rb"(\x48\x83\xc4.|\x48\x81\xc4.{4}|)((?:%b)*)\xc3" % _X64_POP, re.DOTALL)

_ARM_BYTES = 4  # of an instruction
_ARM_END = 0xE4


def read_x64(pdata: Cursor, xdata: Cursor) -> Iterator[Entry]:
    while pdata:
        start, end, address = pdata.bit_fields(32, 32, 32)
        info = xdata.at(address)
        version_and_flags, prologue_bytes, count, frame_register = info.take(4)
        require(version_and_flags == 1, "the unwind data has a handler, or another version")
        require(frame_register == 0, "the unwind data loses the stack pointer")
        rules, rule, latest = {start: LEAF}, LEAF, 0
        for offset, operation, operand in reversed([*_x64_codes(info.part(2 * count))]):
            require(latest <= offset, "the unwind data is out of order")
            rule = rules[start + offset] = _after_x64_code(rule, operation, operand)
            latest = offset
        require(latest <= prologue_bytes, "the prologue ends before its unwind data")
        yield Entry(start, end, rules, start + prologue_bytes)


def _x64_codes(codes: Cursor) -> Iterator[tuple[int, int, list[int]]]:
    """The offset from which each holds, its operation and its operands. The last comes first."""
    while codes:
        offset, operation, info = codes.bit_fields(8, 4, 4)
        has_two_slots = operation in (_ALLOC_LARGE, _SAVE_XMM128)
        yield offset, operation, [info, codes.number(2)] if has_two_slots else [info]


def _after_x64_code(rule: Rule, operation: int, operands: list[int]) -> Rule:
    """A vector's slot is counted from the bottom of the whole frame, which must not grow later."""
    if operation == _SAVE_XMM128:
        name, slot = f"%xmm{operands[0]}", 16 * operands[1] - rule.depth
        require(name not in rule.slots, "the unwind data has a register twice")
        return Rule(rule.depth, {**rule.slots, name: slot})
    require(not any("xmm" in name for name in rule.slots), "the frame grows below a saved vector")
    if operation == _PUSH_NONVOL:
        return rule.after_growing(8, _X64_REGISTERS[operands[0]])
    if operation == _ALLOC_SMALL:
        return rule.after_growing(8 * operands[0] + 8)
    require((operation, operands[0]) == (_ALLOC_LARGE, 0), "cannot read a code of the unwind data")
    return rule.after_growing(8 * operands[1])


def with_x64_epilogue(entry: Entry, code: bytes, addresses: Sequence[int]) -> Entry:
    """The data says nothing of an epilogue. Windows knows one by its bytes, and acts them out.

    `addresses` are those of the function's instructions, of which only the last may leave it.
    """
    rules = dict(entry.rules)
    for address in reversed(addresses):
        if not (match := _X64_EPILOGUE.fullmatch(code, address, entry.end)):
            break
        within_prologue = address < entry.prologue_end
        require(not within_prologue, "the prologue does not end before the epilogue")
        rule = LEAF
        for extension, opcode in reversed(re.findall(_X64_POP, match[2])):
            rule = rule.after_growing(8, _X64_REGISTERS[8 * len(extension) + opcode[0] % 8])
        rules[address] = rule.after_growing(int.from_bytes(match[1][3:], "little", signed=True))
    return Entry(entry.start, entry.end, rules, entry.prologue_end)


def read_arm64(pdata: Cursor, xdata: Cursor) -> Iterator[Entry]:
    while pdata:
        start, second = pdata.number(4), pdata.take(4)
        if second[0] % 4:
            yield _read_packed(start, Cursor(second))
        else:
            yield _read_record(start, xdata.at(Cursor(second).number(4)))


def _read_packed(start: int, word: Cursor) -> Entry:
    """It stands for a prologue of a fixed form, and its mirror image at the function's end."""
    flag, length, floats, integers, homes, chain, frame = word.bit_fields(2, 11, 3, 4, 1, 2, 9)
    known = (flag, floats, homes, chain) == (1, 0, 0, 0) and integers in (0, 2)
    size = 16 * frame - 8 * integers
    require(known and 0 <= size <= 4080, "cannot read the packed unwind data")
    rules = [LEAF]
    if integers:
        rules.append(LEAF.after_growing(16, "x19", "x20"))
    if size:
        rules.append(rules[-1].after_growing(size))
    return _arm_entry(start, length, rules, rules)


def _read_record(start: int, record: Cursor) -> Entry:
    length, version, handler, is_last, index, words = record.bit_fields(18, 2, 1, 1, 5, 5)
    require(version == handler == 0, "the unwind data has a handler, or another version")
    require(index or words, "cannot read the unwind data's long header")
    first = None
    if not is_last:  # then the field counts epilogues, and each has a word of its own
        require(index == 1, "the unwind data does not have one epilogue")
        first, reserved, index = record.bit_fields(18, 4, 10)
        require(reserved == 0, "cannot read the unwind data's epilogue")
    codes = record.part(4 * words)
    prologue, epilogue = (_arm_rules(codes.at(codes.address + at)) for at in (0, index))
    require(first in (None, length - len(epilogue)), "the epilogue does not end at the return")
    return _arm_entry(start, length, prologue, epilogue)


def _arm_rules(codes: Cursor) -> list[Rule]:
    """Each code stands for one instruction. These are the rules as the frame grows from nothing."""
    steps: list[tuple[int, tuple[str, ...]]] = []
    while (code := codes.number(1)) != _ARM_END:
        if code >> 5 == 0b000:  # alloc_s
            steps.append((16 * code, ()))
        elif code >> 5 == 0b001:  # save_r19r20_x
            steps.append((8 * (code % 32), ("x19", "x20")))
        elif code >> 3 == 0b11000:  # alloc_m
            steps.append((16 * (code % 8 << 8 | codes.number(1)), ()))
        elif code >> 2 == 0b110011:  # save_regp_x
            number, size = divmod(code % 4 << 8 | codes.number(1), 64)
            steps.append((8 * size + 8, (f"x{19 + number}", f"x{20 + number}")))
        else:
            raise NotProved(f"cannot read the unwind data's code {code:#x}")
    return [
        *accumulate(steps[::-1], lambda x, step: x.after_growing(step[0], *step[1]), initial=LEAF)
    ]


def _arm_entry(start: int, length: int, prologue: list[Rule], epilogue: list[Rule]) -> Entry:
    """The function has `length` instructions, and the epilogue's last one is its return."""
    require(len(prologue) + len(epilogue) - 1 <= length, "the prologue overlaps the epilogue")
    end = start + _ARM_BYTES * length
    rules = {start + _ARM_BYTES * i: rule for i, rule in enumerate(prologue)}
    rules |= {end - _ARM_BYTES * (i + 1): rule for i, rule in enumerate(epilogue)}
    return Entry(start, end, rules)
