# SPDX-License-Identifier: MPL-2.0
"""Binary fields on any back end: C99 on the operations of one ecfast_vector_*.h."""

from collections.abc import Callable

from ecfast.gen.backends.portable import (
    closing_lines,
    emit_function,
    emit_lookup,
    emit_routine,
    kernel_signature,
    opening_lines,
)
from ecfast.gen.backends.unit import Unit
from ecfast.gen.formulas.shape import Shape
from ecfast.gen.kernels.binary import Vector, build_kernel
from ecfast.gen.kernels.binary_field import BinaryField
from ecfast.gen.text import source_file


def emit_vectors(operations: str, lookup: Callable[[Unit], list[str]], unit: Unit) -> str:
    storage, words = "ECFAST_HIDDEN ECFAST_TARGET void", unit.field.words
    body = opening_lines(unit, f"ecfast_vector_{operations}.h")
    for pair in (False, True):
        for shape in unit.shapes_of(pairs=pair):
            body += _kernel(unit, shape, pair)
    for each in unit.routines:
        body += emit_routine(unit, each, storage)
    body += emit_lookup(unit, storage, lookup(unit))
    body += [f"ECFAST_DEFINE_LINEAR_MAP({unit.prefix}_linear_map, {words})", ""]
    return source_file(unit.summary(), [*body, *closing_lines(unit)])


def vector_lookup(unit: Unit) -> list[str]:
    """Cuts an element as the kernels do: a load across two recent stores would wait for them."""
    words = unit.field.words
    pieces = [
        (start + i, "" if i + 1 < words else "_low")
        for start in range(0, unit.entry_words, words)
        for i in range(0, words, 2)
    ]
    return [
        "ecfast_vector distance = vector_counter(index);",
        *(f"ecfast_vector s{at} = vector_constant(0, 0);" for at, _ in pieces),
        f"for (; count > 0; count--, table += {unit.entry_words}) {{",
        "    ecfast_vector wanted = vector_is_zero(distance);",
        "    distance = vector_count_down(distance);",
        *(
            f"    s{at} = vector_xor(s{at}, vector_and(wanted, vector_load{half}(table, {at})));"
            for at, half in pieces
        ),
        "}",
        *(f"vector_store{half}(point, {at}, s{at});" for at, half in pieces),
    ]


def _kernel(unit: Unit, shape: Shape, pair: bool) -> list[str]:
    field, tuned = unit.field, unit.backend.tuned
    assert isinstance(field, BinaryField)
    names: dict[Vector, str] = {}
    kind = "pair" if pair else "vector"

    def text(arg: Vector | int | str) -> str:
        if isinstance(arg, Vector):
            return names[arg]
        return f"{arg:#x}U" if isinstance(arg, int) and arg >= 64 else str(arg)

    statements = []
    for call in build_kernel(field, shape, fast_products=tuned):
        statement = f"{kind}_{call.function}({', '.join(map(text, call.args))});"
        if not call.function.startswith("store"):
            names[call] = f"v{len(names)}"
            statement = f"ecfast_{kind} {names[call]} = {statement}"
        statements.append(statement)

    # Copies of a long product would overflow the CPU's cache of decoded code.
    short = field.short or all(i == j for _, i, j in shape.products)
    storage = "ECFAST_INLINE" if tuned and short else "static ECFAST_NOINLINE"
    return emit_function(
        unit.contract(shape),
        f"{storage} ECFAST_TARGET void",
        kernel_signature(shape, pair=pair),
        statements,
    )
