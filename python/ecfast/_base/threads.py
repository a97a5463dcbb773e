# SPDX-License-Identifier: MPL-2.0
"""Runs calls in other threads: to use more cores, and so that a long one can be interrupted.

Python handles a signal only in the main thread, and only between calls into C. A caller that waits
here is free to take it. The calls that are under way then run to their end unheeded, in threads
that do not hold up the exit of the process, and no further one starts. Where no thread can be
had, the caller does the work itself.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A signal that the system hands to another thread does not end a wait.
_POLL_SECONDS = 0.1
# The core hashes this much in a small fraction of a second.
_MOST_BYTES_UNINTERRUPTED = 1 << 22


def map_in_threads(
    function: Callable[[_Item], _Result], items: Sequence[_Item], threads: int
) -> list[_Result]:
    """Return the results in order, or raise what the earliest failing item raised."""
    import queue
    import threading

    waiting: queue.SimpleQueue[int] = queue.SimpleQueue()
    finished: queue.SimpleQueue[None] = queue.SimpleQueue()
    stop = threading.Event()
    results: dict[int, _Result] = {}
    errors: dict[int, BaseException] = {}

    def work() -> None:
        while not stop.is_set() and (index := waiting.get()) < len(items):
            try:
                results[index] = function(items[index])
            except BaseException as error:
                errors[index] = error
                stop.set()
        finished.put(None)

    threads = min(threads, len(items))
    # Each thread ends at the first index that is past the items.
    for index in range(len(items) + threads):
        waiting.put(index)
    try:
        started = 0
        # A cap on memory or on processes may allow fewer threads, or none.
        with suppress(RuntimeError, MemoryError):
            while started < threads:
                threading.Thread(target=work, name="ecfast", daemon=True).start()
                started += 1
        if started == 0:
            return [function(item) for item in items]
        while started:
            try:
                finished.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            started -= 1
    finally:
        stop.set()
    if errors:
        raise errors[min(errors)]
    return [results[index] for index in range(len(items))]


def on_message(message: bytes, call: Callable[..., _Result], *arguments: object) -> _Result:
    """Make a call in which the core hashes the whole message."""
    if len(message) <= _MOST_BYTES_UNINTERRUPTED:
        return call(*arguments)
    return interruptibly(lambda: call(*arguments))


def interruptibly(call: Callable[[], _Result]) -> _Result:
    """Make one call that releases the GIL and ends by itself within seconds."""
    return map_in_threads(lambda each: each(), [call], 1)[0]
