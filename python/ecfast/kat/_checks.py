# SPDX-License-Identifier: MPL-2.0
"""Checks the suites that a caller passes in, which it may have made itself."""

import re
from collections.abc import Mapping

from ecfast._base.errors import Error, quoted
from ecfast._catalogue import CurveParams
from ecfast.kat._cases import OPERATIONS, Case, Suite


def checked(suite: Suite) -> Suite:
    """Return the suite with its cases in a tuple, or raise for what the writers cannot take."""
    if not isinstance(suite, Suite):
        raise TypeError(f"expected a Suite, not {type(suite).__name__}")
    if not isinstance(suite.curve, CurveParams):
        raise TypeError("a suite takes its curve from one that `make` or `read` returned")
    cases = tuple(suite.cases)
    for each in cases:
        _check_case(each)
    return Suite(suite.curve, cases)


def _check_case(case: Case) -> None:
    if not isinstance(case, Case):
        raise TypeError(f"expected a Case, not {type(case).__name__}")
    if not isinstance(case.inputs, Mapping):
        raise TypeError(f"a case's inputs are a dict, not {type(case.inputs).__name__}")
    optional = [each for each in (case.output, case.flaw) if each is not None]
    if not all(isinstance(each, str) for each in (case.name, *case.inputs.values(), *optional)):
        raise TypeError("a case's name, inputs, output and flaw are strings")
    if not isinstance(case.operation, str) or case.operation not in OPERATIONS:
        raise Error(f"unknown operation {quoted(case.operation)}")
    if set(case.inputs) != set(OPERATIONS[case.operation]):
        raise Error(f"the inputs of {case.operation} are {', '.join(OPERATIONS[case.operation])}")
    for name, value in {**case.inputs, "output": case.output or ""}.items():
        odd = len(value) % 2 and name not in ("key", "nonce")
        if name != "hash" and (odd or not re.fullmatch(r"[0-9a-fA-F]*", value)):
            raise Error(f"the {name} of the case {quoted(case.name)} is not bytes in hex")
