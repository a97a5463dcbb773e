# SPDX-License-Identifier: MPL-2.0
"""Checks the constants that only a binary curve has."""

from ..._catalogue import CurveParams
from .description import Description
from .failure import require, within
from .group import BinaryGroup
from .lattices import check_frobenius


def check_binary_constants(
    params: CurveParams, description: Description, tables: dict[str, list[int]]
) -> None:
    group, number = BinaryGroup(params), description.number
    m, width = group.degree, number("field.words") * description.word_bits
    require(description.text("family") == "&ecfast_binary_family", "family is wrong")
    require("endomorphism.half_bits" not in description.members, "GLV is for prime curves")
    require(number("field.bits") == m, "the degree is wrong")
    require(number("field.value") == 2**m and width == m // 64 * 64 + 64, "the field is wrong")
    radix = number("field.one")
    require(0 < radix < 2**m, "one is out of range")
    require(number("field.radix_squared") == group.times(radix, radix), "radix_squared is wrong")
    require(
        all(x >> m == 0 for name in tables for x in tables[name]), "a table entry is not reduced"
    )

    # h^2 + h has trace 0. Suppose that for each x of a basis, h^2 + h + x is 0 or one fixed t. Some
    # x has trace 1, so t has; and the x that leave t are those of trace 1.
    rows, mask = tables.get(description.text("half_traces"), []), number("trace")
    unit = group.inverse(radix)
    roots = [group.times(row, unit) for row in rows]
    left = [group.times(h, h ^ 1) ^ group.times(unit, 1 << i) for i, h in enumerate(roots)]
    require(len(rows) == m and len({*left} - {0}) == 1, "the table of half-traces is wrong")
    traces = [int(each != 0) for each in left]
    low_mask = sum(bit << i for i, bit in enumerate(traces))

    def trace(x: int) -> int:
        """Of what these bits stand for."""
        return (group.reduce(x) & low_mask).bit_count() % 2

    require(mask == sum(trace(1 << i) << i for i in range(width)), "trace is wrong")
    if description.text("has_order_n") == "ecfast_subgroup_by_traces":
        suits = params.cofactor == 4 - 2 * trace(number("a"))
        require(suits, "has_order_n needs another cofactor")

    match description.text("multiply"):
        case "ecfast_multiply_frobenius":
            with within("frobenius"):
                check_frobenius(params, description)
        case "ecfast_multiply_ladder":
            root, square = number("root_of_b"), group.times(number("b"), radix)
            require(root >> m == 0 and group.times(root, root) == square, "root_of_b is wrong")
        case other:
            require(other == "ecfast_multiply_windows", "multiply is wrong")
