# SPDX-License-Identifier: MPL-2.0
"""The state of the ladder on a Weierstrass curve, and what the group law asks of a step."""

from collections.abc import Sequence

from ecfast.prove.claims.polynomial import Polynomial, evaluate
from ecfast.prove.failure import require


class Collinear:
    """Hamburg's. P, Q and R lie on a line of slope m, so their sum is 0, which fixes the curve.

    Each step moves to the isomorphic curve whose x and y are s^2 and s^3 times those before. That s
    is 0 just when Q and R have the same x, or R has order 2. Every state that a routine leaves is
    again of the form that the next one is checked on.
    """

    def __init__(self, p: int) -> None:
        self.p = p
        self.values = {
            x: Polynomial.variable(x) for x in ("dq", "dr", "m", "yp", "x", "y", "c", "w")
        }
        self.define(xp="(m^2 - dq - dr)/3", xq="xp + dq", xr="xp + dr")
        self.define(yq="yp + m*dq", yr="yp + m*dr", a="xp*xq + xq*xr + xr*xp + 2*m*(yp - m*xp)")

    def define(self, **texts: str) -> None:
        for name, text in texts.items():
            self.values[name] = evaluate(text, self.values)

    def read(self, *texts: str) -> list[Polynomial]:
        return [evaluate(text, self.values).reduced(self.p) for text in texts]

    @staticmethod
    def require_same(found: Sequence[Polynomial], expected: Sequence[Polynomial]) -> None:
        for i, (x, y) in enumerate(zip(found, expected, strict=True)):
            require(x == y, f"element {i} is wrong")

    @property
    def state(self) -> list[Polynomial]:
        """The elements that a step reads."""
        return self.read("dq", "dr", "2*yq", "2*yr", "(dr - dq)^2")

    def _define_sum(self, name: str, x: str, y: str, other_x: str, rise: str, run: str) -> None:
        """The chord or tangent rule, times the square and the cube of `run`."""
        self.define(**{f"x{name}": f"({rise})^2 - ({x} + {other_x})*({run})^2"})
        self.define(**{f"y{name}": f"({rise})*({x}*({run})^2 - x{name}) - {y}*({run})^3"})

    def _require_points(self, found: list[Polynomial], bit: int) -> None:
        """The state is that of the points (x0, y0), (x1, y1) and (x2, y2), where a is a0."""
        q, r = ("2", "1") if bit else ("1", "2")
        expected = f"x{q} - x0", f"x{r} - x0", f"2*y{q}", f"2*y{r}", "(x1 - x2)^2"
        self.require_same(found[:5], self.read(*expected))
        self.values["slope"] = found[5]
        self.define(slope="slope/2")
        line = self.read(
            "y1 - y0 - slope*(x1 - x0)",
            "y2 - y0 - slope*(x2 - x0)",
            "slope^2 - x0 - x1 - x2",
            "x0*x1 + x1*x2 + x2*x0 + 2*slope*(y0 - slope*x0) - a0",
        )
        require(not any(each.terms for each in line), "the slope is wrong")

    def require_step(self, found: list[Polynomial], bit: int) -> None:
        """From `state`, it has made Q - R and 2R, which are opposite in sign as Q and R are."""
        self.define(chord="dq - dr", tangent="2*yr", s="chord*tangent")
        self._define_sum("s", "xq", "yq", "xr", rise="yq + yr", run="chord")
        self._define_sum("t", "xr", "yr", "xr", rise="3*xr^2 + a", run="tangent")
        self.define(x0="xp*s^2", y0="yp*s^3", a0="a*s^4")
        self.define(x1="xs*tangent^2", y1="ys*tangent^3", x2="xt*chord^2", y2="yt*chord^3")
        self._require_points(found, bit)
