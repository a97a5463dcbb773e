# SPDX-License-Identifier: MPL-2.0
"""The meaning of the AArch64 instructions that kernels use. It is trusted."""

import re

from ecfast.prove.failure import NotProved
from ecfast.prove.machines.kernel import KernelMachine, word_index
from ecfast.prove.model import Op, Word
from ecfast.prove.readers.lines import NUMBER, parts

_HALFWORD = r"#(0x[0-9a-f]{1,4})"


class Aarch64Kernel(KernelMachine):
    """The C flag is held as a "carry" after an addition, and as its opposite, a "borrow", after a
    subtraction. An instruction that takes one for the other is not understood."""

    # x0 and x1 hold the pointers, x18 belongs to the platform, and x29 and x30 to unwinders.
    registers = frozenset({f"x{i}" for i in range(2, 29) if i != 18})
    instructions = frozenset({"ldr", "str", "movz", "movn", "movk", "csel", "extr"})
    instructions |= frozenset({"adds", "adcs", "subs", "sbcs", "mul", "umulh", "and"})
    instructions |= frozenset({"add", "adc", "sub", "sbc", "lsl", "lsr"})

    def read(self, register: str) -> Word:
        return 0 if register == "xzr" else self.known(register)

    def run(self, line: str) -> None:
        name, target, rest = parts(r"(\w+) (x\d+|xzr), (.+)", line)
        if name == "str":
            self.store(self.read(target), rest)
        elif name == "ldr":
            self.set_register(target, self.load(rest))
        elif name.startswith("mov"):
            self.set_register(target, self.constant(name, target, rest))
        elif name in ("lsl", "lsr"):
            x, count = parts(rf"(x\d+), #{NUMBER}", rest)
            word, bits = self.read(x), int(count)
            arguments = (0, word, 64 - bits) if name == "lsl" else (word, 0, bits)
            self.set_register(target, self.result("shr", *arguments))
        else:
            x, y, last = parts(r"(x\d+|xzr), (x\d+|xzr)(?:, (.+))?", rest)
            self.set_register(target, self.compute(name, self.read(x), self.read(y), last))

    def load(self, address: str) -> Word:
        if match := re.fullmatch(rf"\[\\(\w+)\+{NUMBER}\]", address):
            return self.kernel.load(match[1], word_index(match[2]))
        parts(rf"\[sp, {NUMBER}\]", address)
        return self.known(address)

    def store(self, word: Word, address: str) -> None:
        base, offset = parts(rf"\[(\\out\+|sp, ){NUMBER}\]", address)
        if base == "sp, ":
            self.set_slot(address, offset, word)
        else:
            self.kernel.store(word_index(offset), word)

    def constant(self, name: str, target: str, operands: str) -> int:
        if name in ("movz", "movn"):
            value = int(parts(_HALFWORD, operands)[0], 16)
            return value if name == "movz" else value ^ (1 << 64) - 1
        part, shift = (int(each, 0) for each in parts(rf"{_HALFWORD}, lsl #(16|32|48)", operands))
        if name != "movk" or not isinstance(before := self.read(target), int):
            raise NotProved(f"cannot read this {name}")
        return before & ~(0xFFFF << shift) | part << shift

    def compute(self, name: str, x: Word, y: Word, last: str | None) -> Word:
        match name, last:
            case "add" | "adc" | "sub" | "sbc" | "adds" | "adcs" | "subs" | "sbcs", None:
                adding = name.startswith("ad")
                flag = "carry" if adding else "borrow"
                flag_in = self.known(flag) if name[2] == "c" else 0
                word, flag_out = self.kernel.append(
                    "add" if adding else "sub", x, y, flag_in, results=2
                )
                if name.endswith("s"):
                    self.values.pop("borrow" if adding else "carry", None)
                    self.values[flag] = flag_out
                return word
            case "mul" | "umulh", None:
                return self.half_of_product(x, y, high=name == "umulh")
            case "and", None:
                return self.result("and", x, y)
            case "extr", str():
                return self.result("shr", y, x, int(parts(f"#{NUMBER}", last)[0]))
            case "csel", "cs" | "cc":
                flag = "borrow" if "borrow" in self.values else "carry"
                pair = (x, y) if (last == "cs") == (flag == "carry") else (y, x)
                return self.result("select", self.known(flag), *pair)
        raise NotProved(f"cannot read this {name}")

    def half_of_product(self, x: Word, y: Word, high: bool) -> Word:
        """A mul and an umulh of the same words are one operation. A mul alone wraps on purpose."""
        ops = self.kernel.ops
        if not high:
            return self.result("mullo", x, y)
        product = self.kernel.append("mul", x, y, results=2)
        if len(ops) > 1 and (ops[-2].code, ops[-2].args) == ("mullo", (x, y)):
            ops[-2:] = [Op("mul", (ops[-2].results[0], product[1]), (x, y))]
        return product[1]
