# SPDX-License-Identifier: MPL-2.0
"""Puts instructions in the order in which a Cortex-A76 or a Neoverse N1 could start them.

Those cores reorder too, but only over a short stretch, and the small cores beside them not at all.
The pipelines are those of Arm's "Neoverse N1 Software Optimization Guide".
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heappop, heappush

from ecfast.gen.backends.aarch64_code import Instruction

_ISSUE_WIDTH = 4
_LOOKAHEAD = 48  # more would keep more values alive than there are registers for

# The pipelines that can run each kind of instruction.
_PIPES = {
    "integer": ("S0", "S1", "M"),
    "multiply": ("M",),
    "memory": ("L0", "L1"),
    "vector": ("V1", "V0"),
    "vector multiply": ("V0",),
    "vector shift": ("V1",),
}


def scheduled(instructions: Sequence[Instruction]) -> list[Instruction]:
    """In each cycle, of those that can start, takes the ones that are due first."""
    waiting = sorted(instructions, key=lambda each: each.due)
    number = {each: i for i, each in enumerate(waiting)}
    readers: list[list[int]] = [[] for _ in waiting]
    missing = [len(each.operands) + len(each.follows) for each in waiting]
    for i, each in enumerate(waiting):
        for earlier in (*each.operands, *each.follows):
            readers[number[earlier]].append(i)

    ready_at = [0] * len(waiting)
    arriving: dict[int, list[int]] = defaultdict(
        list, {0: [i for i, n in enumerate(missing) if not n]}
    )
    ready: dict[str, list[int]] = {kind: [] for kind in _PIPES}
    is_done, order = [False] * (len(waiting) + 1), list[Instruction]()
    oldest = cycle = 0
    while len(order) < len(waiting):
        for i in arriving.pop(cycle, ()):
            heappush(ready[waiting[i].form.pipes], i)
        busy: set[str] = set()
        heads = sorted((heap[0], kind) for kind, heap in ready.items() if heap)
        while heads and len(busy) < _ISSUE_WIDTH and heads[0][0] < oldest + _LOOKAHEAD:
            i, kind = heappop(heads)
            if not (pipe := next((x for x in _PIPES[kind] if x not in busy), None)):
                continue
            busy.add(pipe)
            order.append(waiting[heappop(ready[kind])])
            is_done[i] = True
            if ready[kind]:
                heappush(heads, (ready[kind][0], kind))
            for reader in readers[i]:
                ready_at[reader] = max(ready_at[reader], cycle + waiting[i].form.latency)
                missing[reader] -= 1
                if not missing[reader]:
                    arriving[ready_at[reader]].append(reader)
        oldest, cycle = is_done.index(False, oldest), cycle + 1
    return order
