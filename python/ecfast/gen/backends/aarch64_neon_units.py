# SPDX-License-Identifier: MPL-2.0
"""The two units of gen/neon/columns.py, as AArch64 instructions, and the constants of both."""

from collections.abc import Callable, Sequence
from functools import cache

from ecfast.gen.backends import aarch64_neon_forms as forms
from ecfast.gen.backends.aarch64_code import Code, Form, Instruction
from ecfast.gen.neon.columns import Factor, Term
from ecfast.gen.neon.field import LIMB_BITS

LANES = 4  # the limbs in a vector
_ONES = (1 << LIMB_BITS) - 1
_LEAST_MASK_BITS = 24


class NeonCode(Code):
    """It makes each constant once, from instructions alone."""

    def __init__(self) -> None:
        super().__init__()
        self.scalar = cache(self._scalar)
        self.vector = cache(self._vector)

    def _scalar(self, value: int) -> Instruction:
        high, low = divmod(value & _ONES, 1 << 16)
        if high and low and high != 0xFFFF:
            return self.add(forms.LONG_CONSTANT, low, high)
        return self.add(forms.SHORT_CONSTANT, value & _ONES)

    def _vector(self, *lanes: int) -> Instruction:
        """The lanes after these may hold anything."""
        first = lanes[0] & _ONES
        if set(lanes) == {0}:
            return self.add(forms.ZEROS)
        if len(set(lanes)) > 1:
            is_periodic = lanes[2:] == lanes[: len(lanes) - 2]
            if is_periodic:
                return self.add(forms.ZIP[0], self.vector(lanes[0]), self.vector(lanes[1]))
            return self.from_limbs(list(map(self.scalar, lanes)))
        if first & first + 1 == 0 and first.bit_length() >= _LEAST_MASK_BITS:
            return self.add(forms.MASKS, (first ^ _ONES) >> _LEAST_MASK_BITS)
        return (
            self.add(forms.SPREAD, self.scalar(first)) if lanes[1:] == () else self.vector(lanes[0])
        )

    def masks(self, widths: Sequence[int]) -> Instruction:
        return self.vector(*((1 << width) - 1 for width in widths))

    def words_of(self, limbs: Sequence[Instruction]) -> list[Instruction]:
        """The upper half of each even limb's register must be 0, unless that limb is the last."""
        pairs = (limbs[i : i + 2] for i in range(0, len(limbs), 2))
        return [self.add(forms.JOIN_LIMBS, *pair) if pair[1:] else pair[0] for pair in pairs]

    def from_words(self, words: Sequence[Instruction]) -> Instruction:
        low = self.add(forms.TO_BOTH_HALVES, words[0])
        return self.add(forms.TO_HIGH_HALF, low, words[1]) if words[1:] else low

    def from_limbs(self, limbs: Sequence[Instruction]) -> Instruction:
        return self.from_words(self.words_of(limbs))

    def add_product(
        self, pair: tuple[Form, Form], total: Instruction | None, *factors: object
    ) -> Instruction:
        """Each product takes a cycle of its unit."""
        self.clock += 1
        return self.add(pair[1], total, *factors) if total else self.add(pair[0], *factors)


class ScalarUnit:
    """One product in general registers. An operand gives a limb's register, or its known value."""

    group = 4

    def __init__(self, code: NeonCode, *operands: Callable[[int], Instruction | int]) -> None:
        self._code, self._operands = code, operands
        self._factor = cache(self._multiple)

    def _multiple(
        self, operand: Callable[[int], Instruction | int], factor: Factor
    ) -> Instruction | None:
        code, limb, multiple = self._code, operand(factor.limb), factor.multiple
        if isinstance(limb, int):
            return code.scalar(limb * multiple) if limb else None
        lowest, *others = (x for x in range(multiple.bit_length()) if multiple >> x & 1)
        total = code.add(forms.LIMB_UP, limb, lowest) if lowest else limb
        for bit in others:
            total = code.add(forms.ADD_LIMB_UP, total, limb, bit)
        return total

    def add_term(self, total: Instruction | None, term: Term) -> Instruction | None:
        if not (y := self._factor(self._operands[1], term[1])):
            return total
        x = self._factor(self._operands[0], term[0])
        return self._code.add_product(forms.SCALAR_PRODUCTS, total, x, y)

    def add_carry(self, total: Instruction | None, column: Instruction, width: int) -> Instruction:
        """One instruction could do both, but only in the pipeline that multiplies."""
        return self.add_shifted(total, self._code.add(forms.SCALAR_DOWN, column, width), 0)

    def add_shifted(self, total: Instruction | None, x: Instruction, count: int) -> Instruction:
        """`total` is None only where the count is 0."""
        if count:
            return self._code.add(forms.SCALAR_ADD_SHIFTED, total, x, count)
        return self._code.add(forms.SCALAR_ADD, total, x) if total else x

    def low_bits(self, column: Instruction, width: int) -> Instruction:
        return self._code.add(forms.SCALAR_MASK, column, (1 << width) - 1)

    def low_factor(self, column: Instruction, multiple: int, width: int) -> Instruction:
        if multiple > 1:
            column = self._code.add(forms.SCALAR_TIMES, column, self._code.scalar(multiple))
        return self.low_bits(column, width)

    def add_multiple(
        self, total: Instruction | None, factor: Instruction, digit: int
    ) -> Instruction:
        code = self._code
        return code.add_product(forms.SCALAR_PRODUCTS, total, factor, code.scalar(digit))


class VectorUnit:
    """Two products. An operand gives vector r, which has limbs 2r and 2r + 1 of both its elements.

    A product reads the same half of two vectors. So where the halves differ, it takes a copy of the
    second vector with its halves exchanged.
    """

    group = 5

    def __init__(
        self, code: NeonCode, digits: Sequence[int], *operands: Callable[[int], Instruction]
    ) -> None:
        self._code, self._digits, self._operands = code, digits, operands
        self._vector = cache(self._multiple)

    def _multiple(
        self, operand: Callable[[int], Instruction], r: int, multiple: int, is_exchanged: bool
    ) -> Instruction:
        add = self._code.add
        if is_exchanged:
            x = self._vector(operand, r, multiple, False)
            return add(forms.EXTRACT, x, x, 8)
        if multiple.bit_count() > 1:
            return add(forms.TIMES, operand(r), self._code.vector(multiple))
        if multiple == 2:
            return add(forms.ADD, operand(r), operand(r))
        return (
            add(forms.SHIFT_UP, operand(r), multiple.bit_length() - 1)
            if multiple > 1
            else operand(r)
        )

    def add_term(self, total: Instruction | None, term: Term) -> Instruction:
        (i, first), (j, second) = term
        x = self._vector(self._operands[0], i // 2, first, False)
        y = self._vector(self._operands[1], j // 2, second, i % 2 != j % 2)
        return self._code.add_product(forms.PRODUCTS_OF_HALF[i % 2], total, x, y)

    def add_carry(self, total: Instruction | None, column: Instruction, width: int) -> Instruction:
        add = self._code.add
        return (
            add(forms.ADD_CARRIES, total, column, width)
            if total
            else add(forms.SUMS_DOWN, column, width)
        )

    def add_shifted(self, total: Instruction | None, x: Instruction, count: int) -> Instruction:
        x = self._code.add(forms.SUMS_UP, x, count) if count else x
        return self._code.add(forms.ADD_SUMS, total, x) if total else x

    def low_bits(self, column: Instruction, width: int) -> Instruction:
        return self._code.add(forms.AND, column, self._code.masks([width, 0, width, 0]))

    def low_factor(self, column: Instruction, multiple: int, width: int) -> Instruction:
        code = self._code
        x = code.add(forms.NARROW, column)
        if multiple > 1:
            x = code.add(forms.TIMES_TWO_LANES, x, code.vector(multiple))
        return code.add(forms.AND, x, code.masks([width]))

    def add_multiple(
        self, total: Instruction | None, factor: Instruction, digit: int
    ) -> Instruction:
        row, lane = divmod(self._digits.index(digit), LANES)
        digits = self._code.vector(*self._digits[LANES * row : LANES * (row + 1)])
        return self._code.add_product(forms.PRODUCTS_BY_LANE, total, factor, digits, lane)
