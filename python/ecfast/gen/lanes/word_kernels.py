# SPDX-License-Identifier: MPL-2.0
"""The kernels between limbs and the whole words in which the rest of the core holds an element."""

from collections.abc import Sequence

from ecfast.gen.lanes.ir import OUT, WORD_BITS, Program, Vector
from ecfast.gen.lanes.limbs import Limbs
from ecfast.gen.lanes.ranges import Range, exactly, unsigned


def unpack_kernel(limbs: Limbs, shift: int) -> Program:
    """The limbs of 2^shift times an integer below p."""
    program, lower_words = Program(), limbs.words.words - 1
    top = Range(0, limbs.p - 1 >> WORD_BITS * lower_words)
    words = program.operand(1, (*[unsigned(WORD_BITS)] * lower_words, top))
    _regroup(program, words, shift, WORD_BITS, limbs.width, limbs.count)
    return program


def pack_kernel(limbs: Limbs) -> Program:
    """The words of packable limbs, less p if they are that large.

    Adding 2^bits - p carries out just then. So a first pass finds that carry, and a second adds
    2^bits - p that many times and drops the carry.
    """
    program, width = Program(), limbs.width
    a = program.operand(1, limbs.packable)
    if limbs.top_bits <= 0:  # p ends below the top limb
        a[-2:] = [program.add(a[-2], program.shl(a[-1], width))]
    widths = [*[width] * (len(a) - 1), limbs.words.bits - width * (len(a) - 1)]
    pieces = list(zip(a, limbs.split(limbs.excess), widths, strict=False))

    is_large = None
    for limb, digit, bits in pieces:
        total = program.add(limb, program.constant(digit)) if digit else limb
        is_large = program.shr(program.add(total, is_large), bits)
    assert is_large

    carry, reduced = None, []
    for limb, digit, bits in pieces:
        total = limb
        if digit:
            total = limbs.products.add_low_product(program, limb, is_large, program.constant(digit))
        total = program.add(total, carry)
        carry = program.shr(total, bits)
        reduced.append(program.low_bits(total, bits))
    _regroup(program, reduced, 0, width, WORD_BITS, limbs.words.words)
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
            room = bits - offset if index < count - 1 else WORD_BITS
            part = program.shl(program.low_bits(rest, room), offset)
            results[index] = program.add(results[index], part)
            position, rest = position + room, program.or_zero(program.shr(rest, room))
    for index, result in enumerate(results):
        program.store(OUT, index, result)
