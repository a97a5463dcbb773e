# SPDX-License-Identifier: MPL-2.0
"""Checks a curve's emitted constants and tables against their definitions."""

from ..._catalogue import CurveParams
from .description import Description
from .endomorphism import check_endomorphism
from .failure import require, within
from .group import Group, Point
from .model import Representation, code_lines, parts, until

_STACK_WINDOW = 5  # ECFAST_MAX_WINDOW
_DIGIT_WINDOW = 14  # what the int16_t digits of the variable-time code can hold


def check_constants(params: CurveParams, description: Description, tables: str) -> int:
    """Returns the number of table points that were checked."""
    group, number, n = Group(params), description.number, params.order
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
    part_bits = bits
    if "endomorphism.half_bits" in description.members:
        with within("endomorphism"):
            part_bits = check_endomorphism(params, description)
    require(number("digits") * window >= part_bits, "digits does not cover a scalar")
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
