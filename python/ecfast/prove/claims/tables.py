# SPDX-License-Identifier: MPL-2.0
"""Checks every entry of a curve's tables."""

from collections.abc import Sequence
from functools import cache

from ecfast._catalogue import CurveParams
from ecfast.prove.claims.binary_constants import check_linear_maps
from ecfast.prove.claims.extended_constants import model_of
from ecfast.prove.claims.group import Point, group_of
from ecfast.prove.claims.layout import Constants, entry_elements
from ecfast.prove.claims.multipliers import Multiples, tables_of
from ecfast.prove.failure import require


def check_tables(users: Sequence[Constants], tables: dict[str, list[int]]) -> int:
    """Each user is a back end that reads the file. Returns the number of points in it."""
    used: set[str] = set()
    points: dict[str, int] = {}
    for constants in users:
        maps, multiples = constants.linear_maps(), tables_of(constants)
        symbols = {*maps.values(), *(each.symbol for each in multiples)}
        require(symbols <= tables.keys(), "it has other tables than the curve uses")
        used |= symbols
        plain = {symbol: _plain(constants, tables[symbol]) for symbol in symbols}
        for each in multiples:
            points[each.symbol] = _check_multiples(constants, each, plain[each.symbol])
        if maps:
            check_linear_maps(constants, plain[maps["half_traces"]], plain[maps["multi_squares"]])
    require(used == tables.keys(), "it has other tables than the curve uses")
    return sum(points.values())


def _plain(constants: Constants, table: list[int]) -> list[int]:
    """What its elements stand for."""
    require(max(table, default=0) < constants.field.canonical_bound, "a table entry is not reduced")
    return [constants.group.times(x, constants.unit) for x in table]


def _check_multiples(constants: Constants, wanted: Multiples, found: list[int]) -> int:
    size, count = entry_elements(constants.family), wanted.count << wanted.window - 1
    require(len(found) == size * count, f"{wanted.symbol} has the wrong length")
    entries = [tuple(found[i : i + size]) for i in range(0, len(found), size)]
    points = _multiples(constants.params, wanted.first, wanted.window, wanted.stride, wanted.count)
    if constants.field.binary:
        matches = [(x, constants.group.times(x, x ^ slope)) for x, slope in entries] == points
    else:
        matches = entries == model_of(constants).image(list(filter(None, points)))
    require(matches, f"{wanted.symbol} is wrong")
    return count


@cache
def _multiples(
    params: CurveParams, first: int, window: int, stride: int, count: int
) -> list[Point]:
    group = group_of(params)
    points: list[Point] = []
    base = group.multiply(2**first, group.generator)
    for table in range(count):
        base = group.multiply(2**stride, base) if table else base
        points += group.odd_multiples(base, window)
    return points
