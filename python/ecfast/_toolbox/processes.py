# SPDX-License-Identifier: MPL-2.0
"""Other processes, none of which outlives the call that started it."""

import multiprocessing
import os
import signal
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeVar

from ecfast._base.errors import ToolError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_SECONDS_TO_CLEAN_UP = 0.5
_JOB: ContextVar[Callable[[int], list[Any]]] = ContextVar("job")  # set only in a worker

# It reads a process group, and stops that unless a second line says that all is well.
_GUARD = """
read -r group && ! read -r line && kill -s TERM -- "-$group" && sleep 1 && kill -s KILL -- "-$group"
"""


@contextmanager
def running(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stderr: int = subprocess.STDOUT,
) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a program with its output in a pipe, and wait for it at the end of the block.

    It gets a process group of its own, so that an exception can stop its children too. Signals to
    our group then miss it, so a guard stops it if we are killed.
    """
    with subprocess.Popen(
        ["/bin/sh", "-c", _GUARD],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        assert guard.stdin
        pipe = guard.stdin.fileno()
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=stderr,
                start_new_session=True,
                # The child tells the guard, since we may be stopped before this call returns.
                preexec_fn=lambda: os.write(pipe, b"%d\n" % os.getpid()),
            )
        except OSError as error:
            raise ToolError(f"cannot run {command[0]}: {error.strerror}") from error
        with process:
            try:
                yield process
                process.wait()
            except BaseException:
                _stop(process)
                raise
            finally:
                guard.communicate(b"\n")


def output_of(
    command: Sequence[str | Path], *, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> "subprocess.CompletedProcess[bytes]":
    """Run a program to its end, whatever its status."""
    with running(command, cwd=cwd, env=env, stderr=subprocess.PIPE) as process:
        stdout, stderr = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


@contextmanager
def results_of(
    work: Callable[[_Item], _Result], items: Sequence[_Item], *, together: int = 1
) -> Iterator[Iterator[_Result]]:
    """Yield the results in order, from a process for each core. An exception stops them at once.

    One process gets each run of `together` items. The processes are forked, since a fresh
    interpreter would look for modules in the current folder. So they have the items already, and
    no large message can be left waiting for a process that has been killed.
    """

    def from_position(start: int) -> list[_Result]:
        return list(map(work, items[start : start + together]))

    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(None, context, _become_worker, (from_position,)) as pool:
        try:
            # Not `pool.map`: it cancels what is waiting, and a broken pool then prints an error.
            runs = [pool.submit(_work_from, start) for start in range(0, len(items), together)]
            yield (result for run in runs for result in run.result())
        except BaseException:
            ours = set(multiprocessing.active_children()) - others
            for worker in ours:
                worker.kill()
            for worker in ours:
                worker.join()
            raise


def _become_worker(job: Callable[[int], list[Any]]) -> None:
    """Leave Ctrl-C to the parent, and follow it if it is killed."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    _JOB.set(job)


def _work_from(start: int) -> list[Any]:
    return _JOB.get()(start)


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """make and ninja use the first signal to remove their unfinished files."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_CLEAN_UP)
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
