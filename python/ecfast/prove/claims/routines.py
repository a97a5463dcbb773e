# SPDX-License-Identifier: MPL-2.0
"""Checks a routine, as the list of kernel calls that was emitted, against ecfast_curve.h.

Each call must meet its kernel's input bounds, and its claim then gives the result as a polynomial.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ecfast.prove.claims.polynomial import Polynomial, evaluate
from ecfast.prove.failure import require
from ecfast.prove.model import CHOICE, Call, Claim, Module, Place, Representation

VARIABLES = {
    name: Polynomial.variable(name)
    for name in ("x", "y", "z", "l", "x2", "y2", "z2", "l2", "a", "s")
}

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


@dataclass(frozen=True)
class RoutineChecker(ABC):
    module: Module
    representation: Representation
    bound: int  # of every element that the core holds
    a: int  # the coefficient that the formulas depend on

    def check(self, role: str, calls: list[Call]) -> None:
        """`role` is the member of ecfast_backend that points to the routine."""
        if role not in _OPERATIONS:
            self.check_special(role, calls)
            return
        representation = self.representation
        capacity = 1 << representation.word_bits * representation.words
        if blocks := self.module.blocks:
            state, argument, reduces = [VARIABLES["x"]], [VARIABLES["y"]], role == "reduce"
            (x,) = blocks.run(
                calls[0].kernel, state, argument, None, in_place=True, reduces=reduces
            )
        else:
            self.require_one_write(calls)
            (x,) = self.run(
                calls,
                ["x"],
                ["y"],
                state_bound=capacity if role == "order_mul" else None,
                result_bound=representation.canonical_bound if role == "reduce" else None,
            )
        self.require_equal(x, evaluate(_OPERATIONS[role], VARIABLES), "x")

    @abstractmethod
    def check_special(self, role: str, calls: list[Call]) -> None:
        """Checks a routine that depends on the curve's family."""

    def require_one_write(self, calls: list[Call]) -> None:
        """What a routine needs if its state and argument may be the same."""
        writes = [call for call in calls if call.output[0] == "state"]
        require(
            calls and writes == calls[-1:] and writes[0].output[1] == 0,
            "must write its one result once, and last",
        )

    def claim_of(self, call: Call) -> Claim:
        require(call.kernel in self.module.kernels, f"{call.kernel} is not a kernel")
        claim = self.module.kernels[call.kernel].claim
        count = len(claim.input_bounds)
        require(len(call.inputs) == count, f"{call.kernel} gets the wrong number of inputs")
        return claim

    def run(
        self,
        calls: list[Call],
        state: Sequence[str | None],
        argument: list[str],
        state_bound: int | None = None,
        result_bound: int | None = None,
        values: Mapping[str, Polynomial] = VARIABLES,
        bit: int | None = None,
    ) -> list[Polynomial]:
        """The final state, from a first one where None marks an element that is not set.

        A `bit` follows the elements of the argument, and only a choice can read it.
        """
        if blocks := self.module.blocks:
            first = [evaluate(text, values) if text else None for text in state]
            given = [evaluate(text, values) for text in argument]
            return blocks.run(calls[0].kernel, first, given, bit, in_place=False, reduces=False)
        elements: dict[Place, tuple[Polynomial, int]] = {
            (area, i): (evaluate(text, values), bound)
            for area, texts, bound in (
                ("state", state, state_bound or self.bound),
                ("argument", argument, self.bound),
            )
            for i, text in enumerate(texts)
            if text
        }
        for call in calls:
            claim = self.claim_of(call)
            expression, operands = (
                claim.expression,
                [*zip(call.inputs, claim.input_bounds.items(), strict=True)],
            )
            if expression == CHOICE:
                is_bit = bit is not None and operands.pop()[0] == ("argument", len(argument))
                require(is_bit, f"{call.kernel} does not choose by a bit")
                expression = "b" if bit else "a"
            inputs = {}
            for place, (param, limit) in operands:
                require(place in elements, f"{call.kernel} reads an element that is not set")
                inputs[param], bound = elements[place]
                require(bound <= limit, f"{call.kernel} may get an input above its bound")
            area, index = call.output
            require(
                area.startswith("temporary") or (area == "state" and index < len(state)),
                f"{call.kernel} writes outside the state",
            )
            result = evaluate(expression, inputs).reduced(self.representation.characteristic)
            elements[call.output] = result, claim.output_bound

        require(all(("state", i) in elements for i in range(len(state))), "a result is not set")
        results = [elements["state", i] for i in range(len(state))]
        limit = result_bound or self.bound
        require(all(bound <= limit for _, bound in results), "a result may exceed its bound")
        return [value for value, _ in results]

    def scale_of(self, found: Polynomial) -> str:
        """The powers of z and z2, which are not zero, in one of its terms."""
        term = min(found.modulo(self.representation.characteristic), default=())
        return f"z^{term.count('z')}*z2^{term.count('z2')}"

    def require_equal(self, found: Polynomial, expected: Polynomial, name: str) -> None:
        require(
            not (found - expected).modulo(self.representation.characteristic), f"{name} is wrong"
        )
