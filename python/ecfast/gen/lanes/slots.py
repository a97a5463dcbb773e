# SPDX-License-Identifier: MPL-2.0
"""Gives each element of a lane routine a slot: in the state, the argument or the scratch."""

from dataclasses import dataclass
from itertools import count

from ecfast.gen.lanes.plan import Call, Element, Kernel, Slot
from ecfast.gen.lanes.routines import PlannedRoutine
from ecfast.gen.lanes.schedule import Timing, scheduled

_OPS_IN_FLIGHT = 250  # about as many as a CPU has begun and not finished
_LIVE_ELEMENTS = 6


@dataclass(frozen=True)
class PlacedCall:
    kernel: Kernel
    operands: tuple[Slot, ...]  # the outputs, then the inputs
    remark: str


def _spaced(calls: list[Call]) -> list[Call]:
    """Where it can, puts other work between a call and the one that waits for its result."""
    makers = {x: call for call in calls for x in call.outputs}

    def timing(call: Call) -> Timing:
        return Timing("all", len(call.kernel.ops), len(call.kernel.ops) + _OPS_IN_FLIGHT)

    def needs(call: Call) -> list[Call]:
        return [makers[x] for x in call.inputs if x in makers]

    return scheduled(calls, needs, timing, _LIVE_ELEMENTS)


def placed_calls(planned: PlannedRoutine) -> list[PlacedCall]:
    """A result is made in its own slot if that is free by then, or else copied there at the end."""
    calls, results = _spaced(planned.calls), planned.results
    last_use = {x: i for i, call in enumerate(calls) for x in (*call.outputs, *call.inputs)}
    last_use |= dict.fromkeys(results, len(calls))
    slots: dict[Element, Slot] = {x: x.home for x in last_use if x.home}
    placed = []
    for position, call in enumerate(calls):
        for output in call.outputs:
            free_from = position + 1 if call.kernel.purpose.in_place else position
            taken = {slot for x, slot in slots.items() if last_use[x] >= free_from}
            own = [("state", i) for i, x in enumerate(results) if x is output]
            scratch = (("scratch", i) for i in count())
            slots[output] = next(x for each in (own, scratch) for x in each if x not in taken)
        operands = tuple(slots[x] for x in (*call.outputs, *call.inputs))
        placed.append(PlacedCall(call.kernel, operands, call.remark))
    moves = [(("state", i), slots[x]) for i, x in enumerate(results)]
    return placed + [PlacedCall(planned.copy, move, "") for move in moves if move[0] != move[1]]
