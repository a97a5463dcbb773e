# SPDX-License-Identifier: MPL-2.0
"""A routine that a back end provides, as data: each line becomes one kernel.

It updates its `state` in place and reads its `argument`; each is a run of field elements.
"""

from dataclasses import dataclass, replace

from ecfast.gen.formulas.shape import Shape, parse

_RELAXABLE = [parse(text)[0] for text in ("x + y", "x - y", "y if c else x")]


@dataclass(frozen=True)
class Line:
    result: str
    shape: Shape
    operands: tuple[str, ...]
    times: int = 1  # only the C emitter repeats a line
    twin: "Line | None" = None  # an independent line of the same shape, to run beside this one

    @property
    def halves(self) -> tuple["Line", ...]:
        return (self, self.twin) if self.twin else (self,)


@dataclass(frozen=True)
class Routine:
    name: str
    contract: str
    state: tuple[str, ...]
    argument: tuple[str, ...]
    lines: tuple[Line, ...]
    times: int = 1  # as for a line

    @property
    def temporaries(self) -> list[str]:
        results = dict.fromkeys(half.result for each in self.lines for half in each.halves)
        return [name for name in results if name not in self.state]

    def then(self, other: "Routine") -> "Routine":
        return replace(self, lines=self.lines + other.lines)

    def unfused(self) -> "Routine":
        """The same routine with each product in a line of its own, for smaller code."""
        lines = []
        for each in self.lines:
            shape = each.shape
            if not shape.products or (len(shape.products), shape.linear, shape.scale) == (1, (), 1):
                lines.append(each)
                continue
            terms = []
            for count, (sign, i, j) in enumerate(shape.products):
                lines.append(line(f"product{count} = {each.operands[i]} * {each.operands[j]}"))
                terms.append(f"{sign * shape.scale} * product{count}")
            terms += [f"{factor} * {each.operands[i]}" for factor, i in shape.linear]
            lines.append(line(f"{each.result} = ({' + '.join(terms)}) / {shape.divisor}"))
        return replace(self, lines=tuple(lines))

    def relaxed(self) -> "Routine":
        """The same routine, with each sum, difference or choice relaxed if its readers allow."""
        lines: list[Line] = []
        strict = set(self.state)  # the names whose present value must be below the usual bound
        for each in reversed(self.lines):
            shape = each.shape
            if each.result not in strict and (shape in _RELAXABLE):
                shape = replace(shape, relaxed=True)
            strict.discard(each.result)
            strict.update(() if shape.takes_relaxed else each.operands)
            lines.append(replace(each, shape=shape))
        return replace(self, lines=tuple(reversed(lines)))


def line(text: str, *, wide: bool = False, canonical: bool = False) -> Line:
    result, expression = text.split("=")
    shape, operands = parse(expression)
    return Line(result.strip(), replace(shape, wide=wide, canonical=canonical), operands)


def routine(name: str, contract: str, state: str, argument: str, text: str) -> Routine:
    lines = tuple(map(line, text.strip().splitlines()))
    return Routine(name, contract, tuple(state.split()), tuple(argument.split()), lines)


def operation(name: str, text: str, *, wide: bool = False, canonical: bool = False) -> Routine:
    return Routine(name, text, ("x",), ("y",), (line(text, wide=wide, canonical=canonical),))
