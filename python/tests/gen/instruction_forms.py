# SPDX-License-Identifier: MPL-2.0
"""The forms of instruction that each of the prover's models is tested on, and their operands."""

import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Forms:
    opening: list[str]  # gives the registers values that the model knows
    templates: list[str]  # each {name} in one stands for any of those operands
    operands: dict[str, list[object]]

    def filled(self, template, rng):
        return re.sub(r"\{(\w+)\}", lambda x: str(rng.choice(self.operands[x[1]])), template)


_WORDS = list(range(0, 64, 8))
_COUNTS = [1, 2, 7, 31, 32, 33, 62, 63]
_X86 = ["%rax", "%rdx", "%rbp", "%r14"]
_X86_PLACES = ["{r}", r"{word}+\a", "{slot}(%rsp)", ".Lconstant(%rip)"]
_X86_SOURCES = [*_X86_PLACES, "${immediate}"]
_ARM = ["x2", "x3", "x9", "x15"]

KERNEL_FORMS = {
    "x86_64": Forms(
        [rf"mov {8 * i}+\a, {register}" for i, register in enumerate(_X86)],
        [
            *(f"{x} {y}, {{r}}" for x in ("mov", "add", "adc", "sub", "sbb") for y in _X86_SOURCES),
            *(f"{x} {y}, {{r}}" for x in ("and", "imul") for y in _X86_SOURCES[:-1]),
            *(f"{x} {y}, {{r}}" for x in ("adcx", "adox", "cmovc", "cmovnc") for y in _X86_PLACES),
            *(f"mulx {source}, {{r}}, {{r}}" for source in _X86_PLACES),
            *(f"{name} {{r}}, {{slot}}(%rsp)" for name in ("mov", "add", "sbb", "and")),
            *(r"mov {r}, {word}+\out", "and ${immediate}, {r}", *["xor {r}, {r}"] * 4),
            *("shr ${count}, {r}", "shl ${count}, {r}", "shrd ${count}, {r}, {r}"),
        ],
        {
            "r": _X86,
            "word": _WORDS,
            "slot": [0, 8],
            "count": _COUNTS,
            "immediate": [0, 1, -1, 127, 128, -129, 2**31 - 1, -(2**31)],
        },
    ),
    "aarch64": Forms(
        [rf"ldr {register}, [\a+{8 * i}]" for i, register in enumerate(_ARM)],
        [
            *(f"{x} {{r}}, {{z}}, {{z}}" for x in ("adds", "adcs", "subs", "sbcs", "and")),
            *(f"{x} {{r}}, {{z}}, {{z}}" for x in ("add", "adc", "sub", "sbc")),
            *("lsl {r}, {r}, #{count}", "lsr {r}, {r}, #{count}"),
            *("mul {r}, {z}, {z}", "umulh {r}, {z}, {z}", "mul {r}, x2, x3", "umulh {r}, x2, x3"),
            *("extr {r}, {z}, {z}, #{count}", "csel {r}, {z}, {z}, cs", "csel {r}, {z}, {z}, cc"),
            *("movz {r}, #{half}", "movn {r}, #{half}", "movk {r}, #{half}, lsl #{shift}"),
            *(r"ldr {r}, [\a+{word}]", r"str {z}, [\out+{word}]"),
            *("ldr {r}, [sp, {slot}]", "str {z}, [sp, {slot}]"),
        ],
        {
            "r": _ARM,
            "z": [*_ARM, "xzr"],
            "word": _WORDS,
            "slot": [0, 8],
            "count": _COUNTS,
            "half": ["0x0", "0x1", "0x8000", "0xffff", "0x1234"],
            "shift": [16, 32, 48],
        },
    ),
}

_X86_VECTOR_TEMPLATES = [
    "vpbroadcastd %xmm{v}, %Xmm{v}",
    *(f"{name} %Xmm{{v}}, %Xmm{{v}}, %Xmm{{v}}" for name in ("vpxor", "vpcmpeqd", "vpsubd")),
    "vblendvps %Xmm{v}, {offset}({base}), %Xmm{v}, %Xmm{v}",
    "vblendvps %Xmm2, {offset}(%rsi), %Xmm{v}, %Xmm{v}",
    "vblendvps %Xmm2, %Xmm{v}, %Xmm{v}, %Xmm{v}",
    "vpbroadcastq {offset}({base}), %Xmm{v}",
    "vmovdqu {offset}({base}), %Xmm{v}",
    "vmovdqu %Xmm{v}, {offset}({base})",
]

FUNCTION_FORMS = {
    "x86_64": Forms(
        [
            *("vmovd %ecx, %xmm0", "vpbroadcastd %xmm0, %ymm0", "vpxor %ymm1, %ymm1, %ymm1"),
            *("vpcmpeqd %ymm0, %ymm1, %ymm2", "vpcmpeqd %ymm15, %ymm15, %ymm15", "sub $48, %rsp"),
        ],
        [
            *(each.replace("X", kind) for each in _X86_VECTOR_TEMPLATES for kind in "xy"),
            *("vmovd %ecx, %xmm{v}", "vzeroupper", "endbr64", "push {r}", "pop {r}"),
            *("mov {r}, {r}", "mov {r}, %rcx", "dec {r}", "dec %rdx"),
            *(f"{x} ${{amount}}, {target}" for x in ("add", "sub") for target in ("{r}", "%rsp")),
        ],
        {
            "r": ["%rax", "%rbx", "%rcx", "%rdx", "%rsi", "%r14"],
            "base": ["%rsi", "%rdi", "%rsp", "%rax"],
            "v": [0, 1, 2, 15],
            "offset": [0, 0, 4, 8, 32, 64, 126],
            "amount": [0, 1, 8, 16, 64],
        },
    ),
    "aarch64": Forms(
        [
            *("dup v0.4s, w3", "movi v1.4s, #0", "cmeq v2.4s, v0.4s, v1.4s"),
            *("ldr q31, [x1, 0]", "sub sp, sp, 32"),
        ],
        [
            *("stp {r}, {r}, [sp, #-16]!", "ldp {r}, {r}, [sp], #16", "hint #34", "mov {r}, {r}"),
            *(f"{name} sp, sp, {{amount}}" for name in ("add", "sub")),
            *("add {r}, {r}, #{amount}", "subs {r}, {r}, #{amount}", "subs {r}, x2, #1"),
            *("ldr q{v}, [{r}, {offset}]", "str q{v}, [x0, {offset}]"),
            *("ldr d{v}, [{r}, {offset}]", "str d{v}, [x0, {offset}]"),
            *("dup v{v}.4s, w{low}", "movi v{v}.4s, #{low}"),
            *(f"{name} v{{v}}.4s, v{{v}}.4s, v{{v}}.4s" for name in ("cmeq", "add")),
            *("bit v{v}.16b, v{v}.16b, v{v}.16b", "bit v{v}.16b, v31.16b, v2.16b"),
        ],
        {
            "r": ["x1", "x2", "x3", "x4", "x15"],
            "v": [0, 1, 2, 31],
            "low": [0, 1, 2, 3, 9],
            "offset": [0, 0, 16, 48, 64],
            "amount": [0, 1, 16, 64, 4095],
        },
    ),
}

AVX512_FUNCTION_FORMS = replace(
    FUNCTION_FORMS["x86_64"],
    templates=[
        *FUNCTION_FORMS["x86_64"].templates,
        *(f"vpternlogq $184, {{offset}}({{base}}), %{x}mm{{v}}, %{x}mm{{v}}" for x in "xy"),
        *(f"vpternlogq $184, {{offset}}(%rsi), %{x}mm2, %{x}mm{{v}}" for x in "xy"),
    ],
)
