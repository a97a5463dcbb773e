# SPDX-License-Identifier: MPL-2.0
"""On other CPUs, under qemu, the core gives SageMath's answers and the prover's models hold.

It needs qemu-user, and Debian's cross GCCs for aarch64, armhf and s390x with their C libraries.
"""

import pytest

from ecfast import gen
from gates.cross import TARGETS, build, check_answers
from gates.harness import require
from gates.known_answers import cases
from gates.nested import run_tests
from scope import CURVES


@pytest.fixture(scope="module")
def known():
    return [case for name in CURVES for case in cases(name)]


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    return gen.write_core(tmp_path_factory.mktemp("generated"), CURVES)


@pytest.mark.over(target=TARGETS)
def test_known_answers_hold(target, generated, known, tmp_path, note):
    machine = TARGETS[target]
    require(machine.compiler, machine.emulator)
    command = [*machine.emulator.split(), build(machine, generated, tmp_path)]
    check_answers(command, machine.best, known)
    if machine.backends[0] != machine.backends[2]:
        check_answers([*command, "0"], machine.portable, known)
    note(f"{target}: {len(known)} cases on {', '.join(dict.fromkeys(machine.backends))}")


@pytest.mark.needs(TARGETS["aarch64"].compiler, TARGETS["aarch64"].emulator)
def test_the_prover_agrees_with_aarch64():
    """On what each of its instructions means, and on which damaged kernels are wrong."""
    machine, tests = TARGETS["aarch64"], ["instruction_models", "kernel_mutants"]
    words = [*(f"gen/test_{name}.py" for name in tests), "-k", "not portable"]
    run_tests(*words, CC=f"{machine.compiler} -static", EMULATOR=machine.emulator)
