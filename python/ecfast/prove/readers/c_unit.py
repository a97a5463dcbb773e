# SPDX-License-Identifier: MPL-2.0
"""Reads a file of arithmetic in C.

Each name must fit a pattern that no keyword, macro or function of the core fits, and is defined
once, so it means what the file defines it to.
"""

import re

from ecfast.prove.backends import Backend
from ecfast.prove.core import features_of
from ecfast.prove.failure import require, within
from ecfast.prove.model import Call, Claim, Module, Place, Representation, Routine, VectorKernel
from ecfast.prove.readers import c_lookup
from ecfast.prove.readers.c_kernel import read_kernel
from ecfast.prove.readers.lines import COMMENT, NUMBER, Lines, parts

_PAIR = "_pair"  # ends the name of a kernel that does its work on two sets of operands
_PAIRS_HEADER = "ecfast_vector_x86_pairs.h"
_COUNTING_HEADERS = ("ecfast_vector_x86.h", _PAIRS_HEADER)  # they have vector_counter
_ELEMENT = r"((?:[A-Z]{1,3}\d?|[a-hj-z]\d?|beta|gamma|delta|product\d)(?:_\d+)?)"
_MAX_REPEATS = 1024


def read_c(text: str, stem: str, backend: Backend, representation: Representation) -> Module:
    """`stem` begins the name of each function that the file offers."""
    binary = representation.binary
    header = str(backend.binary if binary else backend.prime)
    lines = Lines.of_file(text).guarded(header, backend.condition)
    module = Module(features=features_of(header))
    void = "ECFAST_TARGET void" if binary else "void"
    private = [f"{each} {void}" for each in ("static", "static ECFAST_NOINLINE", "ECFAST_INLINE")]

    # Each kernel's name stands for one that no other file has, until the end of this one.
    renamed = []
    while definition := lines.accept(rf"#define (fe_\w+) {stem}_\1"):
        renamed.append(definition[1])

    while comment := lines.accept(COMMENT):
        storage = lines.next()
        name, params = lines.take(r"(\w+)\((.*)\)")
        lines.expect("{")
        with within(name):
            require(name not in module.kernels, "is defined twice")
            if storage in private:
                parts(r"fe_\w+", name)
                require(header == _PAIRS_HEADER or not name.endswith(_PAIR), "has no pairs here")
                _read_any_kernel(module, name, comment[1], params, lines.until("}"), representation)
                continue
            require(storage == f"ECFAST_HIDDEN {void}", f"cannot read {storage!r}")
            (role,) = parts(rf"{stem}_(\w+)", name)
            if role == "lookup":
                require(params == c_lookup.PARAMS and not module.lookups, "has other parameters")
                body = Lines([*lines.until("}"), "}", *lines.until("}")])
                module.lookups.append(
                    c_lookup.read_vector_lookup(body)
                    if header in _COUNTING_HEADERS
                    else c_lookup.read_word_lookup(body, representation.word_bits // 8)
                )
                continue
            require(role not in module.routines, "is defined twice")
            parts(r"ecfast_word \*state, const ecfast_word \*argument", params)
            module.routines[role] = _read_routine(lines.until("}"), module, representation)

    if binary:  # hand-written, and so only tested
        lines.expect(f"ECFAST_DEFINE_LINEAR_MAP({stem}_linear_map, {representation.words})")
        module.has_linear_map = True
    require(renamed == list(module.kernels), "the macros are not those of its kernels")
    lines.expect(*(f"#undef {name}" for name in renamed))
    lines.finish()
    return module


def _read_any_kernel(
    module: Module, name: str, comment: str, params: str, body: Lines, field: Representation
) -> None:
    if name.endswith(_PAIR):
        params, body = _one_half(params, body)
    (inputs,) = parts(r"ecfast_word \*out((?:, const ecfast_word \*\w)+)", params)
    claim = Claim.read(comment, re.findall(r"\*(\w)", inputs), field.modulus)
    module.kernels[name] = (
        VectorKernel(claim, list(body)) if field.binary else read_kernel(body, claim, field)
    )


def _one_half(params: str, body: Lines) -> tuple[str, Lines]:
    """What each half of such a kernel does, by the meaning of ecfast_vector_x86_pairs.h."""
    names = params.split(", ")
    first = names[: len(names) // 2]
    require(names == first + [f"{each}_2" for each in first], "the two halves' operands differ")
    statements = [parts(r"(?:ecfast_pair (v\d+) = )?pair_(.+)", line) for line in body]
    return ", ".join(first), Lines(
        f"ecfast_vector {result} = vector_{call}" if result else f"vector_{call}"
        for result, call in statements
    )


def _read_routine(body: Lines, module: Module, representation: Representation) -> Routine:
    words = representation.words
    places: dict[str, Place] = {}

    def declare(name: str, place: Place) -> None:
        require(name not in places, f"{name} is declared twice")
        places[name] = place

    for area, qualifier in (("state", ""), ("argument", "const ")):
        while match := body.accept(rf"{qualifier}ecfast_word \*{_ELEMENT} = {area} \+ {NUMBER};"):
            require(int(match[2]) % words == 0, f"{match[1]} does not start at an element")
            declare(match[1], (area, int(match[2]) // words))
    pointers = len(places)
    while match := body.accept(rf"ecfast_word {_ELEMENT}\[{words}\];"):
        declare(match[1], (f"temporary {match[1]}", 0))
    body.accept(r"\(void\)argument;")

    calls = []
    for line in body:
        loop = re.fullmatch(rf"for \(int i = 0; i < {NUMBER}; i\+\+\) \{{ (.+) \}}", line)
        statements, times = (re.split("(?<=;) ", loop[2]), int(loop[1])) if loop else ([line], 1)
        require(0 < times <= _MAX_REPEATS, "a loop's count is out of range")
        calls += [call for each in statements for call in _read_calls(each, places, module)] * times
    return Routine(calls, (len(places) - pointers) * representation.element_bytes)


def _read_calls(statement: str, places: dict[str, Place], module: Module) -> list[Call]:
    kernel, arguments = parts(r"(\w+)\((.+)\);", statement)
    require(kernel in module.kernels, f"{kernel} is not a kernel")
    require(places.keys() >= {*arguments.split(", ")}, f"cannot read {statement!r}")
    operands = [places[name] for name in arguments.split(", ")]
    halves = [operands]
    if kernel.endswith(_PAIR):
        # Then running the two at once is the same as running one after the other.
        halves = [operands[: len(operands) // 2], operands[len(operands) // 2 :]]
        require(operands[0] not in halves[1], f"{kernel} has dependent halves")
    return [Call(kernel, output, tuple(inputs)) for output, *inputs in halves]
