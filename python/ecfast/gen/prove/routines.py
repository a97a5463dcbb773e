# SPDX-License-Identifier: MPL-2.0
"""Checks a routine, as the list of kernel calls that was emitted, against ecfast_curve.h.

Each call must meet its kernel's input bounds. The results must be the chord and tangent rules as
polynomial identities modulo p, which hold for all coordinates and so for those on the curve.
"""

from dataclasses import dataclass

from .failure import require
from .model import Call, Module, Place, Representation
from .polynomial import Polynomial, evaluate

_VARIABLES = {name: Polynomial.variable(name) for name in ("x", "y", "z", "x2", "y2")}

_OPERATIONS = {
    "mul": "x*y",
    "square": "y^2",
    "add": "x + y",
    "sub": "x - y",
    "negate": "-y",
    "reduce": "y",
    "order_mul": "x*y",
    "order_add": "x + y",
}
ROUTINES = (*_OPERATIONS, "point_double", "point_add", "point_add_co_z")


@dataclass(frozen=True)
class RoutineChecker:
    module: Module
    representation: Representation
    bound: int  # of every element that the core holds
    a: int

    def check(self, role: str, calls: list[Call]) -> None:
        """`role` is the member of ecfast_backend that points to the routine."""
        if role in _OPERATIONS:
            require(
                len(calls) == 1, "its state and argument may be the same, so it gets one kernel"
            )
            capacity = 1 << self.representation.word_bits * self.representation.words
            (x,) = self.run(
                calls,
                ["x"],
                ["y"],
                state_bound=capacity if role == "order_mul" else None,
                result_bound=self.representation.modulus if role == "reduce" else None,
            )
            self.require_equal(x, evaluate(_OPERATIONS[role], _VARIABLES), "x")
        elif role == "point_double":
            result = self.run(calls, ["x*z^2", "y*z^3", "z"], [str(self.a)])
            self.require_third_point(result, rise=f"3*x^2 + {self.a}", run="2*y", other_x="x")
        elif role == "point_add":
            result = self.run(calls, ["x*z^2", "y*z^3", "z"], ["x2", "y2"])
            self.require_third_point(result, rise="y2 - y", run="x2 - x", other_x="x2")
        else:
            x1, y1, x3, y3, h = self.run(calls, ["x*z^2", "y*z^3", "x2*z^2", "y2*z^3", None], [])
            z3 = h * _VARIABLES["z"]
            self.require_third_point([x3, y3, z3], rise="y2 - y", run="x2 - x", other_x="x2")
            self.require_equal(x1, _VARIABLES["x"] * z3 * z3, "X1")
            self.require_equal(y1, _VARIABLES["y"] * z3 * z3 * z3, "Y1")

    def run(
        self,
        calls: list[Call],
        state: list[str | None],
        argument: list[str],
        state_bound: int | None = None,
        result_bound: int | None = None,
    ) -> list[Polynomial]:
        """The final state, from a first one where None marks an element that is not set."""
        elements: dict[Place, tuple[Polynomial, int]] = {
            (area, i): (evaluate(text, _VARIABLES), bound)
            for area, texts, bound in (
                ("state", state, state_bound or self.bound),
                ("argument", argument, self.bound),
            )
            for i, text in enumerate(texts)
            if text
        }
        for call in calls:
            require(call.kernel in self.module.kernels, f"{call.kernel} is not a kernel")
            claim = self.module.kernels[call.kernel].claim
            require(
                len(call.inputs) == len(claim.input_bounds),
                f"{call.kernel} gets the wrong number of inputs",
            )
            values = {}
            for place, (param, limit) in zip(call.inputs, claim.input_bounds.items(), strict=True):
                require(place in elements, f"{call.kernel} reads an element that is not set")
                values[param], bound = elements[place]
                require(bound <= limit, f"{call.kernel} may get an input above its bound")
            area, index = call.output
            require(
                area.startswith("temporary") or (area == "state" and index < len(state)),
                f"{call.kernel} writes outside the state",
            )
            elements[call.output] = evaluate(claim.expression, values), claim.output_bound

        require(all(("state", i) in elements for i in range(len(state))), "a result is not set")
        results = [elements["state", i] for i in range(len(state))]
        limit = result_bound or self.bound
        require(all(bound <= limit for _, bound in results), "a result may exceed its bound")
        return [value for value, _ in results]

    def require_equal(self, found: Polynomial, expected: Polynomial, name: str) -> None:
        require(not (found - expected).modulo(self.representation.modulus), f"{name} is wrong")

    def require_third_point(
        self, point: list[Polynomial], rise: str, run: str, other_x: str
    ) -> None:
        """The point is (x3, y3) for the line through (x, y) of slope rise / run, times c * z^k.

        So its Z is 0 only when `run` is, and its X is then 0 only when `rise` is.
        """
        p = self.representation.modulus
        values = _VARIABLES | {"rise": evaluate(rise, _VARIABLES), "run": evaluate(run, _VARIABLES)}
        values["x3"] = evaluate(f"rise^2 - (x + {other_x})*run^2", values)
        values["y3"] = evaluate("rise*(x*run^2 - x3) - y*run^3", values)

        z_terms, run_terms = point[2].modulo(p), values["run"].modulo(p)
        require(z_terms, "Z is zero")
        first, run_first = min(z_terms), min(run_terms)
        c = z_terms[first] * pow(run_terms[run_first], -1, p)
        values["s"] = evaluate(f"{c}*z^{first.count('z')}", values)
        for found, expected, name in zip(point, ("s^2*x3", "s^3*y3", "s*run"), "XYZ", strict=True):
            self.require_equal(found, evaluate(expected, values), name)
