# SPDX-License-Identifier: MPL-2.0
"""The routines on Jacobian points.

The formulas are those of Cohen, Miyaji and Ono (1998), and Meloni (2007) for the co-Z addition.
Neighbouring lines are independent where they can be, which lets the CPU overlap them.
"""

from ecfast.gen.formulas.routine import Routine, routine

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

# The usual result, for limbs that are hard to halve.
_UNHALVED_ENDING = """
    beta = X * gamma
    beta = 4*beta
    X = L^2 - 2*beta
    G = gamma^2
    t = beta - X
    Z = 2*Z
    Z = Y * Z
    Y = L*t - 8*G
"""

_UNHALVED_BEGINNINGS = {
    "a = -3": "delta = Z^2 \n gamma = Y^2 \n D = X - delta \n S = X + delta \n L = 3*D*S",
    "a = 0": "L = 3*X^2 \n gamma = Y^2",
    "any a": "delta = Z^2 \n t = X^2 \n delta = delta^2 \n gamma = Y^2 \n L = a*delta + 3*t",
}

_ADD = routine(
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

# The rest of an addition, from the differences H and R of two points that share ZZ and ZZZ.
FROM_DIFFERENCES = """
    HH = H^2
    V = X * HH
    HHH = H * HH
    ZZ = ZZ * HH
    X = R^2 - HHH - 2*V
    ZZZ = ZZZ * HHH
    t = V - X
    Y = R*t - Y*HHH
    """
ADD_CHAINED = routine(
    "point_add_chained",
    "As point_add, for a point that keeps Z^2 and Z^3 in place of Z.",
    "X Y ZZ ZZZ",
    "x y",
    f"H = x*ZZ - X \n R = y*ZZZ - Y {FROM_DIFFERENCES}",
)

_ADD_CO_Z = routine(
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


def jacobian_routines(p: int, a: int, *, halves: bool = True) -> tuple[Routine, ...]:
    kind = {p - 3: "a = -3", 0: "a = 0"}.get(a, "any a")
    text = _DOUBLE_BEGINNINGS[kind] + _DOUBLE_ENDING
    if not halves:
        text = _UNHALVED_BEGINNINGS[kind] + _UNHALVED_ENDING
    double = routine("point_double", f"(X, Y, Z) *= 2, for {kind}.", "X Y Z", "a", text)
    return double, _ADD, ADD_CHAINED, _ADD_CO_Z
