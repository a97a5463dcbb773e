# SPDX-License-Identifier: MPL-2.0
"""Reads the lists of a core's curves and multipliers, and the header that sizes its buffers."""

from ecfast.prove.failure import require
from ecfast.prove.readers.lines import COMMENT, NUMBER, Lines

KINDS_OF_WORK = ("base", "point", "verify")

# For each type of curve: the name of its list, and how those of its kinds of work begin.
_LISTS = {
    "ecfast_curve": ("ecfast_curve_list", "ecfast"),
    "ecfast_montgomery_curve": ("ecfast_montgomery_list", "ecfast_montgomery"),
}


def read_list(text: str) -> dict[str, str]:
    """The type of each curve, by its symbol. Each kind of work must have it at its place."""
    lines = Lines.of_file(text)
    lines.expect('#include "ecfast_multiplier.h"')
    types: dict[str, str] = {}
    for kind, (name, prefix) in _LISTS.items():
        lines.expect(f"const {kind} *const {name}[] = {{")
        while match := lines.accept(r"&(ecfast_\w+),"):
            require(match[1] not in types, "the list repeats a curve")
            types[match[1]] = kind
        lines.expect("NULL,", "};")
        _read_work(lines, prefix, [symbol for symbol in types if types[symbol] == kind])
    lines.finish()
    require(types, "the list is empty")
    return types


def _read_work(lines: Lines, prefix: str, symbols: list[str]) -> None:
    for place, symbol in enumerate(symbols):
        lines.expect(f"ECFAST_HIDDEN const size_t {symbol}_place = {place};")
        for work in KINDS_OF_WORK:
            name = f"{symbol}_{work}_multipliers"
            lines.expect(f"ECFAST_HIDDEN extern const ecfast_multiplier {name}[];")
    for work in KINDS_OF_WORK:
        lines.expect(f"const ecfast_multiplier *const {prefix}_{work}_lists[] = {{")
        lines.expect(*(f"{symbol}_{work}_multipliers," for symbol in symbols), "NULL,", "};")


def read_header(text: str, types: dict[str, str]) -> dict[str, int]:
    """Its limits in bytes, for a FIELD, an ORDER and an ELEMENT. It must declare these curves."""
    lines = Lines.of_file(text)
    lines.expect("#ifndef ECFAST_CURVES_H", "#define ECFAST_CURVES_H")

    def limit(name: str) -> int:
        return int(lines.take(rf"#define ECFAST_MAX_{name}_BYTES {NUMBER}(?: {COMMENT})?")[0])

    limits = {"FIELD": limit("FIELD"), "ORDER": limit("ORDER")}
    lines.expect("#ifdef __AARCH64EL__")  # as ECFAST_AARCH64 needs
    limits["ELEMENT on AArch64"] = limit("ELEMENT")
    lines.expect("#else")
    limits["ELEMENT"] = limit("ELEMENT")
    lines.expect("#endif")
    lines.expect("#ifdef __cplusplus", 'extern "C" {', "#endif")
    lines.expect(*(f"extern const {kind} {symbol};" for symbol, kind in types.items()))
    lines.expect("#ifdef __cplusplus", "}", "#endif", "#endif")
    lines.finish()
    return limits
