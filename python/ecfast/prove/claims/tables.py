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
    table = list(map(constants.field.value_of, table))
    require(max(table, default=0) < constants.field.canonical_bound, "a table entry is not reduced")
    return [constants.group.times(x, constants.unit) for x in table]


def _check_multiples(constants: Constants, wanted: Multiples, found: list[int]) -> int:
    size = entry_elements(constants.family)
    count = sum(1 << len(block) - 1 for block in wanted.blocks)
    require(len(found) == size * count, f"{wanted.symbol} has the wrong length")
    entries = [tuple(found[i : i + size]) for i in range(0, len(found), size)]
    points = _multiples(constants.params, wanted.blocks)
    if constants.field.binary:
        matches = [(x, constants.group.times(x, x ^ slope)) for x, slope in entries] == points
    else:
        matches = entries == model_of(constants).image(list(filter(None, points)))
    require(matches, f"{wanted.symbol} is wrong")
    return count


@cache
def _multiples(params: CurveParams, blocks: tuple[range, ...]) -> list[Point]:
    group = group_of(params)
    powers: list[Point] = [group.generator]
    while len(powers) <= blocks[-1][-1]:
        powers.append(group.add(powers[-1], powers[-1]))
    points: list[Point] = []
    for *lower, top in blocks:
        first = min([top, *lower])
        least = 2**top - sum(2**i for i in lower)
        entries = [group.multiply(least >> first, powers[first])]
        for j in range(1, 1 << len(lower)):
            bit = j.bit_length() - 1
            entries.append(group.add(entries[j ^ 1 << bit], powers[lower[bit] + 1]))
        points += entries
    return points
