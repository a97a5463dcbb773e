# SPDX-License-Identifier: MPL-2.0
"""The lists of a core's curves and multipliers, and the header that sizes its buffers for them."""

from collections.abc import Sequence

from ecfast.gen.curves.curve import Curve
from ecfast.gen.output.multipliers import KINDS_OF_WORK
from ecfast.gen.text import source_file

# For each type of curve: the name of its list, and how those of its kinds of work begin.
_LISTS = {
    "ecfast_curve": ("ecfast_curve_list", "ecfast"),
    "ecfast_montgomery_curve": ("ecfast_montgomery_list", "ecfast_montgomery"),
}


def curve_type(curve: Curve) -> str:
    return "ecfast_curve" if curve.params.form == "weierstrass" else "ecfast_montgomery_curve"


def emit_header(curves: Sequence[Curve], aarch64_element_bytes: int, element_bytes: int) -> str:
    field_bytes = max(-(-curve.field_bits // 8) for curve in curves)
    order_bytes = max(-(-curve.order.bit_length() // 8) for curve in curves)
    body = [
        "#ifndef ECFAST_CURVES_H",
        "#define ECFAST_CURVES_H",
        "",
        f"#define ECFAST_MAX_FIELD_BYTES {field_bytes}",
        f"#define ECFAST_MAX_ORDER_BYTES {order_bytes}",
        "#ifdef __AARCH64EL__",
        f"#define ECFAST_MAX_ELEMENT_BYTES {aarch64_element_bytes} /* inside the core */",
        "#else",
        f"#define ECFAST_MAX_ELEMENT_BYTES {element_bytes}",
        "#endif",
        "",
        "#ifdef __cplusplus",
        'extern "C" {',
        "#endif",
        "",
        *(f"extern const {curve_type(curve)} {curve.symbol};" for curve in curves),
        "",
        "#ifdef __cplusplus",
        "}",
        "#endif",
        "",
        "#endif",
    ]
    return source_file(["The curves of this build. Include ecfast.h, not this file."], body)


def emit_list(curves: Sequence[Curve]) -> str:
    body = ['#include "ecfast_multiplier.h"']
    for kind, (name, prefix) in _LISTS.items():
        symbols = [curve.symbol for curve in curves if curve_type(curve) == kind]
        body += _array(f"{kind} *const {name}", [f"&{symbol}" for symbol in symbols])
        for place, symbol in enumerate(symbols):
            body += ["", f"ECFAST_HIDDEN const size_t {symbol}_place = {place};"]
            body += [
                f"ECFAST_HIDDEN extern const ecfast_multiplier {symbol}_{work}_multipliers[];"
                for work in KINDS_OF_WORK
            ]
        for work in KINDS_OF_WORK:
            lists = [f"{symbol}_{work}_multipliers" for symbol in symbols]
            body += _array(f"ecfast_multiplier *const {prefix}_{work}_lists", lists)
    return source_file(["The curves of this build, and their multipliers by kind of work."], body)


def _array(declared: str, entries: Sequence[str]) -> list[str]:
    return [
        "",
        f"const {declared}[] = {{",
        *(f"    {each}," for each in entries),
        "    NULL,",
        "};",
    ]
