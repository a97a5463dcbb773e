# SPDX-License-Identifier: MPL-2.0
"""The NEON back end's proofs: they take any prime, they can fail, and their model is a CPU's."""

import random
import re

import pytest

from ecfast import prove
from ecfast.gen.curves.curve_file import read_any
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from ecfast.prove.machines.aarch64_limb_block import FORMS, LimbBlockMachine, decoded
from gen.neon_runs import Cpu, Integers, assembled, instance_of, random_lanes, value_of
from gen.proving import assert_refused, check, files_of
from gen.test_lane_rule import ENDS_AT_A_LIMB, PALLAS
from scope import long_except
from this_cpu import serves

LADDER, GLV = (f"ecfast_{name}_field_aarch64_neon.S" for name in ("secp160r1", "secp160k1"))
CURVE = "ecfast_secp160r1.c"
TRIALS = 60
_BLOCK = re.compile(r"(?<=/\*@ begin \*/\n).*?(?=\n */\*@ end \*/)", re.S)


def test_prime_fields_get_it_from_160_to_521_bits():
    names = "secp128r1", "secp160r1", "secp521r1", "Curve25519", "edwards448", "sect283k1"
    assert [name for name in names if not serves("aarch64-neon", name)] == [names[0], names[-1]]


@pytest.mark.parametrize("curve", [ENDS_AT_A_LIMB, pytest.param(PALLAS, marks=pytest.mark.long)])
def test_a_prime_that_no_one_tuned_is_proved(curve):
    params = read_any(curve)
    tasks = prove.tasks([params], generate([curve_of(params)]))
    assert [task.run() for task in tasks if task.file_name.endswith("_neon.S")]


def test_a_ladders_step_multiplies_in_both_units():
    text = files_of("secp160r1")[LADDER]
    step = _BLOCK.search(text, text.index("_ladder_step"))[0]
    in_vectors, in_scalars = (len(re.findall(x, step)) for x in (r"sm\w+ v", r"sm\w+ x"))
    assert in_vectors / 3 < in_scalars < in_vectors


def test_what_the_model_claims_of_each_instruction_holds_on_a_cpu(tmp_path):
    rng, cpu = random.Random(1), Cpu()
    lines = [instance_of(form, rng) for form in FORMS for _ in range(TRIALS)]
    code, claimed = assembled(lines, tmp_path), set()
    for i, line in enumerate(lines):
        instruction, machine = decoded(line), LimbBlockMachine(Integers())
        for bank, number in dict.fromkeys(re.findall(r"\b([vxw])(\d+)", line)):
            register = bank.replace("w", "x"), int(number)
            machine.registers[register] = random_lanes(4 if bank == "v" else 2, rng)
        for register, lanes in machine.registers.items():
            cpu.set(register, [rng.getrandbits(32) if x is None else value_of(x) for x in lanes])
        try:
            machine.run(instruction)
        except prove.NotProved:
            continue
        cpu.run(code[4 * i : 4 * i + 4])
        pairs = zip(machine.registers[instruction.target], cpu.get(instruction.target), strict=True)
        for index, (lane, found) in enumerate(pairs):
            if lane is not None:
                assert value_of(lane) == found, line
                claimed.add((instruction.form, index))
    assert claimed >= {(form, index) for form in FORMS for index in (0, 1)}


def damaged(lines, rng):
    """One line is dropped, changes places with the next, or has another number."""
    at, kind = rng.randrange(len(lines) - 1), rng.randrange(4)
    numbers = list(re.finditer(r"(?<=[ vxwq#])[1-9]\d*\b", lines[at].split("/*")[0]))
    if kind < 2 or not numbers:
        return [*lines[:at], *[lines[at + 1], lines[at]][: 1 + kind], *lines[at + 2 :]]
    number = rng.choice(numbers)
    changed = f"{lines[at][: number.start()]}{int(number[0]) ^ 1}{lines[at][number.end() :]}"
    return [*lines[:at], changed, *lines[at + 1 :]]


@pytest.mark.parametrize(
    ("file_name", "count"), long_except([(LADDER, 6), (LADDER, 60), (GLV, 60)], (LADDER, 6))
)
def test_no_mutant_that_computes_something_else_is_proved(file_name, count, tmp_path):
    files, rng, seen_to_fail = files_of(file_name.split("_")[1]), random.Random(count), 0
    text = files[file_name]
    for block in rng.choices(list(_BLOCK.finditer(text)), k=count):
        lines = block[0].split("\n")
        mutant = damaged(lines, rng)
        if Cpu().elements_after(mutant, text, tmp_path) != Cpu().elements_after(
            lines, text, tmp_path
        ):
            seen_to_fail += 1
            changed = text[: block.start()] + "\n".join(mutant) + text[block.end() :]
            with pytest.raises(prove.NotProved):
                check(files | {file_name: changed}, file_name)
    assert seen_to_fail >= count // 2


@pytest.mark.parametrize(
    ("file_name", "pattern", "replacement", "reason"),
    [
        (LADDER, r"(limbs: )\d+", r"\g<1>20", "other widths"),
        (LADDER, r"(limbs: \d+ \[[^,]+, )0x\w+", r"\g<1>0x100", "do not suit"),
        (LADDER, r"(limbs: \d+ \[[^,]+, )0x\w+", r"\g<1>0x7fffffff", "."),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>movi v8.4s, #0\n", "writes to v8"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>mov w18, #0\n", "writes to x18"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>mov w28, #0\n", "x28"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>cbz w2, 1f\n", "cannot read"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>mov w2, w3\n", "has not set"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>ldr x2, [x1, 0]\nldr x2, [x2, 0]\n", "an address"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>ldr x2, [x1, 4000]\n", "not set"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>ldr x2, [x1, 0]\nstr x2, [x1, 0]\n", "outside"),
        (LADDER, r"/\*@ begin \*/\n", r"\g<0>ldr x2, [x1, 0]\nstr x2, [sp, 4000]\n", "."),
        (CURVE, r" \| ECFAST_CPU_NARROW", "", "needs must be"),
        (CURVE, r"(\.ladder_step = \w+)ladder_step", r"\1point_double", "not this|not used"),
        (CURVE, r"ecfast_\w*limb\w*_conversions", "ecfast_plain_conversions", "conversions"),
    ],
)
def test_a_fault_is_named(file_name, pattern, replacement, reason):
    assert_refused(file_name, pattern, replacement, reason)
