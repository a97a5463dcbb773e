# SPDX-License-Identifier: MPL-2.0
"""Turns a kernel into AArch64 instructions. There is one flag, so chains must not overlap."""

from ecfast.gen.backends.allocation import Allocator, Listing
from ecfast.gen.kernels.ir import Op, Var, Word
from ecfast.gen.kernels.multiword import split_words

# x0 and x1 hold a routine's pointers, x18 belongs to the platform, and x29 and x30 to unwinders.
CALLER_SAVED = tuple(f"x{i}" for i in range(2, 18))
CALLEE_SAVED = tuple(f"x{i}" for i in range(19, 29))


def compile_kernel(ops: list[Op], params: str) -> Listing:
    return _Aarch64(ops, params, CALLER_SAVED + CALLEE_SAVED).compile()


class _Aarch64(Allocator):
    def select_instruction(self, position: int, op: Op) -> list[str]:
        match op.code, op.args:
            case "load", _:
                param, index = op.literal(0), op.literal(1)
                self.memory_of[op.results[0]] = f"[\\{self.params[param]}+{8 * index}]"
                return []
            case "store", (_, x):
                self.emit("str", self.in_register(x), f"[\\out+{8 * op.literal(0)}]")
                return []
            case "mul", (x, y):
                operands = self.in_register(x), self.in_register(y)
                low, high = (bool(self.uses[half]) for half in op.results)
                first = self.fresh()
                if low:
                    self.emit("mul", first, *operands)
                return [first, *(self.compute("umulh", x, y) if high else ())]
            case "mullo", (x, y):
                return self.compute("mul", x, y)
            case "add" | "sub", (x, y, carry):
                # More of a wide core's pipelines can run the forms that set no flag.
                name = op.code if carry == 0 else {"add": "adc", "sub": "sbc"}[op.code]
                return self.compute(name + "s" * bool(self.uses[op.results[1]]), x, y)
            case "and", (x, y):
                return self.compute("and", x, y)
            case "shr", (low, high, _):
                return self.shifted(low, high, op.literal(2))
            case "select", (bit, x, y):
                # A subtraction sets the flag when it does not borrow.
                borrows = any(bit in each.results for each in self.ops if each.code == "sub")
                return self.compute("csel", x, y, last="cc" if borrows else "cs")
        raise ValueError(f"AArch64 has no instruction for {op.code}")

    def shifted(self, low: Word, high: Word, count: int) -> list[str]:
        """On Arm's cores extr takes three cycles, and a pipeline that could multiply."""
        if low == 0:
            return self.compute("lsl", high, last=f"#{64 - count}")
        if high == 0:
            return self.compute("lsr", low, last=f"#{count}")
        return self.compute("extr", high, low, last=f"#{count}")

    def compute(self, instruction: str, *words: Word, last: str = "") -> list[str]:
        operands = list(map(self.in_register, words))
        self.release_expired(*words)
        result = self.fresh()
        self.emit(instruction, result, *operands, *filter(None, [last]))
        return [result]

    def in_register(self, word: Word) -> str:
        if word == 0:
            return "xzr"
        if word not in self.register_of:
            register = self.register_of[word] = self.fresh()
            if isinstance(word, Var):
                self.emit("ldr", register, self.memory_of[word])
            else:
                self.load_constant(register, word)
        return self.register_of[word]

    def load_constant(self, register: str, value: int) -> None:
        """Starts from the low 16 bits under all zeros or all ones, and corrects the other parts."""
        low, *parts = split_words(value, 16, 4)
        fill = 0xFFFF if parts.count(0xFFFF) > parts.count(0) else 0
        self.emit("movn" if fill else "movz", register, f"#{low ^ fill:#x}")
        for i, part in enumerate(parts, 1):
            if part != fill:
                self.emit("movk", register, f"#{part:#x}", f"lsl #{16 * i}")

    def store_in_slot(self, register: str, offset: int) -> str:
        self.emit("str", register, f"[sp, {offset}]")
        return f"[sp, {offset}]"
