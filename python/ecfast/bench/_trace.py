# SPDX-License-Identifier: MPL-2.0
"""Costs the timed calls of an AArch64 program: qemu traces them, and llvm-mca models a core."""

import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._toolbox.processes import results_of

TRIPLE = "aarch64-linux-gnu"
QEMU, DISASSEMBLER, ANALYSER = TOOLS = "qemu-aarch64", "llvm-mc-19", "llvm-mca-19"

_READS_THE_COUNTER = re.compile(r"d53be0[45][0-9a-f]")  # mrs of cntvct_el0, as the timer does
_PIECE = 50_000  # instructions; llvm-mca holds all of its input in memory
_STRETCHES, _STRETCH = 50, 4_000

Trace = list[str]
"""Each instruction that ran, in hexadecimal."""


@dataclass(frozen=True)
class Core:
    name: str  # as llvm-mca has it
    title: str
    emulated: str  # the CPU of qemu's that a library takes for this one


def traced(
    core: Core, command: Sequence[str | Path], env: Mapping[str, str] | None
) -> tuple["subprocess.CompletedProcess[bytes]", list[Trace]]:
    """Run a timer. Return also what ran between each two of its readings of the counter."""
    emulator = [QEMU, "-L", f"/usr/{TRIPLE}", "-cpu", core.emulated, "-d", "in_asm,exec,nochain"]
    complaints: list[bytes] = []
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [*emulator, *command], env=env, stdout=output, stderr=subprocess.PIPE
        ) as process:
            assert process.stderr
            calls = list(_calls(_blocks(process.stderr, complaints)))
        output.seek(0)
        texts = output.read(), b"".join(complaints)
    return subprocess.CompletedProcess(command, process.returncode, *texts), calls


def _blocks(log: Iterable[bytes], other_lines: list[bytes]) -> Iterator[tuple[Trace, bool]]:
    """Each straight run of instructions as it is entered, and whether it reads the counter.

    qemu lists a block when it translates it, just before the first line that says that it ran.
    """
    known: dict[bytes, tuple[Trace, bool]] = {}
    listed: Trace = []
    for line in log:
        if line.startswith(b"Trace "):
            if listed:
                known[line] = listed, any(map(_READS_THE_COUNTER.match, listed))
                listed = []
            yield known[line]
        elif line.startswith(b"0x"):
            listed.append(line.split()[1].decode())
        elif not line.startswith((b"---", b"IN:", b"\n")):
            other_lines.append(line)


def _calls(blocks: Iterable[tuple[Trace, bool]]) -> Iterator[Trace]:
    call: Trace | None = None
    for block, reads_the_counter in blocks:
        if not reads_the_counter:
            if call is not None:
                call += block
        elif call is None:
            call = []
        else:
            yield call
            call = None


def sample_of(trace: Trace) -> Trace:
    """Evenly spread stretches, for a trace that would take minutes to cost."""
    stride = max(len(trace) // _STRETCHES, _STRETCH)
    return [x for start in range(0, len(trace), stride) for x in trace[start : start + _STRETCH]]


def cycles(core: Core, trace: Trace, *, lenient: bool = False) -> int:
    """As modelled, with every load hitting the first cache and every branch foreseen.

    With `lenient`, an instruction that the model lacks, such as an atomic one, costs nothing.
    """
    texts = _disassembled(set(trace))

    def of_piece(start: int) -> int:
        command = [ANALYSER, f"-mcpu={core.name}", "-iterations=1", "-all-views=false"]
        command += ["-skip-unsupported-instructions=lack-sched"] * lenient
        lines = "\n".join(texts[each] for each in trace[start : start + _PIECE])
        return int(
            re.findall(r"Total Cycles: +(\d+)", _output([*command, "-summary-view"], lines))[0]
        )

    with results_of(of_piece, range(0, len(trace), _PIECE)) as counts:
        return sum(counts)


def _disassembled(instructions: set[str]) -> dict[str, str]:
    """A call becomes a jump, since the callee follows. The model would charge it 100 cycles."""
    words = list(instructions)
    octets = (f"{octet:#x}" for word in words for octet in bytes.fromhex(word)[::-1])
    listing = _output([DISASSEMBLER, "-disassemble"], " ".join(octets))
    lines = re.findall(r"(?m)^\t([a-z].*)", re.sub(r"\tbl(r?)\t", r"\tb\1\t", listing))
    return dict(zip(words, lines, strict=True))


def _output(command: Sequence[str], text: str) -> str:
    target = "-mtriple" if command[0] == ANALYSER else "-triple"
    arguments = [*command, f"{target}={TRIPLE}", "-mattr=+v8.5a,+sha3,+aes,+sve2"]
    finished = subprocess.run(arguments, input=text, text=True, capture_output=True, check=False)
    if finished.returncode != 0:
        lines = (x for x in finished.stderr.splitlines() if not x.startswith("warning:"))
        raise ToolError(f"{command[0]} failed: {' '.join(' '.join(lines).split())}")
    return finished.stdout
