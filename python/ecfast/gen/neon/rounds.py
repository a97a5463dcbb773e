# SPDX-License-Identifier: MPL-2.0
"""Shares a formula's products between the vector unit, which takes two, and the scalar unit."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ecfast.gen.neon.columns import term_count
from ecfast.gen.neon.field import LimbField
from ecfast.gen.neon.steps import Plan, Step

# Time is in tenths of a product of two different elements.
_TENTHS = 10
_HANDOVER_CYCLES = 30  # from a product's last row to the first of one that waits for it
_SCALAR_SLOWNESS = 1  # its carries and moves share a pipeline with its products
_KEPT = 24  # so many of the best beginnings are followed further


class Round(NamedTuple):
    """One product for the scalar unit, or two for the vector unit. It starts near that cycle."""

    start: int
    products: tuple[Step, ...]


class _Job(NamedTuple):
    time: int
    waits_for: frozenset[int]
    may_pair: bool


class _Timetable(NamedTuple):
    rounds: tuple[tuple[int, tuple[int, ...]], ...]  # the start of each, and its jobs
    ends: tuple[int | None, ...]  # of each job
    free_at: tuple[int, int]  # the scalar unit, and the vector unit


def rounds_of(field: LimbField, plan: Plan) -> list[Round]:
    """In the order of their starts."""
    products = [step for step in plan.steps if step.kind == "product"]
    sources: dict[Step, frozenset[int]] = {}
    whole = term_count(field, square=False)
    jobs = []
    for step in plan.steps:
        sources[step] = frozenset[int]().union(*(sources[x] for x in step.inputs))
        if step.kind == "product":
            other, terms = step.inputs[1], term_count(field, square=step.is_square)
            terms -= field.count * other.numbers.count(0) * (other.kind == "constant")
            jobs.append(_Job(-(-_TENTHS * terms // whole), sources[step], other.kind != "constant"))
            sources[step] = frozenset({len(jobs) - 1})
    found = _shortest(tuple(jobs), -(-_TENTHS * _HANDOVER_CYCLES // whole))
    return [
        Round(start * whole // _TENTHS, tuple(products[i] for i in members))
        for start, members in sorted(found.rounds)
    ]


@cache
def _shortest(jobs: tuple[_Job, ...], handover: int) -> _Timetable:
    """A beam search, by the number of jobs that are placed."""
    ways = [0] * len(jobs)  # the least time from the start of each to the end of them all
    for i, job in reversed(list(enumerate(jobs))):
        later = (handover + ways[j] for j, each in enumerate(jobs) if i in each.waits_for)
        ways[i] = job.time + max(later, default=0)

    def ready_at(table: _Timetable, i: int) -> int:
        return max(((table.ends[j] or 0) + handover for j in jobs[i].waits_for), default=0)

    def promise(table: _Timetable) -> tuple[float, int]:
        left = [i for i, end in enumerate(table.ends) if end is None]
        scalar, vector = table.free_at
        busy = (scalar + 2 * vector + sum(jobs[i].time for i in left)) / 3
        waiting = (max(ready_at(table, i), min(table.free_at)) + ways[i] for i in left)
        return max(scalar, vector, busy, *waiting), scalar + vector

    def longer(table: _Timetable) -> Iterator[_Timetable]:
        left = {i for i, end in enumerate(table.ends) if end is None}
        ready = [i for i in sorted(left) if not jobs[i].waits_for & left]
        for members in (*zip(ready), *combinations((i for i in ready if jobs[i].may_pair), 2)):
            unit = len(members) - 1
            start = max(table.free_at[unit], *(ready_at(table, i) for i in members))
            end = start + max(jobs[i].time for i in members) + _SCALAR_SLOWNESS * (unit == 0)
            ends = tuple(end if i in members else x for i, x in enumerate(table.ends))
            free_at = (end, table.free_at[1]) if unit == 0 else (table.free_at[0], end)
            yield _Timetable((*table.rounds, (start, members)), ends, free_at)

    placed: list[dict[object, _Timetable]] = [{} for _ in range(len(jobs) + 1)]
    placed[0][None] = _Timetable((), (None,) * len(jobs), (0, 0))
    for tables in placed[:-1]:
        for table in sorted(tables.values(), key=promise)[:_KEPT]:
            for new in longer(table):
                placed[len(jobs) - new.ends.count(None)].setdefault(new[1:], new)
    return min(placed[-1].values(), key=promise)
