# SPDX-License-Identifier: MPL-2.0
"""Checks Jacobian point routines against the chord and tangent rules.

They must be polynomial identities modulo p, which hold for all coordinates and so on the curve.
"""

from ecfast.prove.claims.collinear import Collinear
from ecfast.prove.claims.polynomial import Polynomial, evaluate
from ecfast.prove.claims.routines import VARIABLES, RoutineChecker
from ecfast.prove.failure import require
from ecfast.prove.model import Call

CHAINED_POINT = ["x*z^2", "y*z^3", "z^2", "z^3"]


class JacobianChecker(RoutineChecker):
    def check_special(self, role: str, calls: list[Call]) -> None:
        if role == "point_double":
            # A curve that is scaled to a = -3 passes its own a, which must not be read.
            argument = [] if self.a + 3 == self.representation.modulus else [str(self.a)]
            result = self.run(calls, ["x*z^2", "y*z^3", "z"], argument)
            self.require_third_point(result, rise=f"3*x^2 + {self.a}", run="2*y", other_x="x")
        elif role == "point_add":
            result = self.run(calls, ["x*z^2", "y*z^3", "z"], ["x2", "y2"])
            self.require_third_point(result, rise="y2 - y", run="x2 - x", other_x="x2")
        elif role == "point_add_chained":
            self.require_chained_sum(self.run(calls, CHAINED_POINT, ["x2", "y2"]))
        elif role == "ladder_step":
            for bit in (0, 1):
                ladder = Collinear(self.representation.modulus)
                values = dict(zip("abcde", ladder.state, strict=True))
                ladder.require_step(
                    self.run(calls, [*values, None], [], values=values, bit=bit), bit
                )
        else:
            x1, y1, x3, y3, h = self.run(calls, ["x*z^2", "y*z^3", "x2*z^2", "y2*z^3", None], [])
            z3 = h * VARIABLES["z"]
            self.require_third_point([x3, y3, z3], rise="y2 - y", run="x2 - x", other_x="x2")
            self.require_equal(x1, VARIABLES["x"] * z3 * z3, "X1")
            self.require_equal(y1, VARIABLES["y"] * z3 * z3 * z3, "Y1")

    def require_chained_sum(self, found: list[Polynomial], other_z: str = "1") -> None:
        """It is CHAINED_POINT + (x2, y2), in the same form. That point may have had a Z too."""
        x3, y3, zz, zzz = found
        z3 = evaluate(f"(x2 - x)*z^3*{other_z}^3", VARIABLES)
        self.require_third_point([x3, y3, z3], rise="y2 - y", run="x2 - x", other_x="x2")
        self.require_equal(zz, z3 * z3, "ZZ")
        self.require_equal(zzz, z3 * z3 * z3, "ZZZ")

    def require_third_point(
        self, point: list[Polynomial], rise: str, run: str, other_x: str
    ) -> None:
        """The point is (x3, y3) for the line through (x, y) of slope rise / run.

        It is scaled by c * z^j * z2^k. So its Z is 0 only when `run` is, and its X is then 0 only
        when `rise` is.
        """
        p = self.representation.modulus
        values = VARIABLES | {"rise": evaluate(rise, VARIABLES), "run": evaluate(run, VARIABLES)}
        values["x3"] = evaluate(f"rise^2 - (x + {other_x})*run^2", values)
        values["y3"] = evaluate("rise*(x*run^2 - x3) - y*run^3", values)

        z_terms, run_terms = point[2].modulo(p), values["run"].modulo(p)
        require(z_terms, "Z is zero")
        first, run_first = min(z_terms), min(run_terms)
        c = z_terms[first] * pow(run_terms[run_first], -1, p)
        values["s"] = evaluate(f"{c}*z^{first.count('z')}*z2^{first.count('z2')}", values)
        for found, expected, name in zip(point, ("s^2*x3", "s^3*y3", "s*run"), "XYZ", strict=True):
            self.require_equal(found, evaluate(expected, values), name)
