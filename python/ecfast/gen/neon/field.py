# SPDX-License-Identifier: MPL-2.0
"""How the integers modulo an odd prime are held in signed limbs of 32 bits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ecfast.gen.kernels.multiword import split_words
from ecfast.gen.lanes.ranges import Bounds, Range
from ecfast.gen.text import sparse

LIMB_BITS = 32
_WIDTHS = range(29, 23, -1)  # one instruction makes a mask of 24 bits or more
_EXCESS_BITS = 4  # a limb may leave its width by a share of 2^-4, for its neighbour's carry
_TRIMMED_DIGIT_BITS = 8  # so a digit of 2^bits - p must be this much shorter than its limb
_LEAST_TOP_BITS = 8  # of p, so that the top limb alone tells a value's multiple of p
_MOST_UNALIGNED_WORDS = 5
_TOP_REACH = {True: 2, False: 16}  # in multiples of 2^bits, by whether the field trims


@dataclass(frozen=True)
class LimbField:
    """A residue x is `count` limbs, two to a word, whose value is congruent to x * radix.

    The limbs share `span` bits as evenly as they can. If those are just the bits of p = 2^span - c,
    the field `wraps`: a product that would pass the top comes down times c. Any other takes
    Montgomery's form, with limbs of one width.
    """

    modulus: int
    count: int
    span: int
    word_bits = 64

    @classmethod
    def candidates(cls, p: int) -> Iterator["LimbField"]:
        """Fewest limbs first. The ranges of a formula may still rule one out."""
        bits = p.bit_length()
        for count in range(max(-(-bits // max(_WIDTHS)), 3), bits // min(_WIDTHS) + 2):
            wrapped = cls(p, count, bits)
            if min(wrapped.widths) in _WIDTHS and wrapped.excess << wrapped.widths[0] < 2**31:
                yield wrapped
            others = (cls(p, count, count * width) for width in _WIDTHS)
            yield from (x for x in others if _LEAST_TOP_BITS <= x.top_bits < x.widths[-1])

    @property
    def bits(self) -> int:
        return self.modulus.bit_length()

    @property
    def words(self) -> int:
        """A long element fills whole vectors, or an instruction could not reach each of them."""
        least = -(-self.count // 2)
        return least if least <= _MOST_UNALIGNED_WORDS else least + least % 2

    @property
    def width(self) -> int:
        return self.words * self.word_bits

    @property
    def wraps(self) -> bool:
        return self.span == self.bits

    @property
    def radix(self) -> int:
        return 1 if self.wraps else 1 << self.span

    @property
    def excess(self) -> int:
        """What 2^bits is worth."""
        return (1 << self.bits) - self.modulus

    def shift(self, position: int) -> int:
        """The limb or the column at this position is worth 2 to this power."""
        return -(-position * self.span // self.count)

    @cached_property
    def widths(self) -> tuple[int, ...]:
        return tuple(y - x for x, y in pairwise(map(self.shift, range(self.count + 1))))

    @property
    def top_bits(self) -> int:
        """How many of p's bits are in the top limb."""
        return self.bits - self.shift(self.count - 1)

    @cached_property
    def trims(self) -> bool:
        """Whether a carry can bring the bits above p's down, as a short multiple of `excess`."""
        pairs = zip(self.digits(self.excess), self.widths, strict=True)
        return all(abs(digit) <= 1 << width - _TRIMMED_DIGIT_BITS for digit, width in pairs)

    @cached_property
    def bounds(self) -> Bounds:
        """Of every element that a routine takes or leaves."""
        margins = ((1 << width, 1 << width - _EXCESS_BITS) for width in self.widths)
        *lower, top = (Range(-margin, full + margin) for full, margin in margins)
        reach = _TOP_REACH[self.trims] << self.top_bits
        return *lower, top if self.wraps else Range(-reach, reach)

    def limbs(self, value: int) -> list[int]:
        """The top one takes the sign, and whatever is left."""
        lower = (value >> self.shift(i) & (1 << w) - 1 for i, w in enumerate(self.widths[:-1]))
        return [*lower, value >> self.shift(self.count - 1)]

    def digits(self, value: int) -> list[int]:
        """Limbs of either sign, of which a sparse number has few that are not 0."""
        halves = [1 << width - 1 for width in self.widths[:-1]]
        bias = sum(half << self.shift(i) for i, half in enumerate(halves))
        return [x - half for x, half in zip(self.limbs(value + bias), [*halves, 0], strict=True)]

    def describe(self) -> list[str]:
        return [
            f"    m = {sparse(self.modulus)}",
            f"A residue x is {self.count} signed limbs of 32 bits, the lowest first, whose value",
            f"is congruent to {f'x * 2^{self.span}' if self.radix > 1 else 'x'}.",
            "Comments that begin with @ are claims, which the prover checks. The first gives each",
            "limb's width and range. The others name the limbs that an instruction makes.",
        ]

    def split(self, value: int) -> list[int]:
        packed = sum(limb << LIMB_BITS * i for i, limb in enumerate(self.limbs(value)))
        return split_words(packed, self.word_bits, self.words)

    def encode(self, residue: int) -> list[int]:
        return self.split(residue * self.radix % self.modulus)
