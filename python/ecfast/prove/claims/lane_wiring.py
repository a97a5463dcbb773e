# SPDX-License-Identifier: MPL-2.0
"""Checks the list of lanes that a back end points to."""

from collections.abc import Collection
from dataclasses import dataclass

from ecfast._base.sources import core_limit
from ecfast.prove.backends import LANE_BACKENDS, Backend, LaneBackend
from ecfast.prove.failure import require, within
from ecfast.prove.readers.structs import Declared, Struct, Value

LANE_ROLES = (
    *("sum_start", "sum_add", "sum_finish", "ladder_start", "ladder_step", "ladder_finish"),
    *("ladder_gather", "ladder_across", "ladder_spread"),
)
_WORK = {f"ECFAST_{x}{kind}_WORK" for x in ("", "BATCH_") for kind in ("BASE", "POINT", "VERIFY")}


@dataclass(frozen=True)
class WiredLanes:
    backend: LaneBackend
    stem: str
    slot_words: int
    slots: int

    @property
    def file_name(self) -> str:
        return f"{self.stem}.S"


def take_lanes(
    beside: Backend, family: str, members: dict[str, Value], symbols: Collection[str]
) -> tuple[WiredLanes, ...]:
    """Takes away those members of a back end that it has checked. Any others are refused later."""
    whole = Struct(dict(members), beside.word_bits)
    found, holder, member = [], whole, "lanes"
    for backend in (each for each in LANE_BACKENDS if each.beside == beside.name):
        if members.get(f"{holder.path}{member}->name") == f'"{backend.name}"':
            holder, member = holder.pointed(member, "ecfast_lanes"), "next"
            with within(backend.name):
                found.append(_read(backend, holder, symbols))
    if found:
        require(family in ("jacobian", "extended"), "this family has no lanes")
        require(Struct(members, 64).count("layout->base.count") > 1, "lanes need more tables")
    for key in whole.read:
        del members[key]
    return tuple(found)


def _read(backend: LaneBackend, lanes: Struct, symbols: Collection[str]) -> WiredLanes:
    lanes.text("name")
    wanted = " | ".join(f"ECFAST_CPU_{feature}" for feature in sorted(backend.needs))
    require(lanes.text("needs") == wanted, f"needs must be {wanted}")
    require(set(lanes.text("serves").split(" | ")) <= _WORK, "serves is wrong")
    require(lanes.count("count") == backend.lanes <= core_limit("MAX_LANES"), "count is wrong")
    slots = lanes.count("slots")
    require(slots >= core_limit("LANE_STATE_SLOTS"), "slots leaves no room for the state")
    stems = {symbol + f"_field_{backend.identifier}" for symbol in symbols}
    for role in (*LANE_ROLES, "lookup"):
        found, kind = lanes.declared(role), "lookup" if role == "lookup" else "routine"
        stems = {stem for stem in stems if found == Declared(kind, f"{stem}_{role}")}
        require(stems, f"{role} is not this {role}, in the file of the others")
    return WiredLanes(backend, stems.pop(), lanes.count("slot_words"), slots)
