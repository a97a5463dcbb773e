# SPDX-License-Identifier: MPL-2.0
"""The routines that a back end provides, as data: each line becomes one kernel.

A routine updates its `state` in place and reads its `argument`; each is a run of field elements.
Points are Jacobian: (X, Y, Z) stands for (X/Z^2, Y/Z^3). The formulas are those of Cohen, Miyaji
and Ono (1998), and Meloni (2007) for the co-Z addition. Lines are ordered so that neighbours are
independent where they can be, which lets the CPU overlap them.
"""

from dataclasses import dataclass, replace

from .shape import Shape, parse


@dataclass(frozen=True)
class Line:
    result: str
    shape: Shape
    operands: tuple[str, ...]


@dataclass(frozen=True)
class Routine:
    name: str
    contract: str
    state: tuple[str, ...]
    argument: tuple[str, ...]
    lines: tuple[Line, ...]

    @property
    def temporaries(self) -> list[str]:
        results = dict.fromkeys(line.result for line in self.lines)
        return [name for name in results if name not in self.state]

    def unfused(self) -> "Routine":
        """The same routine with each product in a line of its own, for smaller code."""
        lines = []
        for line in self.lines:
            shape = line.shape
            if not shape.products or (len(shape.products), shape.linear, shape.scale) == (1, (), 1):
                lines.append(line)
                continue
            terms = []
            for count, (sign, i, j) in enumerate(shape.products):
                lines.append(_line(f"product{count} = {line.operands[i]} * {line.operands[j]}"))
                terms.append(f"{sign * shape.scale} * product{count}")
            terms += [f"{factor} * {line.operands[i]}" for factor, i in shape.linear]
            lines.append(_line(f"{line.result} = ({' + '.join(terms)}) / {shape.divisor}"))
        return replace(self, lines=tuple(lines))


def _line(text: str, *, wide: bool = False, canonical: bool = False) -> Line:
    result, expression = text.split("=")
    shape, operands = parse(expression)
    return Line(result.strip(), replace(shape, wide=wide, canonical=canonical), operands)


def _routine(name: str, contract: str, state: str, argument: str, text: str) -> Routine:
    lines = tuple(_line(line) for line in text.strip().splitlines())
    return Routine(name, contract, tuple(state.split()), tuple(argument.split()), lines)


def _operation(name: str, text: str, *, wide: bool = False, canonical: bool = False) -> Routine:
    return Routine(name, text, ("x",), ("y",), (_line(text, wide=wide, canonical=canonical),))


FIELD_OPERATIONS = (
    _operation("mul", "x = x * y"),
    _operation("square", "x = y^2"),
    _operation("add", "x = x + y"),
    _operation("sub", "x = x - y"),
    _operation("negate", "x = -y"),
    _operation("reduce", "x = y", canonical=True),
)

ORDER_OPERATIONS = (
    _operation("order_mul", "x = x * y", wide=True),
    _operation("order_add", "x = x + y"),
)

# The doublings return the usual result scaled by 1/2, which leaves one halving in place of the
# multiplications by 2, 4 and 8.
_DOUBLE_ENDING = """
    beta = X * gamma
    X = L^2 - 2*beta
    t = beta - X
    Y = L*t - gamma^2
"""

_DOUBLE_BEGINNINGS = {
    "a = -3": """
        delta = Z^2
        gamma = Y^2
        L = 3*(X^2 - delta^2)/2
        Z = Y * Z""",
    "a = 0": """
        L = 3*X^2/2
        gamma = Y^2
        Z = Y * Z""",
    "any a": """
        delta = Z^2
        t = X^2
        delta = delta^2
        gamma = Y^2
        L = (a*delta + 3*t)/2
        Z = Y * Z""",
}

_ADD = _routine(
    "point_add",
    "(X, Y, Z) += (x, y). Opposite points give Z = 0 and X != 0; equal points give Z = X = 0.",
    "X Y Z",
    "x y",
    """
    ZZ = Z^2
    S = y * Z
    H = x*ZZ - X
    R = S*ZZ - Y
    HH = H^2
    Z = Z * H
    V = X * HH
    HHH = H * HH
    X = R^2 - HHH - 2*V
    t = V - X
    Y = R*t - Y*HHH
    """,
)

_ADD_CO_Z = _routine(
    "point_add_co_z",
    "For points that share a Z: (X2, Y2) += (X1, Y1), and both then share Z * H. Needs X1 != X2.",
    "X1 Y1 X2 Y2 H",
    "",
    """
    H = X2 - X1
    R = Y2 - Y1
    HH = H^2
    X1 = X1 * HH
    X2 = X2 * HH
    HHH = X2 - X1
    X2 = R^2 - X1 - X2
    Y1 = Y1 * HHH
    t = X1 - X2
    Y2 = R*t - Y1
    """,
)


def point_routines(p: int, a: int) -> tuple[Routine, ...]:
    kind = {p - 3: "a = -3", 0: "a = 0"}.get(a, "any a")
    text = _DOUBLE_BEGINNINGS[kind] + _DOUBLE_ENDING
    double = _routine("point_double", f"(X, Y, Z) *= 2, for {kind}.", "X Y Z", "a", text)
    return double, _ADD, _ADD_CO_Z
