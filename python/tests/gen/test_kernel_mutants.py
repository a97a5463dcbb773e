# SPDX-License-Identifier: MPL-2.0
"""The prover must reject every damaged kernel that misbehaves when it is compiled and run."""

import random
from collections import Counter

import pytest

from ecfast import _catalogue, gen
from ecfast.gen.core import plan_units
from ecfast.gen.curve import Curve
from ecfast.gen.prove import NotProved
from ecfast.gen.prove.kernels import prove_kernel
from ecfast.gen.prove.model import Representation
from ecfast.gen.prove.read_c import read_c
from ecfast.gen.prove.read_x86 import read_x86
from gen.mutants import MUTATIONS, Mutant, breaks_its_claim, compile_mutants
from gen.native import RUNNABLE

MUTANTS_OF_EACH_KIND = 40


@pytest.fixture(scope="module", params=RUNNABLE)
def kernels(request):
    """Every kernel that ships on one back end."""
    plan = plan_units([Curve.of(_catalogue.require(name)) for name in gen.BUILT_IN])
    units = [unit for pairs in plan.values() for pair in pairs for unit in pair]
    texts = {unit: unit.backend.emit(unit) for unit in units if unit.backend.name == request.param}
    return [Mutant.unchanged(unit, text, s) for unit, text in texts.items() for s in unit.shapes]


def is_proved(mutant):
    field = mutant.unit.field
    representation = Representation(
        field.modulus, field.radix % field.modulus, field.word_bits, field.words
    )
    read = read_x86 if mutant.unit.backend.suffix == ".S" else read_c
    try:
        prove_kernel(read(mutant.text, representation).kernels[mutant.shape.name], representation)
    except NotProved:
        return False
    return True


def test_the_cpu_agrees_with_the_prover_on_every_kernel_that_ships(kernels, tmp_path):
    """This tests what the prover trusts: the meaning of each instruction and word operation."""
    rng = random.Random(1)
    for kernel, function in zip(kernels, compile_mutants(tmp_path, kernels), strict=True):
        assert not breaks_its_claim(kernel, function, rng, 300), kernel.kernel


@pytest.mark.parametrize("mutation", MUTATIONS, ids=lambda mutation: mutation.__name__)
def test_no_mutant_that_misbehaves_is_proved(kernels, mutation, tmp_path):
    rng = random.Random(mutation.__name__)
    mutants, originals = {}, []
    while len(mutants) < MUTANTS_OF_EACH_KIND:
        original = rng.choice(kernels)
        if mutant := mutation(original, rng):
            mutants[mutant] = None
            originals.append(original)
    assert is_proved(originals[0])

    outcomes = Counter()
    for mutant, function in zip(mutants, compile_mutants(tmp_path, list(mutants)), strict=True):
        proved, broken = is_proved(mutant), breaks_its_claim(mutant, function, rng, 3000)
        assert not (proved and broken), mutant.kernel
        outcomes["harmless" if proved else "seen to fail" if broken else "only rejected"] += 1
    print(dict(outcomes))
    assert outcomes["seen to fail"] >= MUTANTS_OF_EACH_KIND // 2
