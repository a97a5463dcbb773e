# SPDX-License-Identifier: MPL-2.0
"""Holds the rows of `ecfast bench --suite` to their limits."""


def judge(note, rows, side, most):
    """Fail if a row's ratio to `side` is over `most`, a number or a function of the row."""
    rows = [row for row in rows if side in row["ratios"]]
    assert rows, f"nothing was timed beside {side}"
    misses = []
    for row in rows:
        limit, ratio = most(row) if callable(most) else most, row["ratios"][side]
        name, time = next(iter(row["times"].items()))
        subject = " ".join(filter(None, (row["curve"], row["operation"])))
        line = f"{subject}: {name} takes {time:,.1f} {row['unit']}, {ratio:.3f} of {side}"
        line += f" ({row['remark']})" if row.get("remark") else ""
        line += f"; at most {limit:.3g}"
        misses += [line] * (ratio > limit)
        note(f"{line}: MISSED" if ratio > limit else line)
    assert not misses, "\n".join([f"{len(misses)} of {len(rows)} miss their limit", *misses])
