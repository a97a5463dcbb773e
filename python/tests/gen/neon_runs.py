# SPDX-License-Identifier: MPL-2.0
"""Runs instructions of the NEON back end in Unicorn, and in the prover's model on integers."""

import random
import re
import subprocess
from itertools import accumulate

import lief
import unicorn
from unicorn import arm64_const

from ecfast.prove.machines.aarch64_limb_block import Half
from ecfast.prove.machines.x86_64_lane_kernel import ONES, OPERATIONS
from platforms.triples import CLANG

_CODE, _STATE, _ARGUMENT, _STACK, _END = (i << 16 for i in range(1, 6))
_ELEMENTS = 8  # no routine has a longer state
_EDGES = 0, 1, 2**31 - 1, 2**31, 2**32 - 1
# What may stand for a number, by the text before it. The first that matches counts.
_NUMBERS = {
    r"[vwx]$": [2, 3, 4, 19],
    r"s\[$": range(4),
    r"d\[$": range(2),
    r"^ext": range(0, 16, 4),
    r"^mvni.*lsl": range(0, 32, 8),
    r"^movk.*lsl": [0, 16],
    r"^m\w+i ": range(256),
    r"^mov": range(1 << 16),
    r"^and": [(1 << bits) - 1 for bits in range(1, 32)],
    r"^(orr|lsr)": [31, 32, 32],
    r"2d|x\d": range(1, 64),
    r"": range(1, 32),
}


def _signed(x, bits):
    return (x + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


class Integers:
    """A domain with no memory."""

    def constant(self, value):
        return value

    def computed(self, code, x, *others):
        if code == "extend":
            return _signed(x, 32) & ONES
        return (
            (_signed(x, 64) >> others[0]) & ONES if code == "sar" else OPERATIONS[code](x, *others)
        )


def value_of(lane):
    return lane if isinstance(lane, int) else lane.word >> 32 * lane.is_high & 2**32 - 1


def random_lanes(count, rng):
    """Of one of the kinds that the model tells apart, or of a mixture of them."""

    def word():
        return Half(rng.getrandbits(32) << 32 | rng.choice([*_EDGES, *[rng.getrandbits(32)] * 5]))

    kinds = [
        lambda: (low := word(), Half(low.word, is_high=True)),
        lambda: (word(), rng.choice([word(), 0, None, Half(word().word, is_high=True)])),
        lambda: rng.choices([0, 2**32 - 1], k=2),
        lambda: [rng.randrange(-31, 32) % 2**32 for _ in range(2)],
    ]
    kind = rng.choice([*kinds, lambda: rng.choice(kinds)()])
    return tuple(lane for _ in range(count // 2) for lane in kind())


def instance_of(form, rng):
    line, *pieces = form.split("_")
    for piece in pieces:
        choices = next(x for pattern, x in _NUMBERS.items() if re.search(pattern, line))
        line += f"{rng.choice(choices)}{piece}"
    return line


def assembled(lines, folder):
    """None if the assembler refuses them."""
    command = [*CLANG, "--target=aarch64-linux-gnu", "-c", "-xassembler", "-", "-o", folder / "o"]
    if subprocess.run(command, input="\n".join(lines).encode(), capture_output=True).returncode:
        return None
    binary = lief.parse(str(folder / "o"))
    return bytes(binary.get_section(".text").content)


class Cpu:
    """A register is a bank and a number, and holds a list of lanes."""

    def __init__(self):
        self._cpu = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        self._cpu.mem_map(_CODE, _END - _CODE)
        self._next = _CODE  # Unicorn would not notice new code at an old address

    @staticmethod
    def _named(register):
        return getattr(arm64_const, f"UC_ARM64_REG_{'XQ'[register[0] == 'v']}{register[1]}")

    def set(self, register, lanes):
        self._cpu.reg_write(self._named(register), sum(x << 32 * i for i, x in enumerate(lanes)))

    def get(self, register):
        value = self._cpu.reg_read(self._named(register))
        return [value >> 32 * i & 2**32 - 1 for i in range(4 if register[0] == "v" else 2)]

    def run(self, code):
        start, self._next = self._next, self._next + len(code)
        self._cpu.mem_write(start, code)
        self._cpu.emu_start(start, self._next)

    def elements_after(self, lines, text, folder):
        """The values that a block of that file leaves in a seeded state, or None if it fails."""
        widths = list(map(int, re.findall(r"(\d+) \[-?0x\w+, ", text)))
        shifts, size = list(accumulate(widths[:-1], initial=0)), 8 * -(-len(widths) // 2)
        rng = random.Random(1)
        for start in range(_ELEMENTS):
            for area in _STATE, _ARGUMENT:
                # The first lane after an argument's elements is a bit.
                limbs = [1, *(rng.getrandbits(20) for _ in widths[1:])]
                data = b"".join(x.to_bytes(4, "little") for x in limbs)
                self._cpu.mem_write(area + start * size, data)
        self.set(("x", 0), [_STATE])
        self.set(("x", 1), [_ARGUMENT])
        self._cpu.reg_write(arm64_const.UC_ARM64_REG_SP, _STACK)
        if (code := assembled(lines, folder)) is None:
            return None
        try:
            self.run(code)
        except unicorn.UcError:
            return None
        state = memoryview(self._cpu.mem_read(_STATE, _ELEMENTS * size)).cast("i")
        return [
            sum(x << shift for x, shift in zip(state[i * size // 4 :], shifts, strict=False))
            for i in range(_ELEMENTS)
        ]
