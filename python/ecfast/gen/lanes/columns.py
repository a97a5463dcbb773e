# SPDX-License-Identifier: MPL-2.0
"""Reduces a number that is given as columns, each worth 2^width times the one before.

A column is asked for only when the reduction needs it. So the products that make it come between
the steps of the carry chain, and few values are alive at once.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from ecfast.gen.lanes.ir import Program, Vector
from ecfast.gen.lanes.limbs import Bounds

OUT = 0  # the operand that takes the result
_LONGEST_CHAIN = 2

# Given a column's position and what it starts from, adds the column to that.
Source = Callable[[int, Vector | None], Vector | None]


@dataclass(frozen=True)
class _Term:
    """x times a digit. With `low_bits`, x stands for as many of its bits as a factor has."""

    x: Vector
    digit: int
    low_bits: bool
    upper_half: bool = False


class Columns:
    lazy = False  # whether the result's limbs are left uncarried

    def __init__(self, program: Program, bounds: Bounds, source: Source, out: int = OUT) -> None:
        self.out = out
        self.program, self.limbs, self.bounds, self.source = program, program.limbs, bounds, source
        self.pending: dict[int, list[_Term]] = defaultdict(list)
        self.partial: dict[int, Vector | None] = {}

    def least(self, position: int) -> int:
        return self.bounds[position].low if position < len(self.bounds) else 0

    def total(self, position: int, offset: int = 0) -> Vector | None:
        start = self.partial.pop(position, None)
        if offset:
            start = self.program.add(start, self.program.constant(offset))
        total = self.source(position, start) if position < len(self.bounds) else start
        return self._add_terms(total, self.pending.pop(position, []))

    def _add_terms(self, total: Vector | None, terms: list[_Term]) -> Vector | None:
        """Halves can only be added, and each waits for the last, so chains are kept short."""
        program = self.program
        if not self.limbs.multiplier.halves:
            return reduce(self._add_term, terms, total)
        added, taken = ([x for x in terms if (x.digit > 0) == sign] for sign in (True, False))
        if len(added) + bool(taken) > _LONGEST_CHAIN:
            total = program.add(total, reduce(self._add_term, added, None))
        else:
            total = reduce(self._add_term, added, total)
        less = reduce(self._add_term, taken, None)
        return program.sub(total, less) if less else total

    def add_multiple(
        self, position: int, x: Vector, digits: dict[int, int], *, low_bits: bool = False
    ) -> None:
        for place, digit in digits.items():
            self.pending[position + place].append(_Term(x, digit, low_bits))
            if self.limbs.multiplier.halves:
                self.pending[position + place + 1].append(_Term(x, digit, low_bits, True))

    def _add_term(self, total: Vector | None, term: _Term) -> Vector | None:
        program, x, size = self.program, term.x, abs(term.digit)
        if self.limbs.multiplier.halves:
            if size == 1 and x.range.within(self.limbs.multiplier.factors):
                return total if term.upper_half else program.add(total, x)
            return program.add_half(total, x, program.constant(size), high=term.upper_half)
        if term.low_bits:
            product = program.mulu(x, program.constant(size))
        elif size.bit_count() == 1 and x.range.low >= 0:
            product = program.shl(x, size.bit_length() - 1)
        else:
            product = program.mul(x, program.constant(size))
        return program.add(total, product) if term.digit > 0 else program.sub(total, product)

    def fold(self, x: Vector, residue: int, position: int) -> None:
        """Adds x * residue from that column on. An x too large for a factor goes in two parts."""
        limbs, bits = self.limbs, self.limbs.multiplier.factor_bits
        if x.range.within(limbs.multiplier.factors) and x.range.low >= 0:
            self.add_multiple(position, x, limbs.digits(residue, balanced=not limbs.words.folded))
            return
        self.add_multiple(position, x, limbs.digits(residue), low_bits=True)
        if upper := self.program.shr(x, bits, signed=not limbs.multiplier.halves):
            self.add_multiple(position, upper, limbs.digits(residue << bits))

    def carry(self, x: Vector | None, carry: Vector | None, index: int) -> Vector | None:
        """Stores a limb, and returns what it passes up."""
        x = self.program.add(x, carry)
        if self.lazy:
            self.program.store(self.out, index, x)
            return None
        passed = self.program.shr(x, self.limbs.width)
        self.program.store(self.out, index, self.program.low_bits(x, self.limbs.width))
        return passed

    def settle(self, slack: int = 0) -> None:
        """Stores the columns as carried limbs that are not negative, trimmed if p allows it.

        The columns from the count up are folded down first. `slack` is how far that, or the
        trimming, may lower any other column.
        """
        program, limbs, top = self.program, self.limbs, self.limbs.count - 1
        least = [max(slack - self.least(i), 0) for i in range(limbs.count)]
        offsets = program.zero_residue(least) if any(least) else least
        wrap = limbs.excess << limbs.width - limbs.top_bits if limbs.trims else 0
        reach = max(limbs.digits(wrap << limbs.multiplier.factor_bits), default=0)
        folded: set[int] = set()

        def total(position: int) -> Vector | None:
            sources = range(position - reach - limbs.multiplier.halves, position + 1)
            for high in sorted((i + limbs.count for i in sources if i >= 0), reverse=True):
                if limbs.words.folded and high not in folded and high < 2 * limbs.count:
                    folded.add(high)
                    if x := total(high):
                        self.fold(x, wrap, high - limbs.count)
            return self.total(position, offsets[position] if position <= top else 0)

        highest, below = None, None
        if limbs.trims and not self.lazy:
            highest = program.add(total(top), None)
            if self.bounds[top - 1].high + offsets[top - 1] >> limbs.width + limbs.top_bits - 4:
                below = program.add(total(top - 1), None)
                highest = program.add(highest, program.shr(below, limbs.width))
                below = program.low_bits(below, limbs.width)
            if above := program.shr(highest, limbs.top_bits):
                self.fold(above, limbs.excess, 0)
            highest = program.low_bits(highest, limbs.top_bits)

        def finished(position: int) -> Vector | None:
            started = {top: highest, top - 1: below}.get(position)
            if not started:
                return total(position)
            self.partial[position] = started
            bounds, self.bounds = self.bounds, ()
            rest, self.bounds = self.total(position), bounds
            return rest

        carry = None
        for position in range(top):
            carry = self.carry(finished(position), carry, position)
        result = program.add(finished(top), carry)
        program.store(self.out, top, result)

    def divide_by_radix(self) -> None:
        """Montgomery's reduction. A column that could be negative borrows from the next."""
        program, limbs, count = self.program, self.limbs, self.limbs.count
        halves, p = limbs.multiplier.halves, limbs.p
        successor = p & limbs.mask == limbs.mask
        digits = limbs.digits(p + successor, balanced=limbs.trims)
        lowest = {0: digits.pop(0)} if 0 in digits else {}
        negative = [-digit for digit in (*lowest.values(), *digits.values()) if digit < 0]
        slack = (2 * len(negative) if halves else sum(negative)) * limbs.mask
        # What the top limb lends must not take it below 0, so it may get p to lend from.
        spare = [0] * count + limbs.split(p * (halves and bool(negative)))
        carry, lent = None, 0
        for position in range(2 * count - 1):
            borrowed = max(-(-(slack + lent - self.least(position)) >> limbs.width), 0)
            x = self.total(position, (borrowed << limbs.width) - lent + spare[position])
            lent = borrowed
            if position >= count:
                carry = self.carry(x, carry, position - count)
                continue
            x = m = program.add(x, carry)
            if not successor:
                factor = program.constant(pow(-p, -1, 1 << limbs.width))
                low = program.add_half(None, x, factor, high=False) if halves else None
                m = low or program.mulu(x, factor)
            m = m if halves else program.low_bits(m, limbs.width)
            self.add_multiple(position, m, lowest | digits)
            x = program.add(self._add_terms(x, self.pending.pop(position, [])), None)
            carry = program.shr(x, limbs.width)
        top = self.total(2 * count - 1, spare[-1] - lent)
        program.store(self.out, count - 1, program.add(top, carry))
