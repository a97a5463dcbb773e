# SPDX-License-Identifier: MPL-2.0
"""A unit is one generated file of arithmetic: the routines of one modulus on one back end."""

from collections.abc import Callable
from dataclasses import dataclass

from ecfast.gen.backends.layouts import Layout, full_words
from ecfast.gen.curves.curve import Curve
from ecfast.gen.formulas.routine import Routine
from ecfast.gen.formulas.shape import Shape
from ecfast.gen.kernels.binary_field import BinaryField
from ecfast.gen.neon.field import LimbField
from ecfast.gen.text import sparse

LOOKUP_CONTRACT = "Copies point `index` of the `count` in `table`, reading them all."


@dataclass(frozen=True, eq=False)
class Backend:
    name: str
    word_bits: int
    condition: str  # for the preprocessor: when this back end is built
    needs: str  # the ecfast_cpu bits that it runs on
    tuned: bool  # for one kind of CPU: it favours speed over size
    emitters: dict[str, Callable[["Unit"], str]]  # for "prime" fields, "binary" ones, or both
    assembly: str | None = None  # the CPU whose assembly it writes, if it does not write C
    layout: Callable[[Curve, int], Layout] = full_words  # given the word size
    pairs: bool = False  # whether it runs two kernels of a binary field at once
    bits: range | None = None  # the lengths of the fields that it is generated for, if not all
    for_order: "Backend | None" = None  # the one that works modulo the order, if it does not

    def serves(self, curve: Curve) -> bool:
        return curve.family in self.families and (not self.bits or curve.field_bits in self.bits)

    @property
    def suffix(self) -> str:
        return ".S" if self.assembly else ".c"

    @property
    def families(self) -> tuple[str, ...]:
        return tuple(self.emitters)

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")


@dataclass(frozen=True)
class Unit:
    stem: str  # such as "secp256r1_field"
    backend: Backend
    field: Layout
    routines: tuple[Routine, ...]
    table_elements: int  # in each point that its lookup copies; 0 if it has none

    @property
    def prefix(self) -> str:
        return f"ecfast_{self.stem}_{self.backend.identifier}"

    @property
    def file_name(self) -> str:
        return self.prefix + self.backend.suffix

    @property
    def entry_words(self) -> int:
        return self.table_elements * self.field.words

    @property
    def shapes(self) -> list[Shape]:
        return self.shapes_of(pairs=False)

    def shapes_of(self, *, pairs: bool) -> list[Shape]:
        lines = (line for each in self.routines for line in each.lines)
        return list(dict.fromkeys(line.shape for line in lines if bool(line.twin) == pairs))

    def emit(self) -> str:
        family = "binary" if isinstance(self.field, BinaryField) else "prime"
        return self.backend.emitters[family](self)

    def summary(self) -> list[str]:
        opening = f"Arithmetic for the {self.backend.name} back end, modulo"
        aliasing = "A kernel's output may be one of its inputs."
        has_kernels = not isinstance(self.field, LimbField)
        return [opening, *self.field.describe(), *[aliasing] * has_kernels]

    def contract(self, shape: Shape) -> str:
        def named(bound: int) -> str:
            return "m" if bound == self.field.modulus else sparse(bound)

        assert not isinstance(self.field, LimbField)
        bounds = zip(shape.params, shape.input_bounds(self.field), strict=True)
        inputs = ", ".join(f"{param} < {named(bound)}" for param, bound in bounds)
        output = named(shape.output_bound(self.field))
        return f"out = {shape.written(shape.params)}, with {inputs}; out < {output}"
