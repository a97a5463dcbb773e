# SPDX-License-Identifier: MPL-2.0
"""The files that describe one curve to the core: constants, back ends, multipliers and tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ecfast.gen.backends.layouts import conversions
from ecfast.gen.backends.plan import Arithmetic
from ecfast.gen.backends.unit import Unit
from ecfast.gen.curves.constants import (
    Constant,
    Element,
    Members,
    Provided,
    Struct,
    Table,
    Words,
    provided,
)
from ecfast.gen.curves.curve import Curve
from ecfast.gen.kernels.multiword import split_words
from ecfast.gen.neon.field import LimbField
from ecfast.gen.output.curve_list import curve_type
from ecfast.gen.output.definitions import Definitions, modulus_members
from ecfast.gen.output.multipliers import KINDS_OF_WORK, has_collinear_ladder, multipliers_of
from ecfast.gen.text import hex_words, identifier, source_file


def curve_files(curve: Curve, served: Sequence[Arithmetic]) -> dict[str, str]:
    """`served` is in order of preference, so each word size ends with its portable back end."""
    body = [f'#include "{name}"' for name in _headers(curve, served)]
    body += ["", f"ECFAST_HIDDEN extern const size_t {curve.symbol}_place;"]
    files: dict[str, str] = {}
    for word_bits in dict.fromkeys(each.backend.word_bits for each in served):
        *tuned, portable = (each for each in served if each.backend.word_bits == word_bits)
        shared = Definitions(portable, _static_prefix(curve), f"{curve.symbol}_tables{word_bits}")
        others = [_tuned_definitions(curve, each, shared) for each in tuned]
        for earlier, later in pairwise(others):
            if earlier.arithmetic.backend.condition == later.arithmetic.backend.condition:
                later.names = earlier.names
        body += ["", f"#if {portable.backend.condition}", "", *_build(curve, shared, others)]
        body += ["", "#endif"]
        files |= _table_files(curve, [shared, *others])
    summary = [f"The constants, back ends and multipliers of {curve.name}."]
    return {f"{curve.symbol}.c": source_file(summary, body), **files}


def _static_prefix(curve: Curve) -> str:
    return f"curve_{identifier(curve.name)}"


def _headers(curve: Curve, served: Sequence[Arithmetic]) -> list[str]:
    """A library takes only the files of the core that its curves include."""
    needed = {f"ecfast_{curve.model}.h"}
    needed |= {each.header for arithmetic in served for each in multipliers_of(curve, arithmetic)}
    if curve.method == "glv":
        needed.add("ecfast_multiply_glv.h")
    if curve.params.form == "weierstrass" and curve.subgroup_test == "by_multiplying":
        needed.add("ecfast_subgroup.h")
    return sorted(needed)


def _tuned_definitions(curve: Curve, tuned: Arithmetic, shared: Definitions) -> Definitions:
    """A back end reads the portable one's tables, unless it has a layout of its own."""
    name, tables = tuned.backend.identifier, shared.table_prefix
    if tuned.field.field != shared.arithmetic.field.field:
        tables = f"{curve.symbol}_tables_{name}"
    return Definitions(tuned, f"{shared.name_prefix}_{name}", tables, shared)


def _build(curve: Curve, shared: Definitions, tuned: Sequence[Definitions]) -> list[str]:
    """All that one word size has. Writing an entry defines whatever it points to."""
    portable_entries = _entries(curve, shared)
    arrays: dict[str, list[str]] = {declared: [] for declared in portable_entries}
    blocks = []
    for each in tuned:
        guard = f"#if {each.arithmetic.backend.condition}"
        for declared, entries in _entries(curve, each).items():
            arrays[declared] += [guard, *entries, "#endif"] if entries else []
        blocks += [guard, *each.lines, "#endif", ""]

    lines = [*shared.lines, "", *blocks]
    for declared, entries in arrays.items():
        lines += [f"{declared}[] = {{", *entries, *portable_entries[declared], "};", ""]
    members = shared.initialisers(_curve_members(curve, shared.arithmetic))
    return [*lines, f"const {curve_type(curve)} {curve.symbol} = {{", *members, "};"]


def _entries(curve: Curve, definitions: Definitions) -> dict[str, list[str]]:
    """What one back end adds to each of the curve's arrays, by the array's declaration."""
    backends = f"static const ecfast_backend {_static_prefix(curve)}_backends"
    entries = {backends: _backend_entry(curve, definitions)}
    multipliers = multipliers_of(curve, definitions.arithmetic)
    if definitions.shared and definitions.shared.table_prefix == definitions.table_prefix:
        # In the same layout, the portable back end's multipliers run on this one's routines.
        portable = {each.run for each in multipliers_of(curve, definitions.shared.arithmetic)}
        multipliers = [each for each in multipliers if each.run not in portable]
    for work in KINDS_OF_WORK:
        declared = f"ECFAST_HIDDEN const ecfast_multiplier {curve.symbol}_{work}_multipliers"
        of_work = (each.members() for each in multipliers if each.work == work)
        entries[declared] = [line for members in of_work for line in _entry(definitions, members)]
    return entries


def _entry(definitions: Definitions, members: Members) -> list[str]:
    return ["    {", *(f"    {line}" for line in definitions.initialisers(members)), "    },"]


def _backend_entry(curve: Curve, definitions: Definitions) -> list[str]:
    arithmetic, unit = definitions.arithmetic, definitions.arithmetic.field
    layout: dict[str, Constant] = {
        "words": unit.field.words,
        "conversions": f"&ecfast_{conversions(unit.field)}_conversions",
        "radix": Element(unit.field.radix),
        "one": Element(1),
        "a": Element(curve.coefficients[0]),
        "b": Element(curve.coefficients[1]),
    }
    if isinstance(unit.field, LimbField):
        layout["limb_widths"] = Words((*unit.field.widths, 0))
    chains, of_family = arithmetic.unit_with("point_add_chained"), curve.of_family(unit.field)
    if has_collinear_ladder(curve, arithmetic):
        of_family = replace(of_family, members={**of_family.members, **provided("ladder_step")})
    members: dict[str, Constant] = {
        "name": f'"{unit.backend.name}"',
        "needs": unit.backend.needs,
        "layout": Struct("ecfast_layout", layout),
        **provided("mul", "square", "add", "sub", "reduce", "point_double", "point_add"),
        "point_add_chained": Provided("point_add_chained" if chains else "point_add"),
        "lookup": Provided("lookup", "ecfast_lookup"),
        **provided("order_mul", "order_add"),
        "of_family": of_family,
        "of_method": curve.of_method() or "NULL",
    }
    return _entry(definitions, members)


def _curve_members(curve: Curve, portable: Arithmetic) -> Members:
    scalars, words = portable.order.field, portable.field.field.words
    order = modulus_members(curve.order, scalars.radix, scalars.word_bits, scalars.words)
    numbers: Members = {
        "name": f'"{curve.name}"',
        "place": f"&{curve.symbol}_place",
        "backends": f"{_static_prefix(curve)}_backends",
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
            "split": "ecfast_glv_split" if curve.method == "glv" else "ecfast_whole",
            "has_order_n": f"ecfast_subgroup_{curve.subgroup_test}",
        }
    return {
        **{f"group.{name}": value for name, value in numbers.items()},
        "cofactor_bits": curve.params.cofactor.bit_length() - 1,
        "hash": "&ecfast_sha512" if curve.field_bits // 8 + 1 == 32 else "&ecfast_shake256",
    }


def _table_files(curve: Curve, everything: Sequence[Definitions]) -> dict[str, str]:
    """The first back end that names a file is the one whose builds have it."""
    files = {}
    for prefix in dict.fromkeys(each.table_prefix for each in everything):
        users = [each for each in everything if each.table_prefix == prefix]
        tables = {symbol: table for each in users for symbol, table in each.tables.items()}
        files[f"{prefix}.c"] = _table_file(curve, users[0].arithmetic.field, tables)
    return files


def _table_file(curve: Curve, unit: Unit, tables: Mapping[str, Table]) -> str:
    layout = unit.field
    body = ['#include "ecfast_word.h"', "", f"#if {unit.backend.condition}", ""]
    for symbol, table in tables.items():
        body += [
            f"/* {table.contract} */",
            f"ECFAST_HIDDEN ECFAST_CACHE_ALIGNED const ecfast_word {symbol}[] = {{",
            *(f"{hex_words(layout.encode(each), layout.word_bits)}," for each in table.elements),
            "};",
            "",
        ]
    summary = [f"The tables of {curve.name}, with a line for each coordinate."]
    return source_file(summary, [*body, "#endif"])
