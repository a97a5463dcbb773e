# SPDX-License-Identifier: MPL-2.0
"""On other CPUs, under qemu, the core gives SageMath's answers and the prover's models hold.

It needs qemu-user, and Debian's cross GCCs for aarch64, armhf and s390x with their C libraries.
"""

import pytest

from ecfast import gen, prove
from ecfast.gen.curves.curve_file import read_any
from gates import random_curves
from gates.cross import TARGETS, build, check_answers
from gates.harness import require
from gates.known_answers import cases
from gates.nested import run_tests
from scope import CURVES

CHECKED = [*CURVES, "Curve25519", "Curve448", "edwards448"]
NEON = TARGETS["cortex-a53"]
# The shortest and the longest fields that get NEON, and a prime of each kind between them.
OWN_CURVES = [("a=0", "dense", 521), ("a=0", "below", 381), ("b=0", "dense", 319)]
OWN_CURVES += [("a=-3", "dense", 190), ("a=-3", "below", 160)]


@pytest.fixture(scope="module")
def known():
    return [case for name in CHECKED for case in cases(name)]


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    return gen.write_core(tmp_path_factory.mktemp("generated"), CHECKED)


@pytest.mark.over(target=TARGETS, sample=["aarch64", "cortex-a53", "s390x"])
def test_known_answers_hold(target, generated, known, tmp_path, note):
    machine = TARGETS[target]
    require(machine.compiler, machine.emulator)
    command = [*machine.emulator.split(), build(machine, generated, tmp_path)]
    check_answers(command, machine.best, known)
    if machine.backends[0] != machine.backends[2]:
        check_answers([*command, "0"], machine.portable, known)
    note(f"{target}: {len(known)} cases on {', '.join(dict.fromkeys(machine.backends))}")


@pytest.mark.needs(NEON.compiler, NEON.emulator)
def test_primes_that_no_one_tuned_are_proved_and_right_in_neon(tmp_path):
    curves = [random_curves.description(1, shape) for shape in OWN_CURVES]
    curves = [each | {"name": f"own{i}"} for i, each in enumerate(curves)]
    generated = gen.write_core(tmp_path / "generated", curves)
    tasks = prove.tasks(list(map(read_any, curves)), {x.name: x.read_text() for x in generated})
    assert len([task.run() for task in tasks if "_neon" in task.file_name]) >= len(curves)
    command = [*NEON.emulator.split(), build(NEON, generated, tmp_path)]
    check_answers(command, lambda _: "aarch64-neon", [x for each in curves for x in cases(each)])


@pytest.mark.needs(TARGETS["aarch64"].compiler, TARGETS["aarch64"].emulator)
def test_the_prover_agrees_with_aarch64():
    """On what each of its instructions means, and on which damaged kernels are wrong."""
    machine, tests = TARGETS["aarch64"], ["instruction_models", "kernel_mutants"]
    words = [*(f"gen/test_{name}.py" for name in tests), "-k", "not portable"]
    run_tests(*words, CC=f"{machine.compiler} -static", EMULATOR=machine.emulator)
