# SPDX-License-Identifier: MPL-2.0
"""The sums and carries of one field product, in the order in which a unit should make them.

Column k is the sum of the limbs' products that are worth 2^shift(k). Columns are made in groups,
row by row, so that each limb serves several sums while it is in a register, and so that no product
waits for the one before.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, Protocol, TypeVar

from ecfast.gen.lanes.ranges import Bounds, Range, Unfit, exactly, signed, unsigned
from ecfast.gen.neon.field import LIMB_BITS, LimbField

_Sum = TypeVar("_Sum")


class Factor(NamedTuple):
    """A small multiple of one limb of an operand."""

    limb: int
    multiple: int


Term = tuple[Factor, Factor]  # of the first operand and of the second


class Unit(Protocol[_Sum]):
    """What makes sums of 64 bits, for one product or for two side by side. None stands for 0."""

    group: int  # how many columns it makes together

    def add_term(self, total: _Sum | None, term: Term) -> _Sum | None: ...

    def add_carry(self, total: _Sum | None, column: _Sum, width: int) -> _Sum:
        """total + (column >> width)"""

    def add_shifted(self, total: _Sum | None, x: _Sum, count: int) -> _Sum:
        """total + (x << count)"""

    def low_bits(self, column: _Sum, width: int) -> _Sum: ...

    def low_factor(self, column: _Sum, multiple: int, width: int) -> _Sum:
        """The low bits of that multiple of the column, as `add_multiple` takes them."""

    def add_multiple(self, total: _Sum | None, factor: _Sum, digit: int) -> _Sum: ...


def product(field: LimbField, unit: Unit[_Sum], *, square: bool) -> list[_Sum]:
    """Each limb of the result but the top one is the low bits of its sum, up to its width."""
    return (_wrapped if field.wraps else _montgomery)(field, unit, _terms(field, square=square))


@cache
def _terms(field: LimbField, *, square: bool) -> list[list[Term]]:
    """By column. The first operand takes the powers of two, and the second takes c."""
    count = field.count
    columns: list[list[Term]] = [[] for _ in range(count if field.wraps else 2 * count)]
    for i in range(count):
        for j in range(i if square else 0, count):
            power = field.shift(i) + field.shift(j) - field.shift(i + j) + (square and i < j)
            wrap = field.excess if field.wraps and i + j >= count else 1
            columns[(i + j) % len(columns)].append((Factor(i, 1 << power), Factor(j, wrap)))
    return columns


def term_count(field: LimbField, *, square: bool) -> int:
    """How many products of limbs a unit makes for one in the field."""
    reducing = 0 if field.wraps else field.count * (1 + len(_clearing(field)[1]))
    return sum(map(len, _terms(field, square=square))) + reducing


def _groups(positions: Sequence[int], most: int) -> Iterator[Sequence[int]]:
    count = -(-len(positions) // most)
    for i in range(count):
        yield positions[i * len(positions) // count : (i + 1) * len(positions) // count]


def _add_rows(
    unit: Unit[_Sum], sums: list[_Sum | None], terms: list[list[Term]], group: Sequence[int]
) -> None:
    placed = [(term, k) for k in group for term in terms[k]]
    for term, k in sorted(placed, key=lambda each: each[0][0].limb):
        sums[k] = unit.add_term(sums[k], term)


def _made(column: _Sum | None) -> _Sum:
    assert column is not None
    return column


def _wrapped(field: LimbField, unit: Unit[_Sum], terms: list[list[Term]]) -> list[_Sum]:
    """The carries start two columns below the top, so that the one which wraps comes early.

    They end there too, when only a short one is left for the top limb.
    """
    top, widths = field.count - 1, field.widths
    sums: list[_Sum | None] = [None] * field.count

    def carry_from(k: int) -> None:
        sums[k + 1] = unit.add_carry(sums[k + 1], _made(sums[k]), widths[k])

    for group in _groups([top - 1, top, *range(top - 1)], unit.group):
        _add_rows(unit, sums, terms, group)
        for k in group:
            if k == top:
                carry_from(top - 1)
            elif k == 0:
                above = unit.add_carry(None, _made(sums[top]), widths[top])
                for bit in (x for x in range(LIMB_BITS) if field.excess >> x & 1):
                    sums[0] = unit.add_shifted(sums[0], above, bit)
                sums[-2:] = [unit.low_bits(_made(sums[i]), widths[i]) for i in (top - 1, top)]
            elif k < top - 1:
                carry_from(k - 1)
    carry_from(top - 2)
    carry_from(top - 1)
    return [_made(each) for each in sums]


@cache
def _clearing(field: LimbField) -> tuple[int, dict[int, int]]:
    """A column's low bits, times this number, give the multiple of these digits that clears them.

    If p is 1 or -1 modulo a limb, the number is 1. The lowest digit then only cancels the bits that
    the carry drops anyway, so it is left out.
    """
    p, size = field.modulus, 1 << field.widths[0]
    for sign in (1, -1):
        if (sign * p + 1) % size == 0:
            return 1, {i: x for i, x in enumerate(field.digits(sign * p + 1)) if x}
    return pow(-p, -1, size), {i: x for i, x in enumerate(field.digits(p)) if x}


def clearing_digits(field: LimbField) -> list[int]:
    """Each that a product gives to `add_multiple`."""
    return [] if field.wraps else list(dict.fromkeys(_clearing(field)[1].values()))


def _montgomery(field: LimbField, unit: Unit[_Sum], terms: list[list[Term]]) -> list[_Sum]:
    count, width, (inverse, digits) = field.count, field.widths[0], _clearing(field)
    sums: list[_Sum | None] = [None] * (2 * count)
    factors: list[_Sum] = []

    def add_multiples(position: int, group: Sequence[int]) -> None:
        for k in (k for k in group if k - position in digits):
            sums[k] = unit.add_multiple(sums[k], factors[position], digits[k - position])

    for group in _groups(range(2 * count), unit.group):
        _add_rows(unit, sums, terms, group)
        for position in range(len(factors)):
            add_multiples(position, group)
        for k in group:
            if k > 0:
                sums[k] = unit.add_carry(sums[k], _made(sums[k - 1]), width)
            if k < count:
                factors.append(unit.low_factor(_made(sums[k]), inverse, width))
                add_multiples(k, group)
    return [_made(each) for each in sums[count:]]


class _Ranges:
    """The unit whose sums are only their ranges."""

    group = 1

    def __init__(self, a: Bounds, b: Bounds) -> None:
        self._operands = a, b

    def add_term(self, total: Range | None, term: Term) -> Range:
        x, y = (
            operand[factor.limb].times(exactly(factor.multiple))
            for operand, factor in zip(self._operands, term, strict=True)
        )
        return _sum(total, _checked(x, LIMB_BITS).times(_checked(y, LIMB_BITS)))

    def add_carry(self, total: Range | None, column: Range, width: int) -> Range:
        low, high = _checked(column, 2 * LIMB_BITS)
        return _sum(total, Range(low >> width, high >> width))

    def add_shifted(self, total: Range | None, x: Range, count: int) -> Range:
        return self.add_multiple(total, x, 1 << count)

    def low_bits(self, column: Range, width: int) -> Range:
        return unsigned(width)

    def low_factor(self, column: Range, multiple: int, width: int) -> Range:
        return unsigned(width)

    def add_multiple(self, total: Range | None, factor: Range, digit: int) -> Range:
        return _sum(total, factor.times(exactly(digit)))


def _sum(total: Range | None, x: Range) -> Range:
    return total.plus(x) if total else x


def _checked(x: Range, bits: int) -> Range:
    if not x.within(signed(bits)):
        raise Unfit
    return x


@cache
def product_bounds(field: LimbField, a: Bounds, b: Bounds, *, square: bool) -> Bounds | None:
    """None if a factor or a column could overflow."""
    try:
        top = _checked(product(field, _Ranges(a, b), square=square)[-1], LIMB_BITS)
    except Unfit:
        return None
    return *map(unsigned, field.widths[:-1]), top
