# SPDX-License-Identifier: MPL-2.0
"""The files that describe curves to the core: constants, tables, and the list of curves."""

from collections.abc import Sequence

from .curve import Curve, divstep_count
from .endomorphism import Endomorphism, Point
from .field import Field
from .text import hex_words, source_file
from .unit import Unit

WORD_SIZES = (64, 32)


def emit_tables(curve: Curve, word_bits: int) -> str:
    field, tuning = curve.field(word_bits), curve.tuning

    def table(name: str, contract: str, points: list[Point]) -> list[str]:
        rows = [
            f"{hex_words(field.encode(value), word_bits)}," for each in points for value in each
        ]
        declaration = (
            f"ECFAST_HIDDEN ECFAST_CACHE_ALIGNED const ecfast_word {curve.symbol}_{name}[]"
        )
        return [f"/* {contract} */", f"{declaration} = {{", *rows, "};", ""]

    stride = tuning.base_window * tuning.base_passes
    entries = 1 << tuning.base_window - 1
    base = f"(2j + 1) * 2^({stride}t) * G, for t below {curve.base_table_count}, j below {entries}"
    body = ['#include "ecfast_word.h"', "", f"#if ECFAST_WORD_BITS == {word_bits}", ""]
    body += table("base_tables", base, curve.base_tables)
    body += table(
        "verify_table", f"(2j + 1) * G, for j below {len(curve.verify_table)}", curve.verify_table
    )
    summary = [f"Multiples of {curve.name}'s generator: a line for x and a line for y."]
    return source_file(summary, [*body, "#endif"])


def emit_curve(curve: Curve, units: Sequence[tuple[Unit, Unit]]) -> str:
    """`units` has the arithmetic modulo p and modulo the order for each back end."""
    body = ['#include "ecfast_curve.h"', ""]
    body += [
        f"ECFAST_HIDDEN extern const ecfast_word {curve.symbol}_{name}[];"
        for name in ("base_tables", "verify_table")
    ]
    backends = []
    for pair in units:
        backend = pair[0].backend
        members = {
            each.name: f"{unit.prefix}_{each.name}" for unit in pair for each in unit.routines
        }
        body += ["", f"#if {backend.condition}"]
        body += [f"ECFAST_HIDDEN ecfast_routine {symbol};" for symbol in members.values()]
        members["lookup"] = f"{pair[0].prefix}_lookup" if backend.own_lookup else "lookup"
        if backend.own_lookup:
            body.append(f"ECFAST_HIDDEN ecfast_lookup {members['lookup']};")
        else:
            body.append(f"ECFAST_DEFINE_LOOKUP(lookup, {2 * pair[0].field.words})")
        body.append("#endif")
        members = {"name": f'"{backend.name}"', "needs": backend.needs, **members}
        backends += [f"#if {backend.condition}", "    {", *_members(members, 8), "    },", "#endif"]
    body += ["", "static const ecfast_backend backends[] = {", *backends, "};", ""]
    for word_bits in WORD_SIZES:
        body += [f"#if ECFAST_WORD_BITS == {word_bits}", f"const ecfast_curve {curve.symbol} = {{"]
        body += [*_members(_constants(curve, word_bits), 4), "};", "#endif", ""]
    return source_file([f"The constants and back ends of {curve.name}."], body[:-1])


def _members(members: dict[str, str], indent: int) -> list[str]:
    return [f"{' ' * indent}.{name} = {value}," for name, value in members.items()]


def _constants(curve: Curve, word_bits: int) -> dict[str, str]:
    field, tuning = curve.field(word_bits), curve.tuning

    def array(words: list[int]) -> str:
        return f"{{ {hex_words(words, word_bits)} }}"

    def modulus(name: str, field: Field) -> dict[str, str]:
        members = {
            "bits": str(field.bits),
            "words": str(field.words),
            "divsteps": str(divstep_count(field.bits)),
            "low_inverse": hex_words([pow(field.modulus, -1, 1 << word_bits)], word_bits),
            "value": array(field.split(field.modulus)),
            "one": array(field.encode(1)),
            "radix_squared": array(field.encode(field.radix)),
        }
        return {f"{name}.{member}": value for member, value in members.items()}

    def endomorphism(found: Endomorphism) -> dict[str, str]:
        split = curve.scalars(word_bits).split
        members = {
            "half_bits": str(found.half_bits),
            "shift": str(found.shift),
            "beta": array(field.encode(found.beta)),
        }
        for i, vector in enumerate(found.basis):
            members[f"rounding[{i}]"] = array(split(found.rounding[i]))
            members |= {f"basis[{i}][{j}]": array(split(value)) for j, value in enumerate(vector)}
        return {f"endomorphism.{member}": value for member, value in members.items()}

    return {
        "name": f'"{curve.name}"',
        "backends": "backends",
        **modulus("field", field),
        **modulus("order", curve.scalars(word_bits)),
        "a": array(field.encode(curve.a)),
        "b": array(field.encode(curve.b)),
        "two_adicity": str(curve.two_adicity),
        "root_of_unity": array(field.encode(curve.root_of_unity)),
        "window": str(tuning.window),
        "digits": str(curve.digits),
        **(endomorphism(curve.endomorphism) if curve.endomorphism else {}),
        "base.points": f"{curve.symbol}_base_tables",
        "base.window": str(tuning.base_window),
        "base.count": str(curve.base_table_count),
        "base.passes": str(tuning.base_passes),
        "verify_table": f"{curve.symbol}_verify_table",
        "verify_window": str(tuning.verify_base_window),
    }


def emit_header(curves: Sequence[Curve]) -> str:
    field_bytes = max(-(-curve.p.bit_length() // 8) for curve in curves)
    order_bytes = max(-(-curve.order.bit_length() // 8) for curve in curves)
    body = [
        "#ifndef ECFAST_CURVES_H",
        "#define ECFAST_CURVES_H",
        "",
        f"#define ECFAST_MAX_FIELD_BYTES {field_bytes}",
        f"#define ECFAST_MAX_ORDER_BYTES {order_bytes}",
        "",
        "#ifdef __cplusplus",
        'extern "C" {',
        "#endif",
        "",
        *(f"extern const ecfast_curve {curve.symbol};" for curve in curves),
        "",
        "#ifdef __cplusplus",
        "}",
        "#endif",
        "",
        "#endif",
    ]
    return source_file(["The curves of this build. Include ecfast.h, not this file."], body)


def emit_list(curves: Sequence[Curve]) -> str:
    body = ['#include "ecfast_curve.h"', "", "const ecfast_curve *const ecfast_curve_list[] = {"]
    body += [f"    &{curve.symbol}," for curve in curves]
    return source_file(["The curves of this build."], [*body, "    NULL,", "};"])
