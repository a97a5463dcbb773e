# SPDX-License-Identifier: MPL-2.0
"""Compiles a lane kernel for AVX2 or AVX-512.

Its operands come in POINTERS. rdi is the routine's state, in which it spills, and rsi the mask.
"""

import re
from dataclasses import dataclass

from ecfast.gen.backends.vector_allocation import VectorRegisters
from ecfast.gen.backends.x86_64_kernel import constant_label
from ecfast.gen.lanes.ir import Vector
from ecfast.gen.lanes.limbs import Limbs
from ecfast.gen.lanes.plan import Kernel

POINTERS = ("%rax", "%rcx", "%rdx", "%r8", "%r9", "%r10", "%r11")

_COMMUTING = {"add": "vpaddq", "and": "vpand", "mul": "vpmuldq", "mulu": "vpmuludq"}
_SHIFTS = {"shl": "vpsllq", "shr": "vpsrlq"}
_HALVES = {"low": "vpmadd52luq", "high": "vpmadd52huq"}
_SELECT_BY_FIRST = 0xCA  # the truth table of vpternlogq


@dataclass(frozen=True)
class Compiled:
    lines: list[str]
    spill_bytes: int

    @property
    def constants(self) -> set[int]:
        return {int(x, 16) for x in re.findall(r"\.L([0-9a-f]{16})", "\n".join(self.lines))}

    @property
    def registers(self) -> set[int]:
        return set(map(int, re.findall(r"%[yz]mm(\d+)", "\n".join(self.lines))))


def compile_lane_kernel(kernel: Kernel, limbs: Limbs, spill_start: int) -> Compiled:
    """Only the first 16 registers can be blended by an immediate."""
    wide, stride = limbs.multiplier.halves, 8 * limbs.multiplier.lanes
    kind = "%zmm" if kernel.lanes == 8 else "%ymm"
    count = 32 if wide and not any(op.code == "blend" for op in kernel.ops) else 16
    move = "vmovdqa64" if wide else "vmovdqa"

    def limb(param: int, index: int, lane: int = 0) -> str:
        return f"{stride * index + 8 * lane}({POINTERS[param]})"

    def address(x: Vector) -> str | None:
        if x.code == "mask" and not x.immediates:
            return "0(%rsi)"
        return limb(*x.immediates) if x.code == "memory" else None

    def load(x: Vector, name: str) -> str:
        if x.code != "constant":
            return f"vpbroadcastq {'0(%rsi)' if x.code == 'mask' else limb(*x.immediates)}, {name}"
        if x.immediates == (0,):
            return f"{'vpxorq' if wide else 'vpxor'} {name}, {name}, {name}"
        return f"vpbroadcastq {constant_label(x.immediates[0])}(%rip), {name}"

    names = [f"{kind}{i}" for i in range(count)]
    registers = VectorRegisters(
        kernel.ops, names, load, address, lambda i: f"{spill_start + stride * i}(%rdi)", move
    )
    for op in kernel.ops:
        registers.begin(op)
        if op.code == "store":
            line = f"{move} {registers.register(op.args[0])}, {limb(*op.immediates)}"
            registers.release(op)
        else:
            line = _instruction(op, registers, wide)
        registers.lines.append(line)
    return Compiled(registers.lines, stride * registers.spills)


def _instruction(op: Vector, registers: VectorRegisters, wide: bool) -> str:
    def pair(x: Vector, y: Vector, *, commutes: bool) -> str:
        """In the assembler's order. The one that is needed again later is the one to keep."""
        if commutes:
            x, y = sorted(
                (x, y),
                key=lambda v: (
                    not registers.is_held(v) and bool(registers.in_memory(v)),
                    registers.next_use(v),
                ),
            )
        first = registers.register(x)
        return f"{registers.anywhere(y)}, {first}"

    code, args = op.code, op.args
    if code in _SHIFTS:
        start = f"{_SHIFTS[code]} ${op.immediates[0]}, {registers.register(args[0])}"
    elif code in _HALVES:
        start = f"{_HALVES[code]} {pair(*args[1:], commutes=True)}"
        return f"{start}, {registers.result(op, args[0])}"
    elif code == "select" and wide:
        start = f"vpternlogq ${_SELECT_BY_FIRST}, {pair(args[1], args[0], commutes=False)}"
        return f"{start}, {registers.result(op, args[2])}"
    elif code == "select":
        start = f"vblendvpd {registers.register(args[2])}, {pair(*args[:2], commutes=False)}"
    elif code == "blend":
        halves = sum(3 << 2 * lane for lane in range(4) if op.immediates[0] >> lane & 1)
        start = f"vpblendd ${halves}, {pair(*args, commutes=False)}"
    elif code == "sub":
        start = f"vpsubq {pair(*args, commutes=False)}"
    else:
        name = _COMMUTING[code] + "q" * (wide and code == "and")
        start = f"{name} {pair(*args, commutes=True)}"
    return f"{start}, {registers.result(op)}"
