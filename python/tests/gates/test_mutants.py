# SPDX-License-Identifier: MPL-2.0
"""A generated folder with one damaged line is refused by the prover, or behaves as before.

It needs qemu-user and a cross compiler for the CPU with assembly that this machine is not.
"""

from collections import Counter

import pytest

from ecfast.gen.backends.table import BACKENDS
from gates.harness import require
from gen.folder_mutants import CURVES, draw, folder_of
from gen.survivors import MISBEHAVES, NATIVE, OUTCOMES, Judge, Machine, difference

MUTANTS_OF_A_CASE = 250


def emulated(cpu):
    require(f"{cpu}-linux-gnu-gcc", f"qemu-{cpu}")
    backends = tuple(each for each in BACKENDS if each.name.startswith(cpu))
    return Machine(cpu, (f"{cpu}-linux-gnu-gcc", "-static"), (f"qemu-{cpu}",), backends)


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    for name in CURVES:  # or a refusal would say nothing about the damage
        for task in folder_of(name).sound_tasks:
            task.run()
    cpus = dict.fromkeys(each.assembly for each in BACKENDS if each.assembly)
    others = [emulated(cpu) for cpu in cpus if cpu != NATIVE.cpu]
    return Judge(tmp_path_factory.mktemp("mutants"), [NATIVE, *others])


@pytest.mark.over(first=range(0, 3000, MUTANTS_OF_A_CASE), sample=[500])
def test_no_survivor_changes_behaviour(judge, first, note):
    outcomes = Counter()
    for seed in range(first, first + MUTANTS_OF_A_CASE):
        mutant, outcome = draw(seed, judge.can_run), MISBEHAVES
        try:
            outcome = judge.outcome(mutant)
        finally:
            if outcome == MISBEHAVES:
                print(f"seed {seed}:\n{difference(mutant)}")
        outcomes[outcome] += 1
    note("; ".join(f"{outcomes[each]} {each}" for each in OUTCOMES))
    assert outcomes.keys() == {*OUTCOMES} - {MISBEHAVES}
