# SPDX-License-Identifier: MPL-2.0
"""The portable back ends: C99 on the word operations of ecfast_word.h."""

import textwrap

from ecfast.gen.backends.unit import LOOKUP_CONTRACT, Unit
from ecfast.gen.formulas.routine import Line, Routine
from ecfast.gen.formulas.shape import Shape
from ecfast.gen.kernels.ir import Op, Var, Word
from ecfast.gen.kernels.prime import build_kernel
from ecfast.gen.kernels.prime_field import Field
from ecfast.gen.text import source_file

_RESULT_NAMES = {
    "add": ("s", "carry"),
    "sub": ("s", "borrow"),
    "mul": ("lo", "hi"),
    "muladd": ("lo", "hi"),
}


def emit_c(unit: Unit) -> str:
    body = opening_lines(unit, "ecfast_word.h")
    for shape in unit.shapes:
        body += _kernel(unit, shape)
    for each in unit.routines:
        body += emit_routine(unit, each, "ECFAST_HIDDEN void")
    if unit.table_elements:
        body += emit_lookup(unit, "ECFAST_HIDDEN void", word_lookup(unit))
    return source_file(unit.summary(), [*body, *closing_lines(unit)])


def _kernel_names(unit: Unit) -> list[str]:
    shapes = ((shape, pair) for pair in (False, True) for shape in unit.shapes_of(pairs=pair))
    return [shape.name + "_pair" * pair for shape, pair in shapes]


def opening_lines(unit: Unit, header: str) -> list[str]:
    """A kernel's short name stands for one of this file's own, so many files can be in one unit."""
    names = [f"#define {name} {unit.prefix}_{name}" for name in _kernel_names(unit)]
    return [f'#include "{header}"', "", f"#if {unit.backend.condition}", "", *names, ""]


def closing_lines(unit: Unit) -> list[str]:
    return [*(f"#undef {name}" for name in _kernel_names(unit)), "", "#endif"]


def word_lookup(unit: Unit) -> list[str]:
    words = unit.entry_words
    each_word = f"for (size_t i = 0; i < {words}; i++)"
    return [
        f"ecfast_word sum[{words}] = {{ 0 }};",
        f"for (size_t entry = 0; entry < count; entry++, table += {words}) {{",
        "    ecfast_word wanted = word_equal((ecfast_word)entry, index);",
        f"    {each_word} {{ sum[i] |= wanted & table[i]; }}",
        "}",
        # Without the barrier, a compiler may hand this copy of a secret to memcpy.
        f"{each_word} {{ point[i] = word_barrier(sum[i]); }}",
    ]


def emit_lookup(unit: Unit, storage: str, lines: list[str]) -> list[str]:
    params = "ecfast_word *point, const ecfast_word *table, size_t count, ecfast_word index"
    return emit_function(LOOKUP_CONTRACT, storage, f"{unit.prefix}_lookup({params})", lines)


def _kernel(unit: Unit, shape: Shape) -> list[str]:
    assert isinstance(unit.field, Field)
    variables, statements = _statements(build_kernel(unit.field, shape, "muladd"), shape.params)
    declarations = [
        f"ecfast_word {row.rstrip(',')};" for row in textwrap.wrap(", ".join(variables), 80)
    ]
    # A kernel that multiplies is too long to gain from being copied into its callers.
    storage = "static ECFAST_NOINLINE void" if shape.products else "static void"
    return emit_function(
        unit.contract(shape), storage, kernel_signature(shape), declarations + statements
    )


def kernel_signature(shape: Shape, *, pair: bool = False) -> str:
    params = ["ecfast_word *out", *(f"const ecfast_word *{param}" for param in shape.params)]
    params += [f"{param}_2" for param in params if pair]
    return f"{shape.name}{'_pair' * pair}({', '.join(params)})"


def _statements(ops: list[Op], params: str) -> tuple[list[str], list[str]]:
    names: dict[Word, str] = {}
    masks: dict[Word, str] = {}
    variables: list[str] = []
    statements: list[str] = []

    def text(word: Word) -> str:
        if isinstance(word, Var):
            return names[word]
        return str(word) if word < 64 else f"{word:#x}U"

    def call(function: str, results: list[str], args: list[str]) -> list[str]:
        results = [f"{result}{len(statements)}" for result in results]
        variables.extend(results)
        if len(results) == 1:
            statements.append(f"{results[0]} = word_{function}({', '.join(args)});")
        else:
            statements.append(f"word_{function}(&{', &'.join(results)}, {', '.join(args)});")
        return results

    for op in ops:
        if op.code == "load":
            names[op.results[0]] = f"{params[op.literal(0)]}[{op.literal(1)}]"
        elif op.code == "store":
            statements.append(f"out[{op.literal(0)}] = {text(op.args[1])};")
        else:
            args = [text(arg) for arg in op.args]
            if op.code == "select":
                if op.args[0] not in masks:
                    (masks[op.args[0]],) = call("mask", ["mask"], args[:1])
                args[0] = masks[op.args[0]]
            results = call(op.code, list(_RESULT_NAMES.get(op.code, ("s",))), args)
            names.update(zip(op.results, results, strict=True))
    return variables, statements


def _arguments(line: Line) -> list[str]:
    return [name for half in line.halves for name in (half.result, *half.operands)]


def _repeated(calls: list[str], times: int) -> list[str]:
    return [f"for (int i = 0; i < {times}; i++) {{ {' '.join(calls)} }}"] if times > 1 else calls


def emit_routine(unit: Unit, routine: Routine, storage: str) -> list[str]:
    words = unit.field.words
    used = {name for line in routine.lines for name in _arguments(line)}
    areas = ("", "state", routine.state), ("const ", "argument", routine.argument)
    lines = [
        f"{qualifier}ecfast_word *{name} = {area} + {i * words};"
        for qualifier, area, names in areas
        for i, name in enumerate(names)
        if name in used
    ]
    lines += [f"ecfast_word {name}[{words}];" for name in routine.temporaries]
    if used.isdisjoint(routine.argument):
        lines.append("(void)argument;")
    calls = []
    for line in routine.lines:
        call = f"{line.shape.name}{'_pair' * bool(line.twin)}({', '.join(_arguments(line))});"
        calls += _repeated([call], line.times)
    lines += _repeated(calls, routine.times)
    signature = f"{unit.prefix}_{routine.name}(ecfast_word *state, const ecfast_word *argument)"
    return emit_function(routine.contract, storage, signature, lines)


def emit_function(contract: str, storage: str, signature: str, lines: list[str]) -> list[str]:
    return [
        f"/* {contract} */",
        storage,
        signature,
        "{",
        *(f"    {line}" for line in lines),
        "}",
        "",
    ]
