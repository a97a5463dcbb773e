# SPDX-License-Identifier: MPL-2.0
"""Different secrets give the very same instruction and data addresses.

Tracing is slow, so this takes the smallest curve with an endomorphism, whose multiplication runs
the most hand-written code.
"""

import pytest

from evidence.build import BACKENDS
from evidence.traces import distinct, record

CURVE = "secp160k1"
FASTEST = next(iter(BACKENDS))


@pytest.mark.parametrize("function", ["ecdh", "ecdsa_sign"])
def test_traces_are_identical(build, backend, function):
    assert distinct(record(build, backend, CURVE, function)) == (1, 1)


@pytest.mark.parametrize(
    ("function", "fault", "expected"),
    [
        ("ecdh", "branch", (2, 2)),
        ("ecdh", "address", (1, 2)),
        ("mul_double_vartime", "none", (2, 2)),
    ],
)
def test_leak_shows(build, function, fault, expected):
    assert distinct(record(build, FASTEST, CURVE, function, fault, samples=2)) == expected
