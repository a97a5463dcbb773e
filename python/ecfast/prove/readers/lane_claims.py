# SPDX-License-Identifier: MPL-2.0
"""Reads the claims of a file of lane arithmetic, such as /*@ element: limbs 5; width 52 */.

None is trusted. Each is either checked, or only tells the prover how to cut up its work.
"""

from dataclasses import dataclass

from ecfast.prove.failure import require
from ecfast.prove.readers.lines import CLAIM, NUMBER, Lines, parts

Range = tuple[int, int]  # with both ends

_RANGE = r"\[(-?0x[0-9a-f]{1,16}), (0x[0-9a-f]{1,16})\]"
_MOST_LIMBS = 64


@dataclass(frozen=True)
class LimbLayout:
    """An element x is limbs that are worth 2 to these powers, and is congruent to x * radix."""

    shifts: tuple[int, ...]
    radix: int

    @property
    def count(self) -> int:
        return len(self.shifts)

    def ranges(self, lower: str, top: str) -> tuple[Range, ...]:
        """Of each limb, from the texts for the top one and for all the others."""
        low, high, top_low, top_high = (int(x, 16) for y in (lower, top) for x in parts(_RANGE, y))
        require(low < high and top_low <= top_high, "a state's limbs have no room")
        return (*[(low, high)] * (self.count - 1), (top_low, top_high))


def take_claims(lines: Lines, subject: str, keys: str) -> list[tuple[str, ...]]:
    """The values in each of the next claims, which must all have this subject and these keys."""
    pattern = f"{subject}: " + "; ".join(f"{key} ([^;]+)" for key in keys.split())
    found = []
    while match := lines.accept(CLAIM):
        found.append(parts(pattern, match[1]))
    return found


def read_layout(lines: Lines) -> LimbLayout:
    pattern = rf"element: limbs {NUMBER}; width {NUMBER}; radix 2\^{NUMBER}"
    count, width, shift = map(int, parts(pattern, *lines.take(CLAIM)))
    require(0 < count <= _MOST_LIMBS and 0 < width < 64, "the limbs are out of range")
    require(shift <= count * width, "the radix is out of range")
    return LimbLayout(tuple(range(0, count * width, width)), 1 << shift)
