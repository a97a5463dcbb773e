# SPDX-License-Identifier: MPL-2.0
"""The kernels that do not multiply: sums, choices, carries, and changes of form."""

from collections.abc import Sequence
from dataclasses import dataclass

from ecfast.gen.lanes.columns import OUT, Columns
from ecfast.gen.lanes.ir import Program, Vector
from ecfast.gen.lanes.limbs import Bounds, Limbs, Range, Unfit, exactly, hull, within

_WORD_BITS = 64
_CARRY_HEADROOM = 16  # the carry kernel takes so many times a full limb, of either sign


@dataclass(frozen=True)
class Read:
    """An operand of the kernel, or one lane of it."""

    operand: int
    lane: int | None = None


@dataclass(frozen=True)
class Sum:
    terms: tuple[tuple[int, "Expression"], ...]  # each with its factor


@dataclass(frozen=True)
class Choice:
    """By the routine's mask."""

    if_clear: "Expression"
    if_set: "Expression"


@dataclass(frozen=True)
class Row:
    """One expression for each of the first lanes. The other lanes may hold any of them."""

    lanes: tuple["Expression", ...]


Expression = Read | Sum | Choice | Row


def mix_kernel(
    limbs: Limbs, outputs: Sequence[Expression], operands: dict[int, Bounds], *, across: bool
) -> Program:
    """Works limb by limb. The outputs are the first operands.

    Where products across lanes are lazy, this carries its outputs, and otherwise nothing.
    """
    program = Program(limbs)
    carries = across and limbs.lazy_across
    rows = []
    for index in range(limbs.count):
        limb = _Limb(program, {key: each[index] for key, each in operands.items()}, index, across)
        rows.append([limb.value(each) for each in outputs])
        for param, value in enumerate(() if carries else rows[-1]):
            program.store(param, index, value)
    for param, values in enumerate(zip(*rows, strict=True) if carries else ()):
        _settle(program, values, param)
    return program


class _Limb:
    def __init__(self, program: Program, spans: dict[int, Range], index: int, across: bool) -> None:
        self.program, self.spans, self.index, self.across = program, spans, index, across
        self.known: dict[Expression, Vector] = {}

    def value(self, expression: Expression) -> Vector:
        if expression not in self.known:
            self.known[expression] = self._compute(expression)
        return self.known[expression]

    def _compute(self, expression: Expression) -> Vector:
        program = self.program
        match expression:
            case Read(operand, None):
                return program.source("memory", self.spans[operand], operand, self.index)
            case Read(operand, int(lane)):
                return program.source("lane", self.spans[operand], operand, self.index, lane)
            case Choice(if_clear, if_set):
                mask = program.source("mask", Range(-1, 0), *[0] * self.across)
                return self._either("select", self.value(if_clear), self.value(if_set), mask)
            case Row(lanes):
                return self._row(lanes)
        assert isinstance(expression, Sum)
        total = None
        for factor, term in sorted(expression.terms, key=lambda each: each[0] < 0):
            for bit in range(abs(factor).bit_length()):
                if abs(factor) >> bit & 1:
                    part = program.shl(self.value(term), bit)
                    total = program.add(total, part) if factor > 0 else program.sub(total, part)
        return program.add(total, None)

    def _row(self, lanes: Sequence[Expression]) -> Vector:
        """Lanes that are already in their places come from one plain load."""
        places: dict[Expression, int] = {}
        for lane, each in enumerate(lanes):
            source = Read(each.operand) if isinstance(each, Read) and each.lane == lane else each
            places[source] = places.get(source, 0) | 1 << lane
        first, *others = places
        row = self.value(first)
        for each in others:
            row = self._either("blend", row, self.value(each), given=(places[each],))
        return row

    def _either(self, code: str, *args: Vector, given: tuple[int, ...] = ()) -> Vector:
        (span,) = hull([(args[0].range,), (args[1].range,)])
        return self.program.append(code, span, *args, given=given)


def constant_kernel(limbs: Limbs, value: int) -> Program:
    program = Program(limbs)
    for index, limb in enumerate(limbs.split(value)):
        program.store(OUT, index, program.constant(limb))
    return program


def carry_kernel(limbs: Limbs, bounds: Bounds) -> Program:
    """Where p trims, the result is tight, and one kernel serves for all bounds."""
    program = Program(limbs)
    if limbs.trims:
        room = Range(-_CARRY_HEADROOM, _CARRY_HEADROOM)
        generous = (Range(0, limbs.mask).times(room),) * limbs.count
        if not within(bounds, generous):
            raise Unfit
        bounds = generous
    _settle(program, program.operand(1, bounds), OUT)
    return program


def _settle(program: Program, values: Sequence[Vector], out: int) -> None:
    limbs = program.limbs
    digits = limbs.digits(limbs.excess, balanced=not limbs.words.folded).values()
    slack = -min(0, *digits) * 4 * _CARRY_HEADROOM << max(limbs.width - limbs.top_bits, 0)
    slack = min(slack, 2 * limbs.mask) if limbs.multiplier.halves else slack

    def column(position: int, start: Vector | None) -> Vector:
        return program.add(start, values[position])

    Columns(program, tuple(x.range for x in values), column, out).settle(slack * limbs.trims)


def unpack_kernel(limbs: Limbs, shift: int) -> Program:
    """The limbs of 2^shift times an integer below p, which is in whole words."""
    program, layout = Program(limbs), limbs.words
    top = Range(0, limbs.p - 1 >> _WORD_BITS * (layout.words - 1))
    words = program.operand(1, (*[Range(0, 2**_WORD_BITS - 1)] * (layout.words - 1), top))
    _regroup(program, words, shift, _WORD_BITS, limbs.width, limbs.count)
    return program


def pack_kernel(limbs: Limbs) -> Program:
    """The whole words of carried limbs whose value is in [0, 2p), less p if it is that large.

    Adding 2^bits - p carries out just then, and that carry says whether to add it.
    """
    program, width = Program(limbs), limbs.width
    a = program.operand(1, limbs.carried(0, 2 * limbs.p - (1 << limbs.top_shift)))
    if limbs.top_bits <= 0:
        a[-2:] = [program.add(a[-2], program.shl(a[-1], width))]
    widths = [*[width] * (len(a) - 1), limbs.words.bits - width * (len(a) - 1)]
    excess = limbs.split(limbs.excess)
    large = None
    for limb, digit, bits in zip(a, excess, widths, strict=False):
        total = program.add(program.add(limb, program.constant(digit) if digit else None), large)
        large = program.shr(total, bits)
    assert large
    carry, reduced = None, []
    for limb, digit, bits in zip(a, excess, widths, strict=False):
        total = limb
        if digit and limbs.multiplier.halves:
            total = program.add_half(limb, large, program.constant(digit), high=False) or limb
        elif digit:
            total = program.add(limb, program.mulu(large, program.constant(digit)))
        total = program.add(total, carry)
        carry = program.shr(total, bits)
        reduced.append(program.low_bits(total, bits))
    _regroup(program, reduced, 0, width, _WORD_BITS, limbs.words.words)
    return program


def _regroup(
    program: Program, pieces: Sequence[Vector], shift: int, old_bits: int, bits: int, count: int
) -> None:
    """Cuts each piece where a result ends. The last result takes all that is left."""
    results: list[Vector | None] = [None] * count
    for i, piece in enumerate(pieces):
        position, rest = shift + old_bits * i, piece
        while rest.range != exactly(0):
            index = min(position // bits, count - 1)
            offset = position - index * bits
            room = bits - offset if index < count - 1 else _WORD_BITS
            part = program.shl(program.low_bits(rest, room), offset)
            results[index] = program.add(results[index], part)
            position, rest = position + room, program.shr(rest, room) or program.constant(0)
    for index, result in enumerate(results):
        program.store(OUT, index, result)
