# SPDX-License-Identifier: MPL-2.0
"""Proves what a slice of a lane kernel computes, for all limbs within the ranges that it gets.

Each word is congruent, modulo 2^64, to a polynomial in unknown integers that have ranges. The
unknowns are the input limbs, and the two parts of each value that is cut at some bit. Sums may wrap
as they like, but a cut or a product needs a range that makes it exact. At the end the parts must
cancel modulo p, and leave a polynomial in the values of whole inputs.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import NamedTuple

import z3

from ecfast.prove.claims.lane_terms import Slice
from ecfast.prove.failure import NotProved, require
from ecfast.prove.readers.lane_claims import Range

Sum = dict[tuple[int, ...], int]  # each product of unknowns, with its coefficient

WORD_BITS = 64
_SOLVER_LIMIT = 50_000_000  # in Z3's own steps, so the verdict is the same on any machine


class Form(NamedTuple):
    """Limbs within these ranges, which are worth 2 to these powers."""

    shifts: tuple[int, ...]
    ranges: tuple[Range, ...]

    @classmethod
    def of_words(cls, ranges: tuple[Range, ...]) -> "Form":
        return cls(tuple(range(0, WORD_BITS * len(ranges), WORD_BITS)), ranges)


class _Value(NamedTuple):
    """A word whose low `bits` are those of the sum."""

    sum: Sum
    bits: int = WORD_BITS


@dataclass(frozen=True)
class _Cut:
    """whole = low + 2^bits * high"""

    whole: Sum
    bits: int
    low: int
    high: int


def _plus(x: Sum, y: Sum, factor: int = 1) -> Sum:
    total = dict(x)
    for key, c in y.items():
        if c := total.pop(key, 0) + factor * c:
            total[key] = c
    return total


def _times(x: Sum, y: Sum) -> Sum:
    product: Sum = defaultdict(int)
    for left, c in x.items():
        for right, d in y.items():
            require(len(left + right) <= 2, "a product has too high a degree")
            product[tuple(sorted(left + right))] += c * d
    return {key: c for key, c in product.items() if c}


def _number(value: int) -> Sum:
    return {(): value} if value else {}


class Run:
    """A slice on inputs of these forms."""

    def __init__(self, slice_: Slice, forms: Sequence[Form]) -> None:
        self.forms = forms
        self.unknowns: list[Range] = []
        self.cuts: dict[tuple[frozenset[tuple[tuple[int, ...], int]], int], _Cut] = {}
        self.inputs: list[list[Sum]] = [
            [_number(x[0]) if x[0] == x[1] else {(self._unknown(x),): 1} for x in form.ranges]
            for form in forms
        ]
        values: list[_Value] = []
        for code, args in slice_.steps:
            if code == "limb":
                require(args[1] < len(self.inputs[args[0]]), "it reads a limb that is not set")
                values.append(_Value(self.inputs[args[0]][args[1]]))
            elif code == "constant":
                values.append(_Value(_number((args[0] + 2**63) % 2**64 - 2**63)))
            else:
                values.append(self._apply(code, *(values[i] for i in args)))
        stored = [values[i] for i in slice_.limbs]
        require(all(x.bits == WORD_BITS for x in stored), "it stores bits that are not known")
        self.limbs = [x.sum for x in stored]
        self.ranges = tuple(map(self._range, self.limbs))

    def _unknown(self, span: Range) -> int:
        self.unknowns.append(span)
        return len(self.unknowns) - 1

    def _range(self, x: Sum) -> Range:
        low = high = 0
        for key, c in x.items():
            corners = [c]
            for unknown in key:
                corners = [each * end for each in corners for end in self.unknowns[unknown]]
            low, high = low + min(corners), high + max(corners)
        return low, high

    def _cut(self, x: Sum, bits: int) -> tuple[Sum, Sum]:
        """The remainder and the quotient."""
        low, high = self._range(x)
        if low >> bits == high >> bits == 0:
            return x, {}
        if x.keys() == {()}:
            return _number(low % (1 << bits)), _number(low >> bits)
        if (key := (frozenset(x.items()), bits)) not in self.cuts:
            parts = self._unknown((0, (1 << bits) - 1)), self._unknown((low >> bits, high >> bits))
            self.cuts[key] = _Cut(x, bits, *parts)
        return {(self.cuts[key].low,): 1}, {(self.cuts[key].high,): 1}

    def _low_bits(self, x: _Value, bits: int) -> Sum:
        require(x.bits >= bits, "it uses bits that are not known")
        return self._cut(x.sum, bits)[0]

    def _signed_factor(self, x: _Value) -> Sum:
        low, high = self._range(x.sum)
        require(x.bits >= 32 and low >= -(2**31) and high < 2**31, "a factor may be too large")
        return x.sum

    def _exactly(self, x: _Value) -> int:
        require(x.bits == WORD_BITS and x.sum.keys() <= {()}, "a mask is not known")
        return x.sum.get((), 0) % (1 << WORD_BITS)

    def _shifted_down(self, x: _Value, count: int) -> _Value:
        """Unless the sum is the word itself, only the result's low bits are its quotient's."""
        require(x.bits == WORD_BITS, "it shifts bits that are not known")
        first, last = (end >> WORD_BITS for end in self._range(x.sum))
        if first != last:
            return _Value(self._cut(x.sum, count)[1], WORD_BITS - count)
        return _Value(self._cut(_plus(x.sum, _number(first << WORD_BITS), -1), count)[1])

    def _apply(
        self, code: str, x: _Value, y: _Value | None = None, z: _Value | None = None
    ) -> _Value:
        if y is None:
            require(code == "extend", f"cannot follow {code}")
            return _Value(self._signed_factor(x))
        match code, z:
            case "sar", None:
                low, high = self._range(x.sum)
                fits = x.bits == WORD_BITS and low >= -(2**63) and high < 2**63
                require(fits, "a sum may be too large")
                return _Value(self._cut(x.sum, self._exactly(y))[1])
            case "add" | "sub", None:
                return _Value(_plus(x.sum, y.sum, 1 if code == "add" else -1), min(x.bits, y.bits))
            case "times", None:
                return _Value(_times(x.sum, y.sum), min(x.bits, y.bits))
            case "and", None:
                masks = [v for v in (y, x) if v.sum.keys() <= {()}]
                mask = min(masks, key=lambda v: (self._exactly(v) + 1).bit_count(), default=y)
                ones = self._exactly(mask)
                require(ones & ones + 1 == 0, "a mask is not of the low bits")
                return _Value(self._low_bits(x if mask is y else y, ones.bit_length()))
            case "shl", None:
                return _Value(_plus({}, x.sum, 1 << self._exactly(y)), x.bits)
            case "shr", None:
                return self._shifted_down(x, self._exactly(y))
            case "mul", None:
                return _Value(_times(self._signed_factor(x), self._signed_factor(y)))
            case "mulu", None:
                return _Value(_times(self._low_bits(x, 32), self._low_bits(y, 32)))
            case "low" | "high", _Value() as other:
                halves = self._cut(_times(self._low_bits(y, 52), self._low_bits(other, 52)), 52)
                return _Value(_plus(x.sum, halves[code == "high"]), x.bits)
            case "by_sign" | "by_bits", _Value() as other:
                require(self._exactly(x) in (0, 2**WORD_BITS - 1), "a choice has no whole mask")
                return y if self._exactly(x) else other
        raise NotProved(f"cannot follow {code}")

    def _is_exact(self, cut: _Cut) -> bool:
        """Whether its low part is 0, as an identity."""
        rest = cut.whole
        for earlier in reversed(self.cuts.values()):
            if c := rest.get((earlier.low,), 0) % (1 << cut.bits):
                rest = _plus(rest, self._zero(earlier), c)
        return not any(c % (1 << cut.bits) for c in rest.values())

    @staticmethod
    def _zero(cut: _Cut) -> Sum:
        return _plus(cut.whole, {(cut.low,): 1, (cut.high,): 1 << cut.bits}, -1)

    @staticmethod
    def _value(limbs: Sequence[Sum], shifts: Sequence[int]) -> Sum:
        total: Sum = {}
        for limb, shift in zip(limbs, shifts, strict=False):
            total = _plus(total, limb, 1 << shift)
        return total

    def residue(self, shifts: Sequence[int], p: int) -> Sum:
        """The result modulo p, as a sum of products of the inputs' values, by their numbers."""
        rest = defaultdict(int, self._value(self.limbs, shifts))
        for cut in reversed(self.cuts.values()):
            low, high = rest.pop((cut.low,), 0), rest.pop((cut.high,), 0)
            if (high - (low << cut.bits)) % p:
                require(self._is_exact(cut), "it loses a carry, or some low bits")
                low = high * pow(2, -cut.bits, p)
            for key, c in cut.whole.items():
                rest[key] = (rest[key] + low * c) % p

        # The first unknown limb of each input tells its coefficients. The others must then agree.
        values = [
            self._value(x, form.shifts) for x, form in zip(self.inputs, self.forms, strict=True)
        ]
        firsts = {min(x.keys() - {()})[0]: i for i, x in enumerate(values) if x.keys() - {()}}
        found: Sum = {}
        left = dict(rest)
        for degree in (2, 1, 0):
            for key in [x for x in left if len(x) == degree and firsts.keys() >= set(x)]:
                term = _number(1)
                for unknown in key:
                    term = _times(term, values[firsts[unknown]])
                c = found[tuple(firsts[x] for x in key)] = left[key] * pow(term[key], -1, p) % p
                left = _plus(left, term, -c)
        require(not any(c % p for c in left.values()), "its result is not one of whole elements")
        return found

    def require_reduced_words(self, p: int) -> None:
        """The result is whole words, and is the one input's value, less p if it is that large."""
        require(len(self.inputs) == 1, "it does not take one element")
        require(all(low >= 0 and high < 2**64 for low, high in self.ranges), "a word may overflow")
        result = self._value(self.limbs, Form.of_words(self.ranges).shifts)
        given = self._value(self.inputs[0], self.forms[0].shifts)
        self._require_never(lambda x, y: z3.Or(x >= p, z3.And(x != y, x != y - p)), result, given)

    def require_reduced_limbs(self, shifts: Sequence[int], p: int) -> None:
        """Each limb of the result keeps to its width, and its value is in [0, p)."""
        pairs = zip(self.ranges, pairwise(shifts), strict=False)
        fits = all(low >= 0 and high < 1 << end - start for (low, high), (start, end) in pairs)
        require(fits, "a limb may exceed its width")
        self._require_never(lambda x: z3.Or(x < 0, x >= p), self._value(self.limbs, shifts))

    def _require_never(self, fault: Callable[..., z3.BoolRef], *sums: Sum) -> None:
        context = z3.Context()  # so that no earlier question changes the search
        names = [z3.Int(f"x{i}", context) for i in range(len(self.unknowns))]

        def term(x: Sum) -> z3.ArithRef:
            products = (prod((names[i] for i in key), start=c) for key, c in x.items())
            return sum(products, z3.IntVal(0, context))

        solver = z3.SimpleSolver(ctx=context)
        solver.set("rlimit", _SOLVER_LIMIT)
        for name, (low, high) in zip(names, self.unknowns, strict=True):
            solver.add(low <= name, name <= high)
        solver.add(*(term(self._zero(cut)) == 0 for cut in self.cuts.values()))
        solver.add(fault(*map(term, sums)))
        require(solver.check() == z3.unsat, "its result may be wrong, or not fully reduced")
