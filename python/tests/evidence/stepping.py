# SPDX-License-Identifier: MPL-2.0
"""Every instruction of a call, and the registers that its addresses come from, on the real CPU."""

import hashlib
import os
import struct
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import capstone

from evidence.driver import drive

_STEP = struct.Struct("<17Q16s")  # as in stepping.h
_REGISTERS = [*(f"r{i}" for i in range(8, 16)), "rdi", "rsi", "rbp", "rbx", "rdx", "rax", "rcx"]
_REGISTERS += ["rsp", "rip"]
_DISASSEMBLER = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
_DISASSEMBLER.detail = True


@cache
def _addressing(code):
    """An address from any other register, as in a gather, is an error."""
    instruction = next(_DISASSEMBLER.disasm(code, 0))
    memory = [x.mem for x in instruction.operands if x.type == capstone.x86.X86_OP_MEM]
    if instruction.mnemonic in ("lea", "nop"):
        memory = []
    names = [instruction.reg_name(x) for each in memory for x in (each.base, each.index) if x]
    return [_REGISTERS.index(name) for name in ("rip", "rsp", *names)]


def distinct_steps(build, backend, curve, function, fault="none", samples=2):
    """How many different sequences of instructions the samples take, and how many of addresses."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "steps")
        with mock.patch.dict(os.environ, TEST_STEPS=str(path)):
            found = drive(
                [build.driver(backend)], "steps", backend, [curve], [function], fault, samples
            )
        [counts], instructions, addresses = found.values(), set(), set()
        with path.open("rb") as file:
            for count in counts:
                assert count > 10_000
                steps = _STEP.iter_unpack(file.read(count * _STEP.size))
                used = [[step[i] for i in _addressing(step[-1])] for step in steps]
                instructions.add(hashlib.sha256(repr([x[0] for x in used]).encode()).digest())
                addresses.add(hashlib.sha256(repr(used).encode()).digest())
    return len(instructions), len(addresses)
