# SPDX-License-Identifier: MPL-2.0
"""Puts operations in the order in which a CPU could start them.

A CPU reorders too, but only over a short stretch, which a few long chains of sums would fill.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

_Step = TypeVar("_Step", bound=Hashable)


@dataclass(frozen=True)
class Timing:
    unit: str  # each does one step at a time
    busy: int
    latency: int
    earliest: int = 0


def scheduled(
    steps: Sequence[_Step],
    needs: Callable[[_Step], Iterable[_Step]],
    timing: Callable[[_Step], Timing],
    most_alive: int,
) -> list[_Step]:
    """Of the steps that can start soonest, takes the one with the longest way still to go.

    Once `most_alive` results wait to be read, it takes only a step that adds none, or the oldest.
    """
    timings = {step: timing(step) for step in steps}
    inputs = {step: [x for x in dict.fromkeys(needs(step)) if x in timings] for step in steps}
    readers: dict[_Step, list[_Step]] = {step: [] for step in steps}
    way: dict[_Step, int] = {}
    for step in reversed(steps):
        way[step] = timings[step].latency + max((way[x] for x in readers[step]), default=0)
        for each in inputs[step]:
            readers[each].append(step)
    number = {step: i for i, step in enumerate(steps)}
    missing = {step: len(inputs[step]) for step in steps}
    unread = {step: len(readers[step]) for step in steps}
    ready_at = {step: timings[step].earliest for step in steps}
    ready = [step for step in steps if not missing[step]]
    free_at: Counter[str] = Counter()
    order: list[_Step] = []
    alive = 0

    def start(step: _Step) -> int:
        return max(ready_at[step], free_at[timings[step].unit])

    def growth(step: _Step) -> int:
        return bool(readers[step]) - sum(unread[x] == 1 for x in inputs[step])

    while ready:
        oldest = min(ready, key=number.__getitem__)
        allowed = (x for x in ready if alive < most_alive or growth(x) <= 0 or x is oldest)
        step = min(allowed, key=lambda x: (start(x), -way[x], number[x]))
        began, alive = start(step), alive + growth(step)
        free_at[timings[step].unit] = began + timings[step].busy
        ready.remove(step)
        order.append(step)
        for each in inputs[step]:
            unread[each] -= 1
        for each in readers[step]:
            ready_at[each] = max(ready_at[each], began + timings[step].latency)
            missing[each] -= 1
            if not missing[each]:
                ready.append(each)
    return order
