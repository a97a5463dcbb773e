# SPDX-License-Identifier: MPL-2.0
"""Runs driver.c."""

import itertools
import subprocess

from evidence.build import program_environment

ALL_SAMPLES = 6


def drive(command, check, backend, curves, functions, fault="none", samples=ALL_SAMPLES):
    """The check's figures for each (curve, function), having seen that `backend` ran them all."""
    cases = list(itertools.product(curves, functions))
    output = subprocess.check_output(
        [*command, check, backend, fault, str(samples)],
        input="".join(f"{curve} {function}\n" for curve, function in cases),
        text=True,
        env=program_environment(),
    )
    rows = [line.split() for line in output.splitlines()]
    assert [tuple(row[:3]) for row in rows] == [(*case, backend) for case in cases]
    return {
        case: [int(figure) for figure in row[3:]] for case, row in zip(cases, rows, strict=True)
    }
