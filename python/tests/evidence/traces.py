# SPDX-License-Identifier: MPL-2.0
"""Every instruction and data address of a call, as Valgrind's Lackey records them."""

import hashlib
import re
import tempfile
from pathlib import Path

from evidence.driver import drive


def record(build, backend, curve, function, fault="none", samples=4):
    """One trace for each set of secrets, from a core that has no marks for Valgrind.

    A trace is text with a line "KIND ADDRESS,SIZE" for each event. The kind is I for an
    instruction, or L, S or M for a load, a store or both.
    """
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        lackey = ["valgrind", "--tool=lackey", "--basic-counts=no", "--trace-mem=yes"]
        command = [*lackey, f"--log-file={log}", build.driver(backend, for_valgrind=True)]
        drive(command, "trace", backend, [curve], [function], fault, samples)
        traces = re.findall(rb"\* begin\n([^*]+)\*\*\d+\*\* end\n", log.read_bytes())
    assert len(traces) == samples
    return traces


def distinct(traces):
    """How many different sequences of instructions the traces hold, and how many of all events."""
    instructions = {hashlib.sha256(re.sub(rb"\n [LSM].*", b"", trace)).digest() for trace in traces}
    return len(instructions), len(set(traces))
