# SPDX-License-Identifier: MPL-2.0
"""Shows a report as text."""

from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table

from ecfast.bench._curves import label
from ecfast.bench._library import PATCHED, STOCK, Json

_ABSENT = "-"

# rich would cut figures short to fit a narrow terminal. Letting lines wrap loses nothing.
_UNLIMITED_WIDTH = 1000


def print_table(report: Json) -> None:
    """Write the conditions of the run, the table and its key to stdout."""
    console = Console(width=_UNLIMITED_WIDTH, markup=False, emoji=False, highlight=False)
    peers = [library for library in report["libraries"] if library["id"] not in (STOCK, PATCHED)]
    unit = report["counter"]["unit"]
    in_thousands = unit != "ticks"  # a fixed timer may tick only a few hundred times in a call

    for title, value in _conditions(report):
        console.print(f"{title + ':':<10}{value}")
    console.print(f"\nMedian time of one call, in {'thousands of ' * in_thousands}{unit}\n")
    console.print(_table(report, peers, in_thousands))
    console.print("\nspeed-up: stock's time over patched's. Higher is better.")
    if peers:
        console.print("ratio: patched's time over that of the peer to its left. Lower is better.")


def _conditions(report: Json) -> list[tuple[str, str]]:
    cpu = report["cpu"]
    pinning = "not pinned" if cpu["core"] is None else f"pinned to core {cpu['core']}"
    lines = [
        ("CPU", f"{cpu['model']} ({cpu['architecture']}), {pinning}"),
        ("Counter", report["counter"]["name"]),
        ("Back end", _backends(report)),
    ]
    for library in report["libraries"]:
        built = f", built by {library['compiler']}" if library["compiler"] else ""
        lines.append((library["id"], f"{library['name']} {library['version']}{built}"))
    calls = f"{report['iterations']} calls over {report['inputs']} keys and digests"
    spread = max((result["q3"] - result["q1"]) / result["median"] for result in report["results"])
    return [
        *lines,
        ("Method", f"lowest median of {report['rounds']} rounds of {calls}"),
        ("Spread", f"the widest interquartile range is {spread:.1%} of its median"),
    ]


def _backends(report: Json) -> str:
    """Name patched NSS's back end, and the curves too if they differ in it."""
    used = {r["curve"]: r["backend"] for r in report["results"] if r["library"] == PATCHED}
    if len(names := set(used.values())) == 1:
        return str(names.pop())
    return ", ".join(f"{backend} for {label(curve)}" for curve, backend in used.items())


def _table(report: Json, peers: list[Json], in_thousands: bool) -> Table:
    table = Table("curve", "operation", box=box.HORIZONTALS, show_edge=False, collapse_padding=True)
    for heading in (STOCK, PATCHED, "speed-up"):
        table.add_column(heading, justify="right")
    for peer in peers:
        table.add_column(peer["name"], justify="right")
        table.add_column("ratio", justify="right")

    def time(result: Json) -> str:
        return f"{result['median'] / 1000:,.1f}" if in_thousands else f"{result['median']:,}"

    for curve, results in groupby(report["results"], key=lambda result: result["curve"]):
        for operation, group in groupby(results, key=lambda result: result["operation"]):
            row = {result["library"]: result for result in group}
            stock = row.get(STOCK)
            cells = [label(curve), operation, time(stock) if stock else _ABSENT, time(row[PATCHED])]
            cells.append(f"{1 / stock['patched_ratio']:.1f}x" if stock else _ABSENT)
            for peer in peers:
                result = row.get(peer["id"])
                cells += (
                    [time(result), f"{result['patched_ratio']:.2f}"] if result else [_ABSENT] * 2
                )
            table.add_row(*cells)
        table.add_section()
    return table
