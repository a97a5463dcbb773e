# SPDX-License-Identifier: MPL-2.0
"""Long steps: progress on stderr, full output in a log, and failures as one plain line."""

import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Console
from rich.text import Text

from ecfast._errors import ToolError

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
    log: Path,
    env: Mapping[str, str] | None = None,
) -> None:
    """Run `command` with its output in `log`. On failure, show the log's end and raise."""
    words = [str(word) for word in command]
    log.parent.mkdir(parents=True, exist_ok=True)
    with step(title) as report, log.open("wb", buffering=0) as sink:
        sink.write(f"$ {shlex.join(words)}\n".encode(errors="surrogateescape"))
        try:
            process = subprocess.Popen(
                words,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            raise ToolError(f"cannot run {words[0]}: {error.strerror}") from error
        with process:
            try:
                for line in process.stdout or ():
                    sink.write(line)
                    if count := _NINJA_COUNT.match(line):
                        report(count[0].decode())
            except BaseException:
                # The caller's lock is about to go: nothing may still be writing by then.
                process.terminate()
                process.communicate()
                raise
        if process.returncode != 0:
            say("\n".join(log.read_text(errors="replace").splitlines()[-_LINES_SHOWN_ON_FAILURE:]))
            raise ToolError(f"{title} failed with status {process.returncode}; its log is {log}")
