# SPDX-License-Identifier: MPL-2.0
"""The meaning of the instructions of the NEON back end's blocks. It is trusted.

A register is lanes of 32 bits. Each is a known number, or a half of a word of 64 bits, or None if
nothing is claimed of it. A domain gives the words their values: terms for a proof, or integers for
a run. No instruction here branches or changes x0, x1 or sp, and every address is one of those plus
a constant. So a block has one trace for all inputs.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from ecfast.prove.failure import NotProved, require

LANE_BYTES = 4
_ONES = 2**32 - 1
_GENERAL = frozenset(i for i in range(2, 29) if i != 18)
_VECTORS = frozenset((*range(8), *range(16, 32)))  # the caller keeps the others
_NUMBER = re.compile(r"((?<=\b[vxwdq])\d+|(?<=#)\w+|(?<=\[)\d+|(?<=, )\d+(?=\]))")
_ACCESS = re.compile(r"(ld|st)u?r ([wxdq])_, \[(x_|sp), _\]")
_LANES_OF = {"w": 1, "x": 2, "d": 2, "q": 4}
_AREAS = {0: "state", 1: "argument"}


class Half(NamedTuple):
    word: Any
    is_high: bool = False


Lane = int | Half | None
Lanes = tuple[Lane, ...]


class Domain(Protocol):
    """An area is "state", "argument" or "stack".

    The operations are those of x86_64_lane_kernel.py, and two more: "sar" shifts down with the
    sign, and "extend" takes the low half of a word as a signed number.
    """

    def constant(self, value: int) -> Any: ...

    def computed(self, code: str, *words: Any) -> Any: ...

    def read(self, area: str, offset: int) -> Lane: ...

    def write(self, area: str, offset: int, lane: Lane) -> None: ...


class Decoded(NamedTuple):
    form: str  # with _ in the place of each number
    numbers: tuple[int, ...]

    @property
    def target(self) -> tuple[str, int] | None:
        """The bank and the number of the register that it writes."""
        name, _, operands = self.form.partition(" ")
        bank = "x" if operands[0] in "wx" else "v"
        return None if name.startswith("st") else (bank, self.numbers[0])


def decoded(line: str) -> Decoded:
    pieces = _NUMBER.split(line)
    form = "_".join(pieces[::2])
    require(form in FORMS or _ACCESS.fullmatch(form), f"cannot read {line!r}")
    found = Decoded(form, tuple(int(each, 0) for each in pieces[1::2]))
    if target := found.target:
        allowed = _GENERAL if target[0] == "x" else _VECTORS
        require(target[1] in allowed, f"writes to {target[0]}{target[1]}")
    return found


@dataclass(frozen=True)
class Footprint:
    """What a block changes, besides the state."""

    changed: frozenset[str]
    stack_bytes: int

    @classmethod
    def of(cls, block: Sequence[Decoded]) -> "Footprint":
        targets = {each.target for each in block}
        accesses = ((_ACCESS.fullmatch(x.form), x.numbers[-1]) for x in block if "[sp" in x.form)
        ends = (offset + LANE_BYTES * _LANES_OF[match[2]] for match, offset in accesses if match)
        return cls(frozenset(f"{x[0]}{x[1]}" for x in targets if x), max(ends, default=0))


class LimbBlockMachine:
    """A block may read no register that it has not set."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        self.registers: dict[tuple[str, int], Lanes] = {}

    def run(self, instruction: Decoded) -> None:
        form, numbers = instruction
        lanes = FORMS[form](self, *numbers) if form in FORMS else self._access(form, *numbers)
        if target := instruction.target:  # a short result clears the rest of its register
            self.registers[target] = (*lanes, 0, 0, 0)[: 2 if target[0] == "x" else 4]

    def _access(self, form: str, register: int, *address: int) -> Lanes:
        (match, (*base, offset)), domain = (_ACCESS.fullmatch(form), address), self.domain
        assert match
        area = _AREAS.get(base[0]) if base else "stack"
        if not area or offset % LANE_BYTES:
            raise NotProved("an address is not that of a limb")
        offsets = range(offset, offset + LANE_BYTES * _LANES_OF[match[2]], LANE_BYTES)
        if match[1] == "ld":
            return tuple(domain.read(area, at) for at in offsets)
        lanes = self.x(register) if match[2] in "wx" else self.v(register)
        for at, lane in zip(offsets, lanes, strict=False):
            domain.write(area, at, lane)
        return ()

    def _get(self, bank: str, number: int) -> Lanes:
        if (bank, number) not in self.registers:
            raise NotProved(f"it reads {bank}{number}, which it has not set")
        return self.registers[bank, number]

    def x(self, number: int) -> Lanes:
        return self._get("x", number)

    def v(self, number: int) -> Lanes:
        return self._get("v", number)

    def narrow(self, lane: Lane) -> Any:
        """A word whose low half is this lane, or None."""
        if isinstance(lane, int):
            return self.domain.constant(((lane ^ 2**31) - 2**31) % 2**64)
        return lane.word if lane and not lane.is_high else None

    def wide(self, lanes: Lanes, index: int = 0) -> Any:
        """The word that these two lanes make, or None."""
        low, high = lanes[2 * index : 2 * index + 2]
        if isinstance(low, int) and isinstance(high, int):
            return self.domain.constant(low | high << 32)
        if not isinstance(low, Half) or low.is_high:
            return None
        if high == 0:
            return self.by_number("and", low.word, _ONES)
        return low.word if high == Half(low.word, is_high=True) else None

    def computed(self, code: str, *words: Any) -> Any:
        return None if None in words else self.domain.computed(code, *words)

    def by_number(self, code: str, word: Any, number: int) -> Any:
        return self.computed(code, word, self.domain.constant(number))

    def in_lane(self, code: str, x: Lane, y: Lane) -> Lane:
        """For an operation whose low 32 bits depend on only those of its operands."""
        if code == "and" and (x in (0, _ONES) or y in (0, _ONES)):
            return 0 if 0 in (x, y) else (y if x == _ONES else x)
        if code == "sub" and isinstance(x, int) and isinstance(y, int):
            return x - y & _ONES
        return _low(self.computed(code, self.narrow(x), self.narrow(y)))

    def shifted(self, lane: Lane, count: int) -> Lane:
        """Up, or down with its sign if the count is negative."""
        require(abs(count) < 32, "a shift is too long")
        if count >= 0:
            return _low(self.by_number("shl", self.narrow(lane), count))
        return _low(self.by_number("sar", self.computed("extend", self.narrow(lane)), -count))

    def product(self, x: Lane, y: Lane) -> Any:
        return self.computed("mul", self.narrow(x), self.narrow(y))


def _low(word: Any) -> Lane:
    return None if word is None else Half(word)


def _halves(*words: Any) -> Lanes:
    return tuple(
        None if x is None else Half(x, is_high) for x in words for is_high in (False, True)
    )


_Machine = LimbBlockMachine


def _each_lane(code: str, count: int, m: _Machine, _: int, x: int, y: int) -> Lanes:
    return tuple(m.in_lane(code, a, b) for a, b in zip(m.v(x)[:count], m.v(y), strict=False))


def _add_times(m: _Machine, total: int, x: int, y: int) -> Lanes:
    products = _each_lane("times", 4, m, total, x, y)
    return tuple(m.in_lane("add", a, b) for a, b in zip(m.v(total), products, strict=True))


def _shift_each(m: _Machine, _: int, x: int, counts: int) -> Lanes:
    """Only the lowest byte of a count matters, as a signed number."""
    pairs = zip(m.v(x), m.v(counts), strict=True)
    return tuple(
        m.shifted(a, (n % 256 ^ 128) - 128) if isinstance(n, int) else None for a, n in pairs
    )


def _insert_if(m: _Machine, kept: int, x: int, masks: int) -> Lanes:
    require(set(m.v(masks)) <= {0, _ONES}, "a choice has no whole mask")
    return tuple(a if mask else b for mask, a, b in zip(m.v(masks), m.v(x), m.v(kept), strict=True))


def _extract(m: _Machine, _: int, x: int, y: int, start: int) -> Lanes:
    require(start % LANE_BYTES == 0 and start < 16, "it splits a lane")
    return (m.v(x) + m.v(y))[start // LANE_BYTES :][:4]


def _zip(half: int, m: _Machine, _: int, x: int, y: int) -> Lanes:
    return tuple(m.v(each)[2 * half + i] for i in (0, 1) for each in (x, y))


def _long_products(
    adds: bool, half: int, m: _Machine, total: int, x: int, y: int, lane: int | None = None
) -> Lanes:
    first, second = m.v(x), m.v(y)
    indices = (2 * half, 2 * half + 1)
    words = [m.product(first[i], second[i if lane is None else lane]) for i in indices]
    if adds:
        words = [m.computed("add", m.wide(m.v(total), i), word) for i, word in enumerate(words)]
    return _halves(*words)


def _shift_sums(code: str, adds: bool, m: _Machine, total: int, x: int, count: int) -> Lanes:
    require(count < 64, "a shift is too long")
    words = [m.by_number(code, m.wide(m.v(x), i), count) for i in (0, 1)]
    if adds:
        words = [m.computed("add", m.wide(m.v(total), i), word) for i, word in enumerate(words)]
    return _halves(*words)


def _add_shifted(m: _Machine, _: int, x: int, y: int, count: int = 0) -> Lanes:
    return _halves(m.computed("add", m.wide(m.x(x)), m.by_number("shl", m.wide(m.x(y)), count)))


def _join(m: _Machine, _: int, low: int, high: int, count: int) -> Lanes:
    require(count == 32, "it splits a lane")
    return m.x(low)[0], m.x(high)[0] if m.x(low)[1] == 0 else None


def _high_limb(m: _Machine, _: int, x: int, count: int) -> Lanes:
    require(count == 32, "it splits a lane")
    return m.x(x)[1:]


def _keep_other_bits(m: _Machine, target: int, part: int, shift: int) -> Lanes:
    if not isinstance(before := m.x(target)[0], int):
        raise NotProved("cannot read this movk")
    return (before & ~(0xFFFF << shift) | part << shift,)


def _replace_half(m: _Machine, target: int, half: int, x: int) -> Lanes:
    return (*m.v(target)[: 2 * half], *m.x(x), *m.v(target)[2 * half + 2 :])


_FOUR, _BYTES = "v_.4s, v_.4s, v_.4s", "v_.16b, v_.16b, v_.16b"

# Each gives the lanes of its result from its numbers. The assembler refuses those out of range.
FORMS: dict[str, Callable[..., Lanes]] = {
    f"add {_FOUR}": partial(_each_lane, "add", 4),
    f"sub {_FOUR}": partial(_each_lane, "sub", 4),
    f"mul {_FOUR}": partial(_each_lane, "times", 4),
    "mul v_.2s, v_.2s, v_.2s": partial(_each_lane, "times", 2),
    f"and {_BYTES}": partial(_each_lane, "and", 4),
    f"mla {_FOUR}": _add_times,
    "neg v_.4s, v_.4s": lambda m, _, x: tuple(m.in_lane("sub", 0, a) for a in m.v(x)),
    "shl v_.4s, v_.4s, #_": lambda m, _, x, n: tuple(m.shifted(a, n) for a in m.v(x)),
    "sshr v_.4s, v_.4s, #_": lambda m, _, x, n: tuple(m.shifted(a, -n) for a in m.v(x)),
    f"sshl {_FOUR}": _shift_each,
    f"bit {_BYTES}": _insert_if,
    f"ext {_BYTES}, #_": _extract,
    f"zip1 {_FOUR}": partial(_zip, 0),
    f"zip2 {_FOUR}": partial(_zip, 1),
    f"uzp1 {_FOUR}": lambda m, _, x, y: (m.v(x) + m.v(y))[::2],
    f"uzp2 {_FOUR}": lambda m, _, x, y: (m.v(x) + m.v(y))[1::2],
    "xtn v_.2s, v_.2d": lambda m, _, x: m.v(x)[::2],
    "mov v_.16b, v_.16b": lambda m, _, x: m.v(x),
    "dup v_.4s, v_.s[_]": lambda m, _, x, lane: (m.v(x)[lane],) * 4,
    "movi v_.4s, #_": lambda m, _, byte: (byte,) * 4,
    "mvni v_.4s, #_, lsl #_": lambda m, _, byte, shift: (byte << shift ^ _ONES,) * 4,
    **{
        f"{name}{suffix} v_.2d, {factors}": partial(_long_products, name == "smlal", suffix == "2")
        for name in ("smull", "smlal")
        for suffix, factors in (("", "v_.2s, v_.2s"), ("", "v_.2s, v_.s[_]"), ("2", "v_.4s, v_.4s"))
    },
    "add v_.2d, v_.2d, v_.2d": lambda m, _, x, y: _halves(
        *(m.computed("add", m.wide(m.v(x), i), m.wide(m.v(y), i)) for i in (0, 1))
    ),
    "shl v_.2d, v_.2d, #_": partial(_shift_sums, "shl", False),
    "sshr v_.2d, v_.2d, #_": partial(_shift_sums, "sar", False),
    "ssra v_.2d, v_.2d, #_": partial(_shift_sums, "sar", True),
    "dup v_.4s, w_": lambda m, _, x: m.x(x)[:1] * 4,
    "dup v_.2d, x_": lambda m, _, x: m.x(x) * 2,
    "mov v_.d[_], x_": _replace_half,
    "mov x_, v_.d[_]": lambda m, _, x, half: m.v(x)[2 * half : 2 * half + 2],
    "smull x_, w_, w_": lambda m, _, x, y: _halves(m.product(m.x(x)[0], m.x(y)[0])),
    "smaddl x_, w_, w_, x_": lambda m, _, x, y, total: _halves(
        m.computed("add", m.wide(m.x(total)), m.product(m.x(x)[0], m.x(y)[0]))
    ),
    "add x_, x_, x_": _add_shifted,
    "add x_, x_, x_, lsl #_": _add_shifted,
    "asr x_, x_, #_": lambda m, _, x, n: _halves(m.by_number("sar", m.wide(m.x(x)), n)),
    "sxtw x_, w_": lambda m, _, x: _halves(m.computed("extend", m.narrow(m.x(x)[0]))),
    "orr x_, x_, x_, lsl #_": _join,
    "lsr x_, x_, #_": _high_limb,
    "mul w_, w_, w_": lambda m, _, x, y: (m.in_lane("times", m.x(x)[0], m.x(y)[0]),),
    "add w_, w_, w_, lsl #_": lambda m, _, x, y, n: (
        m.in_lane("add", m.x(x)[0], m.shifted(m.x(y)[0], n)),
    ),
    "lsl w_, w_, #_": lambda m, _, x, n: (m.shifted(m.x(x)[0], n),),
    "and w_, w_, #_": lambda m, _, x, mask: (m.in_lane("and", m.x(x)[0], mask),),
    "neg w_, w_": lambda m, _, x: (m.in_lane("sub", 0, m.x(x)[0]),),
    "mov w_, w_": lambda m, _, x: m.x(x)[:1],
    "mov w_, #_": lambda m, _, value: (value,),
    "movk w_, #_, lsl #_": _keep_other_bits,
}
