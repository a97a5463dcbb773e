# SPDX-License-Identifier: MPL-2.0
"""The prover. It reads the generated files, and shares no arithmetic with the generator.

It starts from the list of curves, and follows each curve's back ends to every table and routine
that the core can reach. A file that it does not reach is refused, and so is any line of a file that
its reader does not know.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from ecfast._catalogue import CurveParams
from ecfast.prove.claims.constants import check_constants
from ecfast.prove.claims.lane_units import check_lane_unit, check_loop_unit
from ecfast.prove.claims.lane_wiring import WiredLanes, WiredLoop
from ecfast.prove.claims.layout import Constants
from ecfast.prove.claims.tables import check_tables
from ecfast.prove.claims.units import Demand, check_limb_unit, check_unit, demands
from ecfast.prove.claims.wiring import Wired, read_wiring
from ecfast.prove.core import check_copies
from ecfast.prove.failure import NotProved, require, within
from ecfast.prove.readers.assembly import read_targets
from ecfast.prove.readers.curve_list import read_header, read_list
from ecfast.prove.readers.tables import read_tables

__all__ = ["NotProved", "Task", "listed_curves", "tasks"]

_LIST, _HEADER = "ecfast_curves.c", "ecfast_curves.h"


@dataclass(frozen=True)
class Task:
    """A check that stands alone, and can run in another process. Equal tasks show the same."""

    file_name: str
    check: Callable[..., str]
    arguments: tuple[object, ...]

    def run(self) -> str:
        """Says what was shown, or raises NotProved."""
        with within(self.file_name):
            return self.check(*self.arguments)


def listed_curves(files: Mapping[str, str]) -> list[str]:
    """The names of the curves that a core with these generated files has."""
    return [name for name, _ in _read_curves(files).values()]


def tasks(
    curves: Sequence[CurveParams], files: Mapping[str, str], copies: Mapping[str, str] | None = None
) -> list[Task]:
    """One for each file that these curves use, given the text of every generated file by name.

    `copies` are the files of the hand-written core that will be compiled with them, by path.
    """
    listed = _read_curves(files)
    everything = tuple(each for _, wired in listed.values() for each in wired)
    _refuse_strays(files, listed)
    found = [
        Task(_LIST, _check_list, (files[_LIST],)),
        Task(_HEADER, _check_header, (files[_HEADER], files[_LIST], everything)),
    ]
    if copies:
        found.append(Task("the core", check_copies, (tuple(copies.items()), files[_HEADER])))

    symbols = {name: symbol for symbol, (name, _) in listed.items()}
    asked: dict[str, dict[Demand, None]] = defaultdict(dict)
    asked_of_lanes: dict[str, dict[tuple[WiredLanes, Demand], None]] = defaultdict(dict)
    loops: dict[tuple[WiredLoop, Demand], None] = {}
    for params in curves:
        require(params.name in symbols, f"{params.name} is not among the curves of {_LIST}")
        file_name, wired = f"{symbols[params.name]}.c", listed[symbols[params.name]][1]
        distinct = tuple({each.constants: each for each in wired}.values())
        found.append(Task(file_name, _check_curve, (params, distinct)))
        for stem in dict.fromkeys(each.tables_stem for each in distinct):
            users = tuple(each for each in distinct if each.tables_stem == stem)
            found.append(Task(f"{stem}.c", _check_tables, (params, users, files[f"{stem}.c"])))
        with within(file_name):
            for each in wired:
                field, order = demands(each, Constants(params, each.struct()))
                for demand in (field, *(replace(field, unit=x) for x in each.further), order):
                    asked[demand.unit.file_name][demand] = None
                for lanes in each.lanes:
                    if isinstance(lanes, WiredLoop):
                        loops[lanes, field] = None
                    else:
                        asked_of_lanes[lanes.file_name][lanes, field] = None

    headers = {}
    for name, wanted in asked.items():
        backend, macros = next(iter(wanted)).unit.backend, ""
        if backend.cpu and backend.prime:
            macros = files[backend.prime]
            headers[backend.prime] = Task(backend.prime, _check_targets, (macros, backend.cpu))
        if backend.in_limbs:
            firsts = tuple(files[each.first_file] for each in wanted)
            found.append(Task(name, check_limb_unit, (tuple(wanted), files[name], macros, firsts)))
        else:
            found.append(Task(name, check_unit, (tuple(wanted), files[name], macros)))
    for name, pairs in asked_of_lanes.items():
        macros = files[str(next(iter(pairs))[1].unit.backend.prime)]
        found.append(Task(name, check_lane_unit, (tuple(pairs), files[name], macros)))
    for loop, field in loops:
        name, macros = loop.file_name, files[str(field.unit.backend.prime)]
        found.append(Task(name, check_loop_unit, (loop, field, files[name], macros)))
    return [*found, *headers.values()]


def _read_curves(files: Mapping[str, str]) -> dict[str, tuple[str, list[Wired]]]:
    """Each curve's name and back ends, by its symbol."""
    with within(_LIST):
        require(_LIST in files, "it is missing")
        symbols = read_list(files[_LIST])
    curves = {}
    for symbol in symbols:
        with within(name := f"{symbol}.c"):
            require(name in files, "it is missing")
            curves[symbol] = read_wiring(files[name], symbol, symbols)
    return curves


def _refuse_strays(files: Mapping[str, str], listed: Mapping[str, tuple[str, list[Wired]]]) -> None:
    reached = {_LIST, _HEADER, *(f"{symbol}.c" for symbol in listed)}
    for each in (each for _, wired in listed.values() for each in wired):
        reached |= {f"{each.tables_stem}.c", each.field.file_name, each.order.file_name}
        reached |= {other.file_name for other in (*each.lanes, *each.further)}
        reached |= {each.backend.prime} if each.backend.cpu and each.backend.prime else set()
    for name in sorted(reached.symmetric_difference(files)):
        raise NotProved(f"{name}: {'it is missing' if name in reached else 'no curve uses it'}")


def _check_list(text: str) -> str:
    return f"{len(read_list(text))} in the list"


def _check_header(text: str, list_text: str, everything: Sequence[Wired]) -> str:
    """The sizes that it goes by are proved with each curve."""
    needed = dict.fromkeys(("FIELD", "ORDER", "ELEMENT", "ELEMENT on AArch64"), 0)
    for each in everything:
        curve = replace(each.struct(), path=each.prefix)
        words = max(curve.count("order.words"), curve.count("backend.layout->words"))
        element_bytes = -(-words * curve.word_bits // 64) * 8
        sizes = {
            "FIELD": -(-curve.count("field.bits") // 8),
            "ORDER": -(-curve.count("order.bits") // 8),
            "ELEMENT": element_bytes * (each.backend.condition != "ECFAST_AARCH64"),
            "ELEMENT on AArch64": element_bytes,
        }
        needed = {name: max(size, needed[name]) for name, size in sizes.items()}
    for name, found in read_header(text, read_list(list_text)).items():
        require(
            found == needed[name],
            re.sub(r"^(\w+)", r"ECFAST_MAX_\1_BYTES", f"{name} must be {needed[name]}"),
        )
    return "the buffer limits"


def _check_curve(params: CurveParams, wired: Sequence[Wired]) -> str:
    for each in wired:
        check_constants(Constants(params, each.struct()), each.tables_stem)
    return "constants and wiring"


def _check_tables(params: CurveParams, users: Sequence[Wired], text: str) -> str:
    constants = [Constants(params, each.struct()) for each in users]
    views = {(each.tables_condition, x.field) for each, x in zip(users, constants, strict=True)}
    require(len(views) == 1, "two back ends take it for different things")
    return f"{check_tables(constants, read_tables(text, *views.pop()))} points"


def _check_targets(text: str, cpu: str) -> str:
    """What its macros do is proved wherever they are used."""
    return f"the macros of {len(read_targets(text, cpu))} targets"
