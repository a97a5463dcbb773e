# SPDX-License-Identifier: MPL-2.0
"""Reads an emitted x86-64 file back, following registers, flags and the stack.

The meaning given here to each instruction is trusted. A line that is not understood is a failure,
and so is reading a register, a flag or a slot whose value is not known.
"""

import re
from collections.abc import Iterator

from ..ir import Opcode, Word
from .failure import NotProved, require, within
from .model import Call, Claim, Kernel, Module, Place, Representation, code_lines, parts, until

_CALLEE_SAVED = {"%rbx", "%rbp", "%r12", "%r13", "%r14", "%r15"}
_REGISTERS = _CALLEE_SAVED | {"%rax", "%rcx", "%rdx", "%r8", "%r9", "%r10", "%r11"}
_NUMBER = r"(0|[1-9]\d*)"  # a leading zero would mean octal

# Opcode, the flag that comes in, the flag that goes out, and whether the other flag survives.
_WITH_CARRY: dict[str, tuple[Opcode, str | None, str, bool]] = {
    "add": ("add", None, "CF", False),
    "adc": ("add", "CF", "CF", False),
    "adcx": ("add", "CF", "CF", True),
    "adox": ("add", "OF", "OF", True),
    "sub": ("sub", None, "CF", False),
    "sbb": ("sub", "CF", "CF", False),
}


class _Macro:
    """Runs the body of one macro. It starts knowing nothing of the registers or flags."""

    def __init__(self, kernel: Kernel, constants: dict[str, int]) -> None:
        self.kernel = kernel
        self.constants = constants
        self.values: dict[str, Word] = {}  # registers, stack slots, CF and OF
        self.stack_bytes = 0

    def read(self, operand: str) -> Word:
        if match := re.fullmatch(rf"{_NUMBER}\+\\(\w+)", operand):
            require(int(match[1]) % 8 == 0, f"{operand} is not a whole word")
            return self.kernel.load(match[2], int(match[1]) // 8)
        if re.fullmatch(rf"\$-?{_NUMBER}", operand):
            require(-(1 << 31) <= int(operand[1:]) < 1 << 31, f"{operand} is too wide")
            return int(operand[1:]) % (1 << 64)
        if operand in self.constants:
            return self.constants[operand]
        require(operand in self.values, f"the value of {operand} is not known")
        return self.values[operand]

    def write(self, operand: str, word: Word) -> None:
        if match := re.fullmatch(rf"{_NUMBER}(\+\\out|\(%rsp\))", operand):
            require(int(match[1]) % 8 == 0, f"{operand} is not a whole word")
            if match[2] == "+\\out":
                self.kernel.store(int(match[1]) // 8, word)
                return
            self.stack_bytes = max(self.stack_bytes, int(match[1]) + 8)
        else:
            require(operand in _REGISTERS, f"writes to {operand}")
        self.values[operand] = word

    def compute(self, target: str, code: Opcode, *args: Word) -> None:
        self.write(target, self.kernel.append(code, *args)[0])

    def forget_flags(self) -> None:
        self.values.pop("CF", None)
        self.values.pop("OF", None)

    def run(self, line: str) -> None:
        read = self.read
        match re.split(",? ", line):
            case ["mov", source, target]:
                self.write(target, read(source))
            case ["mulx", source, low, high]:
                results = self.kernel.append("mul", read("%rdx"), read(source), results=2)
                self.write(low, results[0])
                self.write(high, results[1])
            case [name, source, target] if name in _WITH_CARRY:
                code, flag_in, flag_out, keeps_other = _WITH_CARRY[name]
                carry = read(flag_in) if flag_in else 0
                word, carry = self.kernel.append(code, read(target), read(source), carry, results=2)
                if not keeps_other:
                    self.forget_flags()
                self.write(target, word)
                self.values[flag_out] = carry
            case ["xor", source, target] if source == target:
                self.write(target, 0)
                self.values.update(CF=0, OF=0)
            case ["cmovc", source, target]:
                self.compute(target, "select", read("CF"), read(source), read(target))
            case ["cmovnc", source, target]:
                self.compute(target, "select", read("CF"), read(target), read(source))
            case ["and" | "imul" as name, source, target]:
                self.compute(
                    target, "and" if name == "and" else "mullo", read(target), read(source)
                )
                self.forget_flags()
            case ["shr", count, target]:
                self.compute(target, "shr", read(target), 0, read(count))
                self.forget_flags()
            case ["shl", count, target] if isinstance(bits := read(count), int):
                self.compute(target, "shr", 0, read(target), 64 - bits)
                self.forget_flags()
            case ["shrd", count, high, target]:
                self.compute(target, "shr", read(target), read(high), read(count))
                self.forget_flags()
            case _:
                raise NotProved(f"cannot read {line!r}")


def read_x86(text: str, representation: Representation) -> Module:
    require(representation.word_bits == 64 and not representation.binary, "this is not its field")
    lines = code_lines(text)
    opening = ['#include "ecfast_platform.h"', "#if ECFAST_X86_64", ".section .rodata"]
    require(until(lines, ".balign 8") == opening, "the file does not open as expected")
    pairs = [parts(r"(\.L\w+): \.quad 0x([0-9a-f]{16})", line) for line in until(lines, ".text")]
    constants = {f"{label}(%rip)": int(value, 16) for label, value in pairs}
    blocks = iter(until(lines, "#endif"))
    require(not any(lines), "there is code after #endif")

    module = Module()
    macros: dict[str, _Macro] = {}
    for line in blocks:
        (comment,) = parts(r"/\* (.+) \*/", line)
        kind, name, params = parts(r"\.(macro|globl) (\w+)(?: out, (.+))?", next(blocks, ""))
        require((kind == "macro") == (params is not None), f"{name} has the wrong parameters")
        with within(name):
            if kind == "macro":
                claim = Claim.read(comment, params.split(", "), representation.modulus)
                macros[name] = _Macro(Kernel(claim, representation.words), constants)
                module.kernels[name] = macros[name].kernel
                for instruction in until(blocks, ".endm"):
                    macros[name].run(instruction)
            elif body := _function_body(blocks, name):
                module.routines[name] = _read_routine(body, macros, 8 * representation.words)
    return module


def _function_body(lines: Iterator[str], name: str) -> list[str]:
    """A function's instructions, or none for the table lookup, which is not arithmetic."""
    opening = [f".hidden {name}", f".type {name}, @function", ".p2align 6"]
    require(until(lines, f"{name}:") == opening, "the function does not open as expected")
    body = until(lines, f".size {name}, .-{name}")
    body = [line for line in body if not re.fullmatch(r"\.cfi_[\w ,%-]+", line)]
    require(body[:1] == ["endbr64"] and body[-1:] == ["ret"], "no endbr64 or no ret")
    return [] if name.endswith("_lookup") else body[1:-1]


def _read_routine(body: list[str], macros: dict[str, _Macro], size: int) -> list[Call]:
    saved = set()
    while match := re.fullmatch(r"push (%\w+)", body[0]):
        require(body[-1] == f"pop {match[1]}", f"{match[1]} is not restored")
        saved.add(match[1])
        body = body[1:-1]
    frame = 0
    if match := re.fullmatch(rf"sub \${_NUMBER}, %rsp", body[0]):
        require(body[-1] == f"add ${match[1]}, %rsp", "the stack pointer is not restored")
        frame, body = int(match[1]), body[1:-1]

    uses = [parts(r"(\w+) ([^/]+) /\* [^/]+(?:/ 2)? \*/", line) for line in body]
    require(macros.keys() >= {name for name, _ in uses}, "uses a macro that is not defined")
    spills = max(macros[name].stack_bytes for name, _ in uses)
    require(spills <= frame, "a kernel's slots lie outside the frame")
    changed = {register for name, _ in uses for register in macros[name].values}
    require(changed & _CALLEE_SAVED <= saved, "a callee-saved register is changed and not saved")

    def place(operand: str) -> Place:
        offset, base = parts(rf"{_NUMBER}\(%(rdi|rsi|rsp)\)", operand)
        index, rest = divmod(int(offset) - spills * (base == "rsp"), size)
        require(index >= 0 and rest == 0, f"{operand} does not start at an element")
        require(base != "rsp" or int(offset) + size <= frame, f"{operand} is outside the frame")
        return {"rdi": "state", "rsi": "argument", "rsp": "temporary"}[base], index

    places = [(name, [place(each) for each in operands.split(", ")]) for name, operands in uses]
    return [Call(name, output, tuple(inputs)) for name, (output, *inputs) in places]
