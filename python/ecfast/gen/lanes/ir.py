# SPDX-License-Identifier: MPL-2.0
"""The intermediate form of a lane kernel: straight-line operations on vectors of 64-bit lanes.

    memory      limb `index` of operand `param`                 (immediates: param, index)
    lane        one lane of that limb, in every lane            (immediates: param, index, lane)
    constant    the same value in every lane                    (immediate: the value)
    mask        the routine's mask; with an immediate, that of lane 0 in every lane
    store       limb `index` of operand `param` = x             (immediates: param, index)
    add, sub, and, shl, shr                                     modulo 2^64
    mul, mulu   the product of the low 32 bits of each, signed or unsigned
    low, high   z + that half of the product of the low 52 bits of x and y      (arguments: z, x, y)
    blend       y in the lanes that the immediate's bits name, and x in the others
    select      y where the mask is set, and x elsewhere        (arguments: x, y, mask)

Each value carries the range that the builder believes it to have. The prover does not read that.
"""

from dataclasses import dataclass, field

from ecfast.gen.lanes.limbs import Bounds, Limbs, Range, Unfit, exactly

SOURCES = ("memory", "lane", "constant", "mask")  # these can be read again at any time

_UNSIGNED = Range(0, 2**64 - 1)
_SIGNED = Range(-(2**63), 2**63 - 1)


@dataclass(eq=False)
class Vector:
    code: str
    args: tuple["Vector", ...]
    immediates: tuple[int, ...]
    range: Range


@dataclass
class Program:
    """The operations in order, and the methods that append to them. None stands for zero."""

    limbs: Limbs
    ops: list[Vector] = field(default_factory=list)
    stored: dict[int, dict[int, Range]] = field(default_factory=dict)
    _sources: dict[tuple[str, tuple[int, ...]], Vector] = field(default_factory=dict)

    def append(self, code: str, span: Range, *args: Vector, given: tuple[int, ...] = ()) -> Vector:
        self.ops.append(Vector(code, args, given, span))
        return self.ops[-1]

    def source(self, code: str, span: Range, *immediates: int) -> Vector:
        return self._sources.setdefault((code, immediates), Vector(code, (), immediates, span))

    def operand(self, param: int, bounds: Bounds) -> list[Vector]:
        return [self.source("memory", span, param, i) for i, span in enumerate(bounds)]

    def constant(self, value: int) -> Vector:
        return self.source("constant", exactly(value), value % 2**64)

    def store(self, param: int, index: int, x: Vector | None) -> None:
        x = x or self.constant(0)
        self.stored.setdefault(param, {})[index] = x.range
        self.append("store", x.range, x, given=(param, index))

    def bounds(self, param: int) -> Bounds:
        return tuple(span for _, span in sorted(self.stored[param].items()))

    def add(self, x: Vector | None, y: Vector | None) -> Vector:
        if x and y:
            return self.append("add", x.range.plus(y.range), x, y)
        return x or y or self.constant(0)

    def sub(self, x: Vector | None, y: Vector) -> Vector:
        x = x or self.constant(0)
        return self.append("sub", x.range.plus(y.range.times(exactly(-1))), x, y)

    def low_bits(self, x: Vector, count: int) -> Vector:
        mask = Range(0, (1 << count) - 1)
        return x if x.range.within(mask) else self.append("and", mask, x, self.constant(mask.high))

    def shl(self, x: Vector, count: int) -> Vector:
        span = x.range.times(exactly(1 << count))
        return self.append("shl", span, x, given=(count,)) if count else x

    def shr(self, x: Vector, count: int, *, signed: bool = False) -> Vector | None:
        """If `signed`, only the result's low 64 - count bits are right: enough for a factor."""
        if not x.range.within(_SIGNED if signed and x.range.low < 0 else _UNSIGNED):
            raise Unfit
        span = Range(x.range.low >> count, x.range.high >> count)
        return None if span == exactly(0) else self.append("shr", span, x, given=(count,))

    def mul(self, x: Vector, y: Vector) -> Vector:
        factors = self.limbs.multiplier.factors
        if not (x.range.within(factors) and y.range.within(factors)):
            raise Unfit
        return self.append("mul", x.range.times(y.range), x, y)

    def factor_range(self, x: Vector) -> Range:
        """Of the low bits that an unsigned product reads."""
        whole = Range(0, (1 << self.limbs.multiplier.factor_bits) - 1)
        return x.range if x.range.within(whole) else whole

    def mulu(self, x: Vector, y: Vector) -> Vector:
        return self.append("mulu", self.factor_range(x).times(self.factor_range(y)), x, y)

    def add_half(self, total: Vector | None, x: Vector, y: Vector, *, high: bool) -> Vector | None:
        most = self.factor_range(x).high * self.factor_range(y).high
        most = most >> self.limbs.width if high else min(most, self.limbs.mask)
        if most == 0:
            return total
        total = total or self.constant(0)
        return self.append("high" if high else "low", total.range.plus(Range(0, most)), total, x, y)

    def zero_residue(self, least: list[int]) -> list[int]:
        """Limbs that are at least these, and whose value is a multiple of p."""
        limbs = self.limbs
        value = sum(limb << limbs.width * i for i, limb in enumerate(least))
        return [x + y for x, y in zip(least, limbs.split(-value % limbs.p), strict=True)]

    def live_ops(self) -> list[Vector]:
        needed: set[Vector] = set()
        live = []
        for op in reversed(self.ops):
            if op.code == "store" or op in needed:
                live.append(op)
                needed.update(op.args)
        return live[::-1]
