# SPDX-License-Identifier: MPL-2.0
"""Two secrets touch the same addresses in a function, and different ones in a leaky multiplication.

It takes any `curve`, `function` and `backend`. With --picture it draws both pairs of traces.
"""

from pathlib import Path

import pytest

from evidence.build import Build, curves_of, fastest_backend, functions_of
from evidence.traces import distinct, record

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


@pytest.mark.over(curve=["secp256k1"], function=["agreement"], backend=["fastest"])
def test_only_the_leaky_traces_differ(curve, function, backend, tmp_path, pytestconfig, note):
    backend = fastest_backend(curve) if backend == "fastest" else backend
    assert curves_of(backend, [curve]), f"{backend} does not serve {curve}"
    [leaky] = functions_of(curve, LEAKY)
    function = functions_of(curve, AGREEMENT)[0] if function == "agreement" else function
    assert function in functions_of(curve), f"there is no {function} for {curve}"

    build = Build(tmp_path, [curve])
    rows = {name: record(build, backend, curve, name, samples=2) for name in (leaky, function)}
    for name, traces in rows.items():
        note(f"{name}: {' and '.join(f'{len(each.splitlines()):,}' for each in traces)} addresses")
    if picture := pytestconfig.getoption("picture"):
        draw(
            pytestconfig.invocation_params.dir / picture, f"Two secrets on {curve}, {backend}", rows
        )
    assert distinct(rows[function]) == (1, 1)
    assert distinct(rows[leaky]) != (1, 1)
