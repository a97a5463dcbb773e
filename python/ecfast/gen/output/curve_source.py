# SPDX-License-Identifier: MPL-2.0
"""The files that describe one curve to the core: its constants, its back ends and its tables."""

from collections.abc import Sequence

from ecfast.gen.backends.layouts import conversions
from ecfast.gen.backends.plan import Arithmetic
from ecfast.gen.backends.x86_64_lanes import LaneUnit
from ecfast.gen.curves.constants import Constant, Element, Members, Provided, Struct, provided
from ecfast.gen.curves.curve import Curve
from ecfast.gen.kernels.multiword import split_words
from ecfast.gen.output.curve_list import curve_type
from ecfast.gen.output.definitions import Definitions, modulus_members
from ecfast.gen.text import hex_words, source_file


def curve_files(curve: Curve, served: Sequence[Arithmetic]) -> dict[str, str]:
    """`served` is in order of preference, so each word size ends with its portable back end."""
    method = "" if curve.method == "windows" else f"_{curve.method}"
    body = [f'#include "ecfast_{curve.model}.h"']
    body += [f'#include "ecfast_multiply{method}.h"'] * (curve.params.form == "weierstrass")
    multiplies = curve.params.form == "weierstrass" and curve.subgroup_test == "by_multiplying"
    body += ['#include "ecfast_subgroup.h"'] * multiplies
    files: dict[str, str] = {}
    for word_bits in dict.fromkeys(each.backend.word_bits for each in served):
        *tuned, portable = (each for each in served if each.backend.word_bits == word_bits)
        shared = Definitions(portable, f"{curve.symbol}_tables{word_bits}")
        last_entry = _backend_entry(curve, shared)
        files |= _table_file(curve, shared)
        blocks, entries = [], []
        for each in tuned:
            own_layout = each.field.field != portable.field.field
            prefix = f"{curve.symbol}_tables_{each.backend.identifier}"
            own = Definitions(each, prefix if own_layout else shared.table_prefix, shared)
            guard = f"#if {each.backend.condition}"
            entries += [guard, *_backend_entry(curve, own), "#endif"]
            blocks += [guard, *own.lines, "#endif", ""]
            files |= _table_file(curve, own) if own_layout else {}
        body += ["", f"#if {portable.backend.condition}", "", *shared.lines, "", *blocks]
        body += ["static const ecfast_backend backends[] = {", *entries, *last_entry, "};", ""]
        body += [f"const {curve_type(curve)} {curve.symbol} = {{"]
        body += [*shared.initialisers(_curve_members(curve, portable)), "};", "", "#endif"]
    summary = [f"The constants and back ends of {curve.name}."]
    return {f"{curve.symbol}.c": source_file(summary, body), **files}


def _backend_entry(curve: Curve, definitions: Definitions) -> list[str]:
    unit, tuning = definitions.arithmetic.field, curve.tuning
    layout: Members = {
        "words": unit.field.words,
        "conversions": f"&ecfast_{conversions(unit.field)}_conversions",
        "radix": Element(unit.field.radix),
        "one": Element(1),
        "a": Element(curve.coefficients[0]),
        "b": Element(curve.coefficients[1]),
        "base.points": curve.base_tables,
        "base.window": tuning.base_window,
        "base.count": curve.base_table_count,
        "base.passes": tuning.base_passes,
        "verify_table": curve.verify_table,
        "verify_window": tuning.verify_base_window,
    }
    chains = any(routine.name == "point_add_chained" for routine in unit.routines)
    members: dict[str, Constant] = {
        "name": f'"{unit.backend.name}"',
        "needs": unit.backend.needs,
        "layout": Struct("ecfast_layout", layout),
        **_lanes_member("lanes", definitions.arithmetic.lanes),
        **provided("mul", "square", "add", "sub", "reduce", "point_double", "point_add"),
        "point_add_chained": Provided("point_add_chained" if chains else "point_add"),
        "lookup": Provided("lookup", "ecfast_lookup"),
        **provided("order_mul", "order_add"),
        "of_family": curve.of_family(unit.field),
        "of_method": curve.of_method() or "NULL",
    }
    return ["    {", *(f"    {line}" for line in definitions.initialisers(members)), "    },"]


def _lanes_member(name: str, served: Sequence[tuple[LaneUnit, tuple[str, ...]]]) -> Members:
    """None if there are no lanes, so that the pointer is NULL."""
    if not served:
        return {}
    (unit, work), *others = served
    limbs, roles = unit.plan.limbs, (each.routine.formula.name for each in unit.plan.routines)
    members: Members = {
        "name": f'"{unit.backend.name}"',
        "needs": unit.backend.needs,
        "serves": " | ".join(f"ECFAST_{kind.upper()}_WORK" for kind in work),
        **_lanes_member("next", others),
        "count": limbs.unit.lanes,
        "slot_words": limbs.slot_bytes // 8,
        "slots": unit.slots,
        **{role: Provided(role, prefix=unit.prefix) for role in roles},
        "lookup": Provided("lookup", "ecfast_lookup", prefix=unit.prefix),
    }
    return {name: Struct("ecfast_lanes", members)}


def _curve_members(curve: Curve, portable: Arithmetic) -> Members:
    scalars, words = portable.order.field, portable.field.field.words
    order = modulus_members(curve.order, scalars.radix, scalars.word_bits, scalars.words)
    numbers: Members = {
        "name": f'"{curve.name}"',
        "backends": "backends",
        "field.bits": curve.field_bits,
        "field.words": words,
        "field.value": split_words(curve.field_size, scalars.word_bits, words),
        **{f"order.{name}": value for name, value in order.items()},
        "cofactor": scalars.encode(curve.params.cofactor),
        "window": curve.tuning.window,
    }
    if curve.params.form == "weierstrass":
        return {
            **numbers,
            "family": f"&ecfast_{curve.model}_family",
            "method": f"&ecfast_{curve.method}_method",
            "has_order_n": f"ecfast_subgroup_{curve.subgroup_test}",
        }
    return {
        **{f"group.{name}": value for name, value in numbers.items()},
        "cofactor_bits": curve.params.cofactor.bit_length() - 1,
        "hash": "&ecfast_sha512" if curve.field_bits // 8 + 1 == 32 else "&ecfast_shake256",
    }


def _table_file(curve: Curve, definitions: Definitions) -> dict[str, str]:
    unit = definitions.arithmetic.field
    layout = unit.field
    body = ['#include "ecfast_word.h"', "", f"#if {unit.backend.condition}", ""]
    for symbol, table in definitions.tables.items():
        body += [
            f"/* {table.contract} */",
            f"ECFAST_HIDDEN ECFAST_CACHE_ALIGNED const ecfast_word {symbol}[] = {{",
            *(f"{hex_words(layout.encode(each), layout.word_bits)}," for each in table.elements),
            "};",
            "",
        ]
    summary = [f"The tables of {curve.name}, with a line for each coordinate."]
    return {f"{definitions.table_prefix}.c": source_file(summary, [*body, "#endif"])}
