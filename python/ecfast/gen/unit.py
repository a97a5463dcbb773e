# SPDX-License-Identifier: MPL-2.0
"""A unit is one generated file of arithmetic: the routines of one modulus on one back end."""

from collections.abc import Callable
from dataclasses import dataclass

from .field import Field
from .formulas import Routine
from .kernel import input_bounds, output_bound
from .shape import Shape
from .text import sparse


@dataclass(frozen=True)
class Backend:
    name: str
    word_bits: int
    condition: str  # for the preprocessor: when this back end is built
    needs: str  # the ecfast_cpu bits that it runs on
    suffix: str
    fused: bool  # whether products share a kernel with the linear steps around them
    emit: Callable[["Unit"], str]
    own_lookup: bool = False

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")


@dataclass(frozen=True)
class Unit:
    stem: str  # such as "secp256r1_p"
    backend: Backend
    field: Field
    routines: tuple[Routine, ...]
    with_lookup: bool

    @property
    def prefix(self) -> str:
        return f"ecfast_{self.stem}_{self.backend.identifier}"

    @property
    def file_name(self) -> str:
        return self.prefix + self.backend.suffix

    @property
    def shapes(self) -> list[Shape]:
        return list(dict.fromkeys(line.shape for each in self.routines for line in each.lines))

    def summary(self) -> list[str]:
        field = self.field
        held = f"x * 2^{field.width}" if field.radix > 1 else "x"
        return [
            f"Arithmetic for the {self.backend.name} back end, modulo",
            f"    m = {sparse(field.modulus)}",
            f"A residue x is {field.words} words of {field.word_bits} bits, the lowest first,",
            f"whose value is congruent to {held}. A kernel's output may be one of its inputs.",
        ]

    def contract(self, shape: Shape) -> str:
        def named(bound: int) -> str:
            return "m" if bound == self.field.modulus else sparse(bound)

        bounds = zip(shape.params, input_bounds(self.field, shape), strict=True)
        inputs = ", ".join(f"{param} < {named(bound)}" for param, bound in bounds)
        output = named(output_bound(self.field, shape))
        return f"out = {shape.written(shape.params)}, with {inputs}; out < {output}"
