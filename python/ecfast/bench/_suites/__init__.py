# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench --suite`: the other timings, each in a module that defines its `SUITE`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from ecfast._base.errors import ToolError
from ecfast._toolbox.tables import printed
from ecfast.bench._curves import label, select_curves
from ecfast.bench._library import Json
from ecfast.bench._machine import cpu_model
from ecfast.bench._table import empty_table


@dataclass(frozen=True)
class Suite:
    """`measure` takes the curves, the iterations and the rounds, whose defaults are here."""

    title: str
    measure: Callable[[Sequence[str], int, int], Iterable[Json]]
    curves: Sequence[str]
    iterations: int
    rounds: int
    takes_any_curve: bool = False


def row(
    curve: str | None,
    operation: str,
    times: dict[str, float],
    *,
    unit: str = "microseconds",
    backend: str | None = None,
    **more: Any,
) -> Json:
    """Make one result. The first of `times` is the one that the others are set beside."""
    (_, first), *others = times.items()
    if min(times.values()) <= 0:
        raise ToolError(f"the timer is too coarse for {operation}")
    ratios = {name: first / time for name, time in others}
    about = {"curve": curve, "operation": operation, "backend": backend, "unit": unit}
    return about | {"times": times, "ratios": ratios} | more


def rows_of(report: Json) -> list[Json]:
    """Turn what `_rounds.measure` gives into rows, with the libraries as the sides."""
    cells: dict[tuple[str, str], dict[str, float]] = {}
    for each in report["results"]:
        cells.setdefault((each["curve"], each["operation"]), {})[each["library"]] = each["median"]
    for (curve, operation), times in cells.items():
        if len(times) != len(report["libraries"]):
            raise ToolError(f"only {' and '.join(times)} could {operation} on {label(curve)}")
    return [row(*cell, times, unit=report["counter"]["unit"]) for cell, times in cells.items()]


def run(
    name: str,
    curves: Sequence[str] | None = None,
    iterations: int | None = None,
    rounds: int | None = None,
) -> Json:
    """Run a suite, and return the report that docs/bench-tools.md describes."""
    suite: Suite = import_module(f"{__name__}.{name.replace('-', '_')}").SUITE
    chosen = select_curves(curves) if curves else suite.curves
    if not suite.takes_any_curve and (others := [x for x in chosen if x not in suite.curves]):
        choices = ", ".join(map(label, suite.curves)) or "no curve"
        raise ToolError(f"the suite {name} takes {choices}, and not {label(others[0])}")
    iterations, rounds = iterations or suite.iterations, rounds or suite.rounds
    rows = suite.measure(chosen, iterations, rounds)
    return report_of(name, suite.title, cpu_model(), iterations, rounds, rows)


def report_of(
    name: str, title: str, cpu: str, iterations: int, rounds: int, rows: Iterable[Json]
) -> Json:
    return {
        "format": "ecfast-bench-suite",
        "version": 1,
        "suite": name,
        "title": title,
        "cpu": cpu,
        "iterations": iterations,
        "rounds": rounds,
        "results": list(rows),
    }


def print_tables(report: Json) -> None:
    """Write a table to stdout for each set of sides that some rows share."""
    groups: dict[tuple[str, ...], list[Json]] = {}
    for result in report["results"]:
        groups.setdefault((result["unit"], *result["times"]), []).append(result)
    with printed() as console:
        console.print(f"{report['title']}, on {report['cpu']}")
        for (unit, first, *others), results in groups.items():
            console.print(
                f"\nIn {unit}. A ratio is the time under '{first}' over that to its left.\n"
            )
            headings = [first, *(each for name in others for each in (name, "ratio")), "", ""]
            table = empty_table(["curve", "operation"], headings)
            for result in results:
                times, curve = result["times"], result["curve"]
                cells = [label(curve) if curve else "", result["operation"], f"{times[first]:,.1f}"]
                for name in others:
                    cells += [f"{times[name]:,.1f}", f"{result['ratios'][name]:.3f}"]
                table.add_row(*cells, result["backend"], result.get("remark"))
            console.print(table)
