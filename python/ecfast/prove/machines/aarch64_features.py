# SPDX-License-Identifier: MPL-2.0
"""The features that an AArch64 instruction needs, as Arm's manual gives them. It is trusted.

SVE and SME reuse mnemonics such as add, ldr and mov. So the group of the encoding is read from the
bytes, by the top level of the manual's index, and the mnemonic counts only within that group.
"""

import re

from ecfast.prove.failure import require

PADDING = re.compile(rb"\x1f\x20\x03\xd5")  # nop

# The mnemonics, as the disassembler spells them, that have only forms of Armv8.0 in each group.
_MNEMONICS = {
    "immediate": {"add", "sub", "subs", "mov", "movk", "extr", "ror", "and", "sxtw"}
    | {"lsl", "lsr", "asr"},
    "register": {"adds", "adcs", "subs", "sbcs", "negs", "ngcs", "mul", "umulh", "and", "orr"}
    | {"add", "adc", "sub", "sbc", "neg", "ngc", "smull", "smaddl", "csel", "mov"},
    "branch": {"b.ne", "ret", "bti"},  # bti is a hint, so a no-op on a CPU that does not know it
    "memory": {"ldr", "str", "ldp", "stp"},
    "vector memory": {"ldr", "str", "ldur", "stur"},
    "vector": {"add", "sub", "neg", "and", "bit", "cmeq", "dup", "mov", "movi", "mvni", "xtn"}
    | {"ext", "zip1", "zip2", "uzp1", "uzp2", "shl", "sshl", "sshr", "ssra", "mul", "mla"}
    | {"smull", "smull2", "smlal", "smlal2"},
}

# By bits 28 to 25.
_GROUPS = {
    "100.": "immediate",
    ".101": "register",
    "101.": "branch",
    ".100": "memory",
    ".110": "vector memory",
    ".111": "vector",
}


def aarch64_features(code: bytes, mnemonic: str) -> frozenset[str]:
    """`code` is one whole instruction."""
    bits = f"{code[3] >> 1 & 0xF:04b}"
    group = next((name for x, name in _GROUPS.items() if re.fullmatch(x, bits)), "extended")
    known = mnemonic in _MNEMONICS.get(group, ())
    require(known, f"no rule says which CPUs have {mnemonic} in the {group} encoding")
    return frozenset({"AdvSIMD"} if group.startswith("vector") else ())
