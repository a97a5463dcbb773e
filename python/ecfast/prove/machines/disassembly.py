# SPDX-License-Identifier: MPL-2.0
"""Checks that an object file holds exactly the instructions and constants that were read.

So whatever the assembler makes of a macro, a comment or a separator, the proof is about its output.
"""

import re
from collections.abc import Collection, Mapping, Sequence

from ecfast.prove.failure import NotProved, require, within
from ecfast.prove.machines.function import ALIGNMENT, LOOP
from ecfast.prove.machines.spelling import normalised
from ecfast.prove.machines.table import Cpu
from ecfast.prove.readers.objects import Object

_FUNCTION_ALIGNMENT = ".p2align 6"


def check_object(
    found: Object,
    functions: Mapping[str, Sequence[str]],
    constants: Mapping[str, int],
    cpu: Cpu,
    local: Collection[str] = (),
) -> None:
    """`functions` are the lines of each symbol, in order and with every macro expanded.

    No other file sees the `local` ones, which come before the calls to them.
    """
    require(found.functions.keys() == functions.keys() - local, "the object has other symbols")
    data = b"".join(value.to_bytes(8, "little") for value in constants.values())
    require(found.constants == data, "the object has other constants")
    code = _Code(found, list(constants), cpu)
    for symbol, lines in functions.items():
        with within(symbol):
            code.match([_FUNCTION_ALIGNMENT])
            start = code.starts[symbol] = code.position
            require(
                start == found.functions.get(symbol, start), "it starts elsewhere in the object"
            )
            code.match(lines)
    require(code.position == len(found.code), "the object has more code")
    require(not code.references, "the object has more references")


class _Code:
    def __init__(self, found: Object, labels: list[str], cpu: Cpu) -> None:
        self.instructions = cpu.disassembler().disasm_lite(found.code, 0)
        self.spelling = cpu.spelling
        self.references = dict(found.references)
        self.labels = {8 * i: label for i, label in enumerate(labels)}
        self.starts: dict[str, int] = {}
        self.position = self.loop = 0

    def match(self, lines: Sequence[str]) -> None:
        for line in lines:
            if line == LOOP:
                self.loop = self.position
            elif line[0] != ".":
                name, _, operand = line.partition(" ")
                place = self.loop if operand == "1b" else self.starts.get(operand, operand)
                expected = self.spelling(f"{name} {place}")
                if (found := self.next()) != expected:
                    raise NotProved(f"the assembler made {found!r} of {line!r}")
            elif alignment := re.fullmatch(ALIGNMENT, line):
                while self.position % (1 << int(alignment[1])):
                    require(self.next().startswith("nop"), "its padding does something")

    def next(self) -> str:
        _, size, mnemonic, operands = next(self.instructions, (0, 0, "", ""))
        require(size, "the object's code ends too soon")
        self.position += size
        if "%rip" in operands:
            label = self.labels.get(self.references.pop(self.position - 4, -1), "?")
            operands = re.sub(r"[-\w]*(?=\(%rip)", label, operands, count=1)
        return normalised(mnemonic, operands)
