# SPDX-License-Identifier: MPL-2.0
"""One spelling for an instruction, whether it comes from the source or from the disassembler.

The source's is turned into the disassembler's. On x86-64 that states the size of the operands.
"""

import re
from functools import lru_cache

_X86_NAMES = {"cmovc": "cmovbq", "cmovnc": "cmovaeq", "jnz": "jne", "endbr64": "endbr64"}
_COMMUTING = {"vpaddq", "vpand", "vpmuldq", "vpmuludq"}  # Clang takes the order that is shorter
_INTEGER = r"-?(?:0x[0-9a-f]+|\d+)"
_SUM = re.compile(rf"(?<![\w.]){_INTEGER}(?:\+{_INTEGER})?(?![\w.])")

# The aliases that the disassembler prefers.
_ARM_ALIASES = [
    (r"hint 34", "bti c"),
    (r"subs (\w+), xzr, (\w+)", r"negs \1, \2"),
    (r"sbcs (\w+), xzr, (\w+)", r"ngcs \1, \2"),
    (r"sub (\w+), xzr, (\w+)", r"neg \1, \2"),
    (r"sbc (\w+), xzr, (\w+)", r"ngc \1, \2"),
    (r"extr (\w+), (\w+), \2, (\d+)", r"ror \1, \2, \3"),
    (r"(csel .+), cs", r"\1, hs"),
    (r"(csel .+), cc", r"\1, lo"),
    (r"movz (.+)", r"mov \1"),
]


@lru_cache(maxsize=1 << 17)
def normalised(mnemonic: str, operands: str) -> str:
    """With numbers in decimal modulo 2^64, and with no offset of 0."""
    text = _SUM.sub(
        lambda match: str(sum(int(term, 0) for term in match[0].split("+")) % 2**64),
        operands.replace("#", ""),
    )
    text = re.sub(r"(?<![\w.])0\(", "(", text).replace(", 0]", "]")
    if mnemonic in _COMMUTING and "(" not in text:
        *sources, result = text.split(", ")
        text = ", ".join([*sorted(sources), result])
    return f"{mnemonic} {text}".strip()


@lru_cache(maxsize=1 << 17)
def x86_spelling(line: str) -> str:
    name, _, operands = re.sub(",(?! )", ", ", line).partition(" ")
    return normalised(_X86_NAMES.get(name, name if name[0] == "v" else f"{name}q"), operands)


@lru_cache(maxsize=1 << 17)
def aarch64_spelling(line: str) -> str:
    name, _, operands = line.partition(" ")
    text = normalised(name, operands)
    if match := re.fullmatch(r"movn (\w+), (\d+)", text):
        return f"mov {match[1]}, {~int(match[2]) % 2**64}"
    if match := re.fullmatch(r"mov (w\d+), (\d+)", text):  # the disassembler gives it a sign
        return f"mov {match[1]}, {((int(match[2]) ^ 2**31) - 2**31) % 2**64}"
    for pattern, alias in _ARM_ALIASES:
        if match := re.fullmatch(pattern, text):
            return match.expand(alias)
    return text
