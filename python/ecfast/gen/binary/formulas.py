# SPDX-License-Identifier: MPL-2.0
"""The routines of a binary curve, as data.

Points are in lambda coordinates: (X, L, Z) stands for x = X/Z and x + y/x = L/Z. The formulas are
those of Oliveira, Lopez, Aranha and Rodriguez-Henriquez (2013), and of Lopez and Dahab (1999) for
the ladder, regrouped so that sums of products share a reduction.
"""

from dataclasses import replace

from ..routine import Line, Routine, line, operation, routine

_OPERATIONS = (
    operation("mul", "x = x * y"),
    operation("square", "x = y^2"),
    operation("add", "x = x + y"),
    operation("sub", "x = x + y"),
    operation("reduce", "x = y", canonical=True),
)


def _inversion(degree: int) -> Routine:
    """Itoh and Tsujii (1988): b = y^(2^k - 1), for k running through the prefixes of m - 1."""
    lines: list[Line] = []
    k, b = 1, "y"
    for bit in f"{degree - 1:b}"[1:]:
        lines.append(line(f"t = {b}^2"))
        if k > 1:
            lines.append(replace(line("t = t^2"), times=k - 1))
        lines.append(line(f"b = t * {b}"))
        if bit == "1":
            lines += [line("t = b^2"), line("b = t * y")]
        k, b = 2 * k + int(bit), "b"
    contract = f"x = y^(2^{degree} - 2), which is 1 / y, or 0."
    return Routine("invert", contract, ("x",), ("y",), (*lines, line(f"x = {b}^2")))


def _doubling(a: int) -> Routine:
    # T = L^2 + L*Z + a*Z^2, and S = L^2 + (a + 1)*Z^2.
    kind, middle, s = {
        0: ("a = 0", "T = L*Z + LL \n S = LL + ZZ", "S"),
        1: ("a = 1", "T = L*Z + LL + ZZ", "LL"),
    }.get(a, ("any a", "S = a*ZZ + LL \n T = L*Z + S \n S = S + ZZ", "S"))
    text = f"""
        LL = L^2
        ZZ = Z^2
        XZ = X * Z
        {middle}
        X = T^2
        Z = T * ZZ
        L = T*{s} + XZ^2"""
    return routine("point_double", f"(X, L, Z) *= 2, for {kind}.", "X L Z", "a", text)


_ADD_CONTRACT = "Opposite points give Z = 0 and X != 0; equal points give Z = X = 0."

_ADD = routine(
    "point_add",
    f"(X, L, Z) += (x, l). {_ADD_CONTRACT}",
    "X L Z",
    "x l",
    """
    U = x * Z
    A = l*Z + L
    B = X + U
    B = B^2
    U = A * U
    X = A * X
    AB = A * B
    t = U + B
    L = L + Z
    X = U * X
    Z = AB * Z
    L = AB*L + t^2
    """,
)

_ADD_GENERAL = routine(
    "point_add_general",
    f"(X, L, Z) += (x, l, z). {_ADD_CONTRACT}",
    "X L Z",
    "x l z",
    """
    U = x * Z
    X = X * z
    A = l * Z
    A = L*z + A
    B = X + U
    B = B^2
    U = A * U
    X = A * X
    AB = A * B
    t = U + B
    L = L + Z
    AB = AB * z
    X = U * X
    Z = AB * Z
    L = AB*L + t^2
    """,
)

_FROBENIUS = routine(
    "point_frobenius", "Squares each coordinate.", "X L Z", "", "X = X^2 \n L = L^2 \n Z = Z^2"
)


def _ladder_step(b: int) -> Routine:
    text = f"""
        P = X1 * Z2
        Q = X2 * Z1
        XX = X^2
        ZZ = Z^2
        t = P + Q
        Z2 = t^2
        Z1 = XX * ZZ
        t = {"ZZ" if b == 1 else "s*ZZ"} + XX
        X2 = P*Q + x*Z2
        X1 = t^2"""
    contract = "Point 2 += point 1, where the two differ by (x, y); point 1 = 2 * (X, Z). s^2 = b."
    return routine("ladder_step", contract, "X1 Z1 X2 Z2 X Z", "x y s", text)


# With x1 and x2 affine, the first point's lambda is x + y/x + (x1 + x)^2 * x2 / (x * x1).
_LADDER_FINISH = routine(
    "ladder_finish",
    "For point 2 = point 1 + (x, y): (X1, Z1, X2) becomes point 1 in full, as (X, L, Z).",
    "X1 Z1 X2 Z2",
    "x y s",
    """
    U = x*Z1 + X1
    V = X1 * Z2
    U = U^2
    t = x^2
    W = V * Z1
    U = U * X2
    V = V * x
    t = t + y
    X2 = W * x
    X1 = V * X1
    Z1 = t*W + U
    """,
)


def binary_routines(degree: int, a: int, b: int, method: str) -> tuple[Routine, ...]:
    extra = {"ladder": (_ladder_step(b), _LADDER_FINISH), "frobenius": (_FROBENIUS,)}
    points = _doubling(a), _ADD, _ADD_GENERAL, *extra.get(method, ())
    return *_OPERATIONS, _inversion(degree), *points
