# SPDX-License-Identifier: MPL-2.0
"""Long steps: progress on stderr, full output in a log, and failures as one plain line."""

import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from ecfast._base.errors import ToolError
from ecfast._toolbox.processes import running

_SECONDS_BETWEEN_LINES = 20
_LINES_SHOWN_ON_FAILURE = 25
_NINJA_COUNT = re.compile(rb"\[\d+/\d+\]")


def say(line: str) -> None:
    """Write one line of progress."""
    print(line, file=sys.stderr, flush=True)


@contextmanager
def step(title: str) -> Iterator[Callable[[str], None]]:
    """Announce a step, and yield a function that reports how far it has come.

    A terminal gets a spinner. Anything else gets a plain line now and then.
    """
    console = Console(stderr=True)
    started = last_line = time.monotonic()

    def report_in_lines(detail: str) -> None:
        nonlocal last_line
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            say(f"{title} {detail}")

    if console.is_interactive:
        with console.status(Text(title)) as spinner:
            yield lambda detail: spinner.update(Text(f"{title} {detail}"))
        say(f"{title} ({time.monotonic() - started:.0f} s)")
    else:
        say(title)
        yield report_in_lines


def run_step(
    title: str,
    command: Sequence[str | Path],
    *,
    cwd: Path,
    log: Path | None,
    env: Mapping[str, str] | None = None,
) -> bytes:
    """Run `command` and return its output, which `log` gets line by line.

    On failure, show the output's end and raise.
    """
    words = [str(word) for word in command]
    lines = []
    if log:
        log.parent.mkdir(parents=True, exist_ok=True)
    with step(title) as report, Path(log or os.devnull).open("wb", buffering=0) as sink:
        sink.write(os.fsencode(f"$ {shlex.join(words)}\n"))
        with running(words, cwd=cwd, env=env) as process:
            for line in process.stdout or ():
                sink.write(line)
                lines.append(line)
                if count := _NINJA_COUNT.match(line):
                    report(count[0].decode())
        if process.returncode != 0:
            say(b"".join(lines[-_LINES_SHOWN_ON_FAILURE:]).decode(errors="replace").rstrip())
            where = f"; its log is {log}" if log else ""
            raise ToolError(f"{title} failed with status {process.returncode}{where}")
    return b"".join(lines)
