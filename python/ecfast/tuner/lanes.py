# SPDX-License-Identifier: MPL-2.0
"""Measures which kinds of work the widest lane back end of this CPU does fastest, on one curve.

A narrower back end keeps its work, since that is chosen for the CPUs that have no other.
"""

from collections.abc import Sequence, Set
from dataclasses import replace

from ecfast.gen.backends.lane_rule import LANE_WORK, by_rule, lane_work, spelled
from ecfast.gen.backends.lanes import LANE_BACKENDS, LaneBackend
from ecfast.gen.backends.plan import plan_units
from ecfast.gen.backends.table import BACKENDS
from ecfast.gen.curves.curve import Curve
from ecfast.tuner.trial import Trial, cpu_of, times_of

# A neighbour on the same core slows lanes and scalar code unequally, so a small gain is no gain.
CLEAR_GAIN = 0.1

_NEEDS = {each.name: each.needs for each in BACKENDS}


def _needs_of(lanes: LaneBackend) -> str:
    return f"{_NEEDS[lanes.beside]} | {lanes.needs}"


def _work_to_move(
    present: Curve, trial: Trial, tried: Curve, usable: Sequence[LaneBackend]
) -> set[str]:
    """The work that the widest back end should take from the one next in line, or leave to it."""
    widest, *narrower = usable
    moved = set()
    for work in LANE_WORK if present.params.form == "weierstrass" else ("base", "point"):
        other = next((each for each in narrower if work in lane_work(present, each.name)), None)
        sides = {
            widest.name: _needs_of(widest),
            **({other.name: _needs_of(other)} if other else {widest.beside: _NEEDS[widest.beside]}),
        }
        calls = {name: trial.calls(tried, cpu_of(needs), work) for name, needs in sides.items()}
        (_, ours), (name, theirs) = times_of(calls).items()
        ratio = ours / theirs
        print(
            f"{present.name} {work}: {widest.name} takes {ratio:.2f} of {name}'s time", flush=True
        )
        has_it = work in lane_work(present, widest.name)
        if ratio >= 1 + CLEAR_GAIN if has_it else ratio < 1 - CLEAR_GAIN:
            moved.add(work)
    return moved


def exceptions_with(curve: Curve, backend: str, work: Set[str]) -> dict[str, str]:
    """The curve's setting `lanes`, once that back end does this work."""
    wanted = {each.name: spelled(lane_work(curve, each.name)) for each in LANE_BACKENDS}
    wanted[backend] = spelled(work)
    return {name: text for name, text in wanted.items() if text != spelled(by_rule(curve, name))}


def better_lanes(present: Curve) -> dict[str, str] | None:
    """The setting that is clearly faster than the present one, if two measurements find one."""
    everything = tuple((each.name, spelled(set(LANE_WORK))) for each in LANE_BACKENDS)
    tried = replace(present, tuning=replace(present.tuning, lanes=everything))
    served = plan_units([tried])[tried]
    planned = [unit.backend for each in served for unit, _ in each.lanes]
    planned += [unit.backend for each in served for unit in each.ladders]
    if not planned:
        return None
    trial = Trial([tried])
    runnable = [each for each in LANE_BACKENDS if trial.runs(_needs_of(each))]
    if not runnable or runnable[0] not in planned:
        return None
    usable = [each for each in runnable if each in planned]

    moved = _work_to_move(present, trial, tried, usable)
    if moved:
        moved &= _work_to_move(present, trial, tried, usable)
    widest = usable[0].name
    work = lane_work(present, widest)
    if spelled(work ^ moved) == spelled(work):
        return None
    print(f"{present.name}: {widest} is clearly faster with {spelled(work ^ moved)!r}", flush=True)
    return exceptions_with(present, widest, work ^ moved)
