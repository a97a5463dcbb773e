# SPDX-License-Identifier: MPL-2.0
"""Pieces of text that every generated file shares."""

import re
from collections.abc import Iterable, Sequence


def source_file(summary: Sequence[str], body: Iterable[str]) -> str:
    notes = [
        *summary,
        "",
        "Written by ecfast's generator from the curve's parameters. Do not edit.",
    ]
    comment = [f" * {line}".rstrip() for line in notes]
    return "\n".join(
        ["/* SPDX-License-Identifier: MPL-2.0 */", "", "/*", *comment, " */", "", *body, ""]
    )


def identifier(name: str) -> str:
    return re.sub(r"\W", "_", name, flags=re.ASCII)


def hex_words(words: Iterable[int], word_bits: int) -> str:
    return ", ".join(f"{word:#0{word_bits // 4 + 2}x}" for word in words)


def sparse(value: int) -> str:
    """`value` as a signed sum of powers of two where that is short, else in hexadecimal."""
    terms: list[str] = []
    rest = value
    while abs(rest) >> 16 and len(terms) < 5:
        exponent = (abs(rest) * 4 // 3).bit_length() - 1
        terms.append(f"{'+' if rest > 0 else '-'} 2^{exponent}")
        rest += -(1 << exponent) if rest > 0 else 1 << exponent
    if abs(rest) >> 16:
        return hex(value)
    terms += [f"{'+' if rest > 0 else '-'} {abs(rest)}"] * bool(rest)
    return " ".join(terms)[2:]
