# SPDX-License-Identifier: MPL-2.0
"""Gives each value of some ordered instructions a register, by Belady's rule, and writes them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from ecfast.gen.backends.aarch64_code import Instruction
from ecfast.gen.backends.aarch64_kernel import CALLEE_SAVED, CALLER_SAVED
from ecfast.gen.backends.allocation import Listing

_REGISTERS = {
    "x": tuple(int(name[1:]) for name in CALLER_SAVED + CALLEE_SAVED),
    "v": (*range(8), *range(16, 32)),  # a function must keep the others for its caller
}
_SLOT_BYTES = {"x": 8, "v": 16}
_WHOLE = {"x": "x", "v": "q"}


def listing_of(instructions: Sequence[Instruction]) -> Listing:
    return _Allocator(instructions).run()


class _Allocator:
    def __init__(self, instructions: Sequence[Instruction]) -> None:
        self._instructions, self._listing = instructions, Listing()
        self._uses: dict[Instruction, list[int]] = defaultdict(list)  # those to come, the next last
        for position in reversed(range(len(instructions))):
            for operand in dict.fromkeys(instructions[position].operands):
                self._uses[operand].append(position)
        self._vacant = {bank: list(reversed(numbers)) for bank, numbers in _REGISTERS.items()}
        self._held: dict[str, dict[Instruction, int]] = {bank: {} for bank in _REGISTERS}
        self._slots: dict[Instruction, range] = {}  # in words of the stack
        self._taken: set[int] = set()

    def run(self) -> Listing:
        for each in self._instructions:
            self._write(each)
        return self._listing

    def _write(self, made: Instruction) -> None:
        form, operands = made.form, made.operands
        sources = [self._register(x, operands) for x in operands]
        distinct = dict.fromkeys(operands)
        for x in distinct:
            self._uses[x].pop()
        target = None
        if form.overwrites and self._uses[operands[0]]:
            target = self._free(form.bank, operands)
            self._listing.lines.append(f"mov v{target}.16b, v{sources[0]}.16b")
        for x in (x for x in reversed(distinct) if not self._uses[x]):
            self._vacant[x.form.bank].append(self._held[x.form.bank].pop(x))
            self._taken.difference_update(self._slots.pop(x, ()))
        if form.bank:
            # The first operand's register was the last to fall vacant, so it is taken first.
            target = self._held[form.bank][made] = (
                self._free(form.bank) if target is None else target
            )
        text = form.text.format(target, *sources, *made.numbers)
        self._listing.lines.append(f"{text} {made.remark}" if made.remark else text)

    def _register(self, x: Instruction, pinned: Sequence[Instruction]) -> int:
        bank = x.form.bank
        if x not in self._held[bank]:
            number = self._held[bank][x] = self._free(bank, pinned)
            self._listing.lines.append(
                self._spill_text("ldr", x, number)
                if x.operands
                else x.form.text.format(number, *x.numbers)
            )
        return self._held[bank][x]

    def _free(self, bank: str, pinned: Sequence[Instruction] = ()) -> int:
        if self._vacant[bank]:
            number: int = self._vacant[bank].pop()
            self._listing.registers.add(f"{bank}{number}")
            return number
        held, uses = self._held[bank], self._uses
        victim = max((x for x in held if x not in pinned), key=lambda x: uses[x][-1])
        if victim.operands and victim not in self._slots:
            words = _SLOT_BYTES[bank] // 8
            spans = (range(first, first + words) for first in count(0, words))
            slot = self._slots[victim] = next(x for x in spans if self._taken.isdisjoint(x))
            self._taken.update(slot)
            self._listing.spill_bytes = max(self._listing.spill_bytes, 8 * slot.stop)
            self._listing.lines.append(self._spill_text("str", victim, held[victim]))
        return held.pop(victim)

    def _spill_text(self, mnemonic: str, x: Instruction, number: int) -> str:
        return f"{mnemonic} {_WHOLE[x.form.bank]}{number}, [sp, {8 * self._slots[x].start}]"
