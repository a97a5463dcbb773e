# SPDX-License-Identifier: MPL-2.0
"""Compares the addresses that two secrets touch, in a function and in a leaky multiplication."""

import argparse
import importlib.util
import sys
import tempfile
from pathlib import Path

from ecfast import gen
from evidence.build import (
    CONSTANT_TIME,
    UNDER_VALGRIND,
    Build,
    curves_of,
    fastest_backend,
    functions_of,
)
from evidence.traces import distinct, record
from scope import MONTGOMERY_CURVES

# Of each, a curve takes the one for its form.
LEAKY = "mul_double_vartime", "eddsa_verify_vartime"
AGREEMENT = "ecdh", "xdh"
CACHE_SETS = 64
LINE_BYTES = 64
COLUMNS = 200
COLUMN_INSTRUCTIONS = 250
COLOURS = {
    "neither": "white",
    "first secret only": "#d55e00",
    "second secret only": "#0072b2",
    "both": "#aaaaaa",
}


def cache_sets(trace: bytes, start: int) -> tuple[set[tuple[int, int]], set[tuple[int, int]]]:
    """The (column, cache set) pairs that code and that data touch, from instruction `start` on."""
    code: set[tuple[int, int]] = set()
    data: set[tuple[int, int]] = set()
    clock = -start
    for line in trace.splitlines():
        is_code = line.startswith(b"I")
        clock += is_code
        cache_set = int(line[3:].partition(b",")[0], 16) // LINE_BYTES % CACHE_SETS
        (code if is_code else data).add((clock // COLUMN_INSTRUCTIONS, cache_set))
    return code, data


def draw(path: Path, title: str, rows: dict[str, list[bytes]]) -> None:
    """Lays each function's two traces over each other, from the middle of the first."""
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    figure = Figure(figsize=(10, 5.4), layout="constrained")
    panels = figure.subplots(len(rows), 2, sharex=True, sharey=True)
    for row, (function, traces) in zip(panels, rows.items(), strict=True):
        first, second = (cache_sets(trace, traces[0].count(b"I") // 2) for trace in traces)
        for panel, kind, a, b in zip(row, ("instructions", "data"), first, second, strict=True):
            panel.imshow(
                [
                    [((x, y) in a) + 2 * ((x, y) in b) for x in range(COLUMNS)]
                    for y in range(CACHE_SETS)
                ],
                cmap=ListedColormap(list(COLOURS.values())),
                vmin=0,
                vmax=3,
                aspect="auto",
                origin="lower",
                interpolation="nearest",
                extent=(0, COLUMNS * COLUMN_INSTRUCTIONS, 0, CACHE_SETS),
            )
            panel.set_title(f"ecfast_{function}: {kind}", fontsize=10)
            panel.set(xlabel="instructions run", ylabel="cache set")
            panel.label_outer()
    legend = [Patch(color=colour, label=label) for label, colour in COLOURS.items()][1:]
    figure.legend(handles=legend, loc="outside lower center", ncols=3, frameon=False)
    figure.suptitle(title)
    figure.savefig(path, dpi=100, metadata={"Software": None})


def main() -> int:
    parser = argparse.ArgumentParser("ci/check traces", description=__doc__)
    parser.add_argument("--curve", default="secp256k1", choices=[*gen.BUILT_IN, *MONTGOMERY_CURVES])
    parser.add_argument("--function", choices=CONSTANT_TIME, help="default: ecdh or xdh")
    parser.add_argument("--backend", choices=UNDER_VALGRIND, help="default: the fastest")
    parser.add_argument("--picture", type=Path, metavar="PNG", help="needs matplotlib")
    options = parser.parse_args()
    options.backend = options.backend or fastest_backend(options.curve)
    if not curves_of(options.backend, [options.curve]):
        parser.error(f"{options.backend} does not serve {options.curve}")
    (leaky,) = functions_of(options.curve, LEAKY)
    options.function = options.function or functions_of(options.curve, AGREEMENT)[0]
    if options.function not in functions_of(options.curve):
        parser.error(f"{options.function} does not take a curve of {options.curve}'s form")
    if options.picture and not importlib.util.find_spec("matplotlib"):
        parser.error("--picture needs matplotlib")

    with tempfile.TemporaryDirectory() as folder:
        build = Build(Path(folder), [options.curve])
        rows = {
            function: record(build, options.backend, options.curve, function, samples=2)
            for function in (leaky, options.function)
        }
    identical = {function: distinct(traces) == (1, 1) for function, traces in rows.items()}
    for function, traces in rows.items():
        sizes = " and ".join(f"{len(trace.splitlines()):,}" for trace in traces)
        print(
            f"{function}: {sizes} addresses, {'identical' if identical[function] else 'different'}"
        )
    if options.picture:
        draw(options.picture, f"Two secrets on {options.curve}, {options.backend}", rows)
    return 0 if identical[options.function] and not identical[leaky] else 1


if __name__ == "__main__":
    sys.exit(main())
