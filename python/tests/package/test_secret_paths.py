# SPDX-License-Identifier: MPL-2.0
"""Zero, the identity and any other operand take the same path through Python."""

import gc
import sys

import pytest

import ecfast
from ecfast._curve.scalar import as_integer
from package.montgomery import KEY_BYTES, MODULES, XDH, fixed_key


def path_of(compute, *operands):
    """Each bytecode that runs. The core's own paths are in the tests of `evidence`."""
    steps = []

    def note(frame, event, _):
        frame.f_trace_opcodes = True
        steps.append((frame.f_code.co_name, frame.f_lasti, event))
        return note

    before = sys.gettrace()
    gc.disable()  # a collection runs Hypothesis's callback, which would be traced too
    sys.settrace(note)
    try:
        compute(*operands)
    finally:
        sys.settrace(before)
        gc.enable()
    return tuple(steps)


@pytest.mark.parametrize("name", ["secp256k1", "K-233", "Wei25519"])
def test_the_path_does_not_depend_on_a_scalar_or_on_a_result(name):
    curve = ecfast.curve(name)
    base, n = curve.generator, curve.order

    def compute(k):
        point = k * base
        total = 5 * point + k * (7 * base) - point + (point - point) + base
        return 3 * point.precompute() == total, hash(point)

    path_of(compute, 2)  # newer Pythons start to report bytecodes only from the second trace
    scalars = 0, 1, -1, 2, n - 1, n, n + 1, -n, n // 3, n * n
    assert len({path_of(compute, k) for k in scalars}) == 1


def test_the_path_does_not_depend_on_a_scalar_object():
    curve = ecfast.curve("P-256")
    base, n = curve.generator, curve.order

    def compute(data):
        k = curve.scalar_from_bytes(data)
        total = -k * k + 3 - k
        return ecfast.multiscalar([k, total], [base, k * base]), total == k, total.to_bytes()

    scalars = [k.to_bytes(32, "big") for k in (0, 1, 2, n - 1, n // 3)]
    path_of(compute, scalars[0])
    assert len({path_of(compute, k) for k in scalars}) == 1


@pytest.mark.parametrize("name", MODULES)
def test_the_path_does_not_depend_on_a_key_for_xdh_or_eddsa(name):
    kind, peer, length = MODULES[name].PrivateKey, fixed_key(name).public_key(), KEY_BYTES[name]

    def compute(data):
        for key in kind.from_bytes(name, data), kind.generate(name):
            if name in XDH:
                key.exchange(peer)
            else:
                key.sign(b"m"), key.sign(b"m", context=b"c", prehash=True)
            key.to_bytes()

    keys = bytes(length), b"\xff" * length, bytes(range(length)), bytes(length - 1) + b"\1"
    path_of(compute, keys[0])
    assert len({path_of(compute, key) for key in keys}) == 1


def test_a_branch_on_the_identity_would_show():
    curve = ecfast.curve("P-256")
    assert len({path_of(lambda k: (k * curve.generator).to_bytes(), k) for k in (0, 1)}) == 2


def test_multipliers_at_the_edges_of_the_fixed_length(curve):
    limit = 1 << 8 * len(as_integer(curve, 0)) - 1
    point = 3 * curve.generator
    for k in (limit - 1, limit, -limit, -limit - 1, limit**2, -(limit**2)):
        assert k * point == ecfast.multiscalar_vartime([k], [point])
