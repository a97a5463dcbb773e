# SPDX-License-Identifier: MPL-2.0
"""The two kernels that multiply: out = a * b and out = a^2."""

from collections.abc import Sequence
from functools import cache

from ecfast.gen.lanes.columns import OUT, Columns, Source
from ecfast.gen.lanes.ir import Program, Vector
from ecfast.gen.lanes.limbs import Bounds, Limbs, Range, Unfit, exactly, within
from ecfast.gen.lanes.schedule import scheduled_ops

_KARATSUBA_LIMBS = 12  # from so many on, it saves more products than it adds sums
_KARATSUBA_SQUARE_LIMBS = 18


def _pairs(position: int, count: int) -> list[tuple[int, int]]:
    return [(i, position - i) for i in range(count) if 0 <= position - i < count]


@cache
def column_bounds(limbs: Limbs, a: Bounds, b: Bounds) -> Bounds:
    """Raises Unfit unless the multiplier takes such limbs."""
    halves, count = limbs.multiplier.halves, limbs.count
    if not all(each.within(limbs.multiplier.factors) for each in (*a, *b)):
        raise Unfit
    columns = [exactly(0)] * (2 * count - 1 + halves)
    for i, x in enumerate(a):
        for j, y in enumerate(b):
            product = x.times(y)
            if halves:
                upper = Range(0, product.high >> limbs.width)
                columns[i + j + 1] = columns[i + j + 1].plus(upper)
                product = Range(0, min(product.high, limbs.mask))
            columns[i + j] = columns[i + j].plus(product)
    return tuple(columns)


def _reduce(program: Program, bounds: Bounds, source: Source, lazy: bool) -> None:
    """Whatever the source computes on the way, modulo 2^64, each column ends within its bounds."""

    def column(position: int, start: Vector | None) -> Vector:
        total = program.add(source(position, start), None)
        total.range = bounds[position].plus(start.range if start else exactly(0))
        return total

    limbs, columns = program.limbs, Columns(program, bounds, column)
    columns.lazy = lazy
    if not limbs.words.folded:
        columns.divide_by_radix()
        return
    wrap = limbs.excess << limbs.width - limbs.top_bits + limbs.multiplier.factor_bits
    signed = any(each.low < 0 for each in bounds)
    columns.settle(signed * sum(limbs.digits(wrap).values()) << 32)


@cache
def result_bounds(limbs: Limbs, columns: Bounds, *, lazy: bool) -> Bounds:
    """Those of a product with such columns. Raises Unfit if its reduction could overflow."""
    program = Program(limbs)
    _reduce(program, columns, lambda *_: program.append("unknown", exactly(0)), lazy)
    if limbs.words.folded and not lazy and not within(program.bounds(OUT), limbs.tight):
        raise Unfit
    return program.bounds(OUT)


def product_kernel(limbs: Limbs, columns: Bounds, *, square: bool, lazy: bool) -> list[Vector]:
    """For operands whose columns are within these bounds. The output must be neither of them."""
    program, unknown = Program(limbs), (exactly(0),) * limbs.count
    a = program.operand(1, unknown)
    b = a if square else program.operand(2, unknown)
    source = _by_halves if limbs.multiplier.halves else _whole
    _reduce(program, columns, source(program, a, b), lazy)
    return scheduled_ops(program.live_ops()) if limbs.multiplier.halves else program.live_ops()


def _by_halves(program: Program, a: Sequence[Vector], b: Sequence[Vector]) -> Source:
    """Low and high halves go to separate sums, since each addition waits for the one before."""
    factors = program.limbs.multiplier.factors
    for limb in (*a, *b):
        limb.range = factors

    def column(position: int, start: Vector | None) -> Vector | None:
        sums: list[Vector | None] = []
        squares = start
        for high in (False, True):
            sums.append(None)
            for i, j in sorted(_pairs(position - high, len(a)), key=max):
                if a is b and i == j:
                    squares = program.add_half(squares, a[i], a[i], high=high)
                elif a is not b or i < j:
                    sums[-1] = program.add_half(sums[-1], a[i], b[j], high=high)
        if not any(sums):
            return squares
        total = program.add(*sums)
        return program.add(squares, program.add(total, total) if a is b else total)

    return column


def _whole(program: Program, a: Sequence[Vector], b: Sequence[Vector]) -> Source:
    if len(a) >= (_KARATSUBA_SQUARE_LIMBS if a is b else _KARATSUBA_LIMBS):
        return _karatsuba(program, a, b)
    doubled = cache(lambda i: program.add(a[i], a[i]))

    def column(position: int, total: Vector | None) -> Vector | None:
        for i, j in _pairs(position, len(a)):
            if a is not b or i == j:
                total = program.add(total, program.mul(a[i], b[j]))
            elif i < j:
                total = program.add(total, program.mul(doubled(i), a[j]))
        return total

    return column


def splits(limbs: Limbs, *, square: bool) -> bool:
    """Whether the kernel multiplies differences of limbs, which must then be factors too."""
    least = _KARATSUBA_SQUARE_LIMBS if square else _KARATSUBA_LIMBS
    return limbs.count >= least and not limbs.multiplier.halves


def _karatsuba(program: Program, a: Sequence[Vector], b: Sequence[Vector]) -> Source:
    """With x = 2^(width * half), a*b = (1 + x)*(a0*b0 + x*a1*b1) - x*(a0 - a1)*(b0 - b1)."""
    half = -(-len(a) // 2)

    def parts(x: Sequence[Vector]) -> list[Sequence[Vector]]:
        return [x[:half], x[half:]]

    def difference(x: Sequence[Vector]) -> list[Vector]:
        return [program.sub(x[i], x[half + i]) if half + i < len(x) else x[i] for i in range(half)]

    a_parts = parts(a)
    outer: dict[int, Vector | None] = {}
    for index, (x, y) in enumerate(zip(a_parts, a_parts if a is b else parts(b), strict=True)):
        source = _whole(program, x, y)
        for position in range(2 * len(x) - 1):
            place = position + index * half
            outer[place] = source(position, outer.get(place))
    left = difference(a)
    middle = _whole(program, left, left if a is b else difference(b))

    def column(position: int, total: Vector | None) -> Vector | None:
        for place in (position, position - half):
            total = program.add(total, outer[place]) if place in outer else total
        inner = middle(position - half, None)
        return program.sub(total, inner) if inner else total

    return column
