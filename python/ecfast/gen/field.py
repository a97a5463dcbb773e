# SPDX-License-Identifier: MPL-2.0
"""How the integers modulo an odd prime are held in words."""

from dataclasses import dataclass

from .multiword import split_words

# A loose element keeps one extra bit, and sums of a few elements need a few more.
_SPARE_BITS_FOR_LOOSE = 6


@dataclass(frozen=True)
class Field:
    """A residue x is held as `words` words whose value is below `bound` and congruent to x*radix.

    A prime 2^k - c with a short c is `folded`: its radix is 1, and high bits come down multiplied
    by c. Any other takes Montgomery's form.
    """

    modulus: int
    word_bits: int
    words: int
    folded: bool

    @classmethod
    def for_coordinates(cls, p: int, word_bits: int) -> "Field":
        bits = p.bit_length()
        return cls(p, word_bits, -(-bits // word_bits), ((1 << bits) - p).bit_length() <= bits // 4)

    @classmethod
    def for_scalars(cls, order: int, coordinates: "Field") -> "Field":
        """Wide enough to take a coordinate, which ECDSA reduces modulo the order."""
        word_bits = coordinates.word_bits
        words = max(-(-order.bit_length() // word_bits), coordinates.words)
        return cls(order, word_bits, words, False)

    @property
    def bits(self) -> int:
        return self.modulus.bit_length()

    @property
    def width(self) -> int:
        return self.words * self.word_bits

    @property
    def radix(self) -> int:
        return 1 if self.folded else 1 << self.width

    @property
    def loose(self) -> bool:
        """Whether the words have room to leave elements short of full reduction."""
        return self.folded and self.width - self.bits >= _SPARE_BITS_FOR_LOOSE

    @property
    def bound(self) -> int:
        return 2 << self.bits if self.loose else self.modulus

    def split(self, value: int) -> list[int]:
        return split_words(value, self.word_bits, self.words)

    def encode(self, residue: int) -> list[int]:
        return self.split(residue * self.radix % self.modulus)
