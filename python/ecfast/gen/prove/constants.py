# SPDX-License-Identifier: MPL-2.0
"""Checks a curve's emitted constants and tables against their definitions.

The arithmetic here is the prover's own, so that a fault in the generator's is not repeated.
"""

from dataclasses import dataclass

from ..._catalogue import CurveParams
from .failure import NotProved, require, within
from .model import Representation, code_lines, parts, until

Point = tuple[int, int] | None
Members = dict[str, str]

_STACK_WINDOW = 5  # ECFAST_MAX_WINDOW
_DIGIT_WINDOW = 14  # what the int16_t digits of the variable-time code can hold


@dataclass(frozen=True)
class Description:
    """An ecfast_curve for one word size, and the back ends that are built with it."""

    word_bits: int
    members: Members
    backends: list[Members]

    def text(self, name: str) -> str:
        require(name in self.members, f"{name} is missing")
        return self.members[name]

    def number(self, name: str) -> int:
        words = [int(word, 0) for word in self.text(name).strip("{ }").split(", ")]
        require(all(0 <= word < 1 << self.word_bits for word in words), f"{name} has a bad word")
        return sum(word << self.word_bits * i for i, word in enumerate(words))

    def representation(self, name: str) -> Representation:
        value, one, words = (
            self.number(f"{name}.{member}") for member in ("value", "one", "words")
        )
        return Representation(value, one, self.word_bits, words)


def read_descriptions(text: str) -> list[Description]:
    lines = code_lines(text)
    until(lines, "static const ecfast_backend backends[] = {")
    backends: dict[int, list[Members]] = {64: [], 32: []}
    entries = iter(until(lines, "};"))
    for line in entries:
        (size,) = parts(r"#if (?:ECFAST_X86_64|ECFAST_WORD_BITS == (32|64))", line)
        backends[int(size or 64)].append(_members(until(entries, "#endif")))
    descriptions = []
    for line in lines:
        word_bits = int(parts(r"#if ECFAST_WORD_BITS == (32|64)", line)[0])
        members = _members(until(lines, "#endif"))
        descriptions.append(Description(word_bits, members, backends.pop(word_bits, [])))
    require(not backends and all(each.backends for each in descriptions), "a word size is missing")
    return descriptions


def _members(lines: list[str]) -> Members:
    pairs = [parts(r"\.([\w.]+) = (.+),", line) for line in lines[1:-1]]
    members = {pair[0]: pair[1] for pair in pairs}
    require(len(members) == len(pairs), "a member is set twice")
    return members


class _Group:
    def __init__(self, params: CurveParams) -> None:
        if params.p is None:
            raise NotProved("the curve is not over a prime field")
        self.p, self.a = params.p, params.a

    def add(self, first: Point, second: Point) -> Point:
        if first is None or second is None:
            return first or second
        (x, y), (x2, y2), p = first, second, self.p
        if x == x2 and (y + y2) % p == 0:
            return None
        # One slope for chords and tangents alike, unless the two y are opposite.
        if (y + y2) % p:
            slope = (x * x + x * x2 + x2 * x2 + self.a) * pow(y + y2, -1, p) % p
        else:
            slope = (y - y2) * pow(x - x2, -1, p) % p
        x3 = (slope * slope - x - x2) % p
        return x3, (slope * (x2 - x3) - y2) % p

    def multiply(self, scalar: int, point: Point) -> Point:
        total = None
        for bit in f"{scalar:b}":
            total = self.add(self.add(total, total), point if bit == "1" else None)
        return total

    def odd_multiples(self, point: Point, window: int) -> list[Point]:
        twice, multiples = self.add(point, point), [point]
        for _ in range(2 ** (window - 1) - 1):
            multiples.append(self.add(twice, multiples[-1]))
        return multiples


def check_constants(params: CurveParams, description: Description, tables: str) -> int:
    """Returns the number of table points that were checked."""
    group, number, n = _Group(params), description.number, params.order
    p, generator = group.p, (params.gx, params.gy)
    require(
        (params.gx**3 + params.a * params.gx + params.b - params.gy**2) % p == 0,
        "G is off the curve",
    )
    require(group.multiply(n, generator) is None, "G does not have the stated order")
    require((p + 1 - n) ** 2 <= 4 * p < n * n // 4, "the group may have more than n points")

    for name, modulus in (("field", p), ("order", n)):
        with within(name):
            _check_modulus(description, name, modulus)
    field = description.representation("field")
    require(number("order.words") >= field.words, "the order has fewer words than the field")
    for name, value in (("a", params.a), ("b", params.b)):
        require(number(name) == value * field.radix % p, f"{name} is wrong")
    s, root = number("two_adicity"), number("root_of_unity")
    require(s > 0 and (p - 1) % 2 ** (s + 1) == 2**s, "two_adicity is wrong")
    require(
        root < p and pow(root * pow(field.radix, -1, p), 2 ** (s - 1), p) == p - 1,
        "root_of_unity does not have order 2^s",
    )

    # What the argument in ecfast_multiply.c needs of the windows.
    bits = n.bit_length()
    window, base_window, verify_window = map(number, ("window", "base.window", "verify_window"))
    stride = base_window * number("base.passes")
    for each, limit in (
        (window, _STACK_WINDOW),
        (base_window, _DIGIT_WINDOW),
        (verify_window, _DIGIT_WINDOW),
    ):
        require(1 <= each <= limit and 2**each < n and each < bits, "a window is out of range")
    require(number("digits") * window >= bits, "digits does not cover a scalar")
    require(number("base.count") * stride >= bits, "the base tables do not cover a scalar")

    base_points: list[Point] = []
    base: Point = generator
    for _ in range(number("base.count")):
        base_points += group.odd_multiples(base, base_window)
        base = group.multiply(2**stride, base)
    expected = {
        description.text("base.points"): base_points,
        description.text("verify_table"): group.odd_multiples(generator, verify_window),
    }
    found = _read_tables(tables, field)
    for name, points in expected.items():
        coordinates = [value * field.radix % p for point in points for value in point or (p, p)]
        require(found.get(name) == coordinates, f"{name} is wrong")
    return sum(map(len, expected.values()))


def _check_modulus(description: Description, name: str, modulus: int) -> None:
    def number(member: str) -> int:
        return description.number(f"{name}.{member}")

    bits, radix = modulus.bit_length(), number("one")
    require(number("value") == modulus and number("bits") == bits, "the modulus is wrong")
    require(bits <= number("words") * description.word_bits, "the modulus does not fit its words")
    require(number("low_inverse") * modulus % 2**description.word_bits == 1, "low_inverse is wrong")
    require(0 < radix < modulus, "one is out of range")
    require(number("radix_squared") == radix * radix % modulus, "radix_squared is wrong")
    require(4096 * number("divsteps") > 9437 * bits, "divsteps is below the published bound")


def _read_tables(text: str, field: Representation) -> dict[str, list[int]]:
    lines = code_lines(text)
    until(lines, f"#if ECFAST_WORD_BITS == {field.word_bits}")
    row = " ".join([f"0x([0-9a-f]{{{field.word_bits // 4}}}),"] * field.words)
    tables = {}
    blocks = iter(until(lines, "#endif"))
    for line in blocks:
        parts(r"/\* .+ \*/", line)
        (name,) = parts(r"[A-Z_ ]+ const ecfast_word (\w+)\[\] = \{", next(blocks, ""))
        tables[name] = [int("".join(parts(row, each)[::-1]), 16) for each in until(blocks, "};")]
    return tables
