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


def cpu_model() -> str:
    """Return the CPU's own name where the system tells it, and else its architecture."""
    text = _CPUINFO.read_text(errors="replace") if _CPUINFO.exists() else ""
    model = re.search(r"^model name\s*: (.+)", text, re.MULTILINE)
    return model[1].strip() if model else platform.machine()


@contextmanager
def one_core() -> Iterator[int | None]:
    """Keep the programs that this thread starts on one core. Yield it, or None if we cannot."""
    if sys.platform == "linux":
        allowed = os.sched_getaffinity(0)
        core = max(allowed)  # the first one tends to serve more interrupts
        os.sched_setaffinity(0, {core})
        try:
            yield core
        finally:
            os.sched_setaffinity(0, allowed)
    else:
        yield None
