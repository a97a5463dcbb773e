# SPDX-License-Identifier: MPL-2.0
"""The CPU that a run uses."""

import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_CPUINFO = Path("/proc/cpuinfo")


def _cpuinfo(field: str) -> str:
    text = _CPUINFO.read_text(errors="replace") if _CPUINFO.exists() else ""
    found = re.search(rf"^{field}\s*: (.+)", text, re.MULTILINE)
    return found[1].strip() if found else ""


def cpu_model() -> str:
    """Return the CPU's own name where the system tells it, and else its architecture."""
    return _cpuinfo("model name") or platform.machine()


def has_ifma() -> bool:
    return "avx512ifma" in _cpuinfo("flags").split()


@contextmanager
def on_cores(count: int) -> Iterator[list[int]]:
    """Keep this thread and what it starts on so many cores. Yield them, or none if we cannot."""
    if sys.platform == "linux":
        allowed = os.sched_getaffinity(0)
        cores = sorted(allowed)[-count:]  # the first one tends to serve more interrupts
        os.sched_setaffinity(0, cores)
        try:
            yield cores
        finally:
            os.sched_setaffinity(0, allowed)
    else:
        yield []


@contextmanager
def one_core() -> Iterator[int | None]:
    """As `on_cores`, for one."""
    with on_cores(1) as cores:
        yield cores[0] if cores else None
