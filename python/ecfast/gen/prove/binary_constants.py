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
    require(m % 2 == 1 and number("field.bits") == m, "the degree is even, or is wrong")
    require(number("field.value") == 2**m and width == m // 64 * 64 + 64, "the field is wrong")
    require(number("field.one") == number("field.radix_squared") == 1, "the radix is not 1")
    require(
        all(x >> m == 0 for name in tables for x in tables[name]), "a table entry is not reduced"
    )

    # h^2 + h has trace 0, and 1 has trace 1. So if h^2 + h + x is 0 or 1, it is the trace of x.
    rows, mask = tables.get(description.text("half_traces"), []), number("trace")
    traces = [group.times(row, row ^ 1) ^ 1 << i for i, row in enumerate(rows)]
    require(len(rows) == m and {*traces} <= {0, 1}, "the table of half-traces is wrong")
    low_mask = sum(bit << i for i, bit in enumerate(traces))

    def trace(x: int) -> int:
        return (group.reduce(x) & low_mask).bit_count() % 2

    require(mask == sum(trace(1 << i) << i for i in range(width)), "trace is wrong")
    require(params.cofactor == 4 - 2 * trace(params.a), "the subgroup check needs another cofactor")

    match description.text("multiply"):
        case "ecfast_multiply_frobenius":
            with within("frobenius"):
                check_frobenius(params, description)
        case "ecfast_multiply_ladder":
            root = number("root_of_b")
            require(root >> m == 0 and group.times(root, root) == params.b, "root_of_b is wrong")
        case other:
            require(other == "ecfast_multiply_windows", "multiply is wrong")
