# SPDX-License-Identifier: MPL-2.0
"""What the prover takes each instruction to mean, against what the CPU does on random programs."""

import ast
import inspect
import random
import sys
from contextlib import contextmanager
from copy import copy
from pathlib import Path

import pytest

from ecfast.prove.claims import lookups
from ecfast.prove.claims.lookups import ONES, Choice, Index, Loaded, Lookup, Mask
from ecfast.prove.failure import NotProved, within
from ecfast.prove.machines.function import Callers, Half, Pointer
from ecfast.prove.machines.table import CPUS
from ecfast.prove.machines.x86_64_function import Avx512Function
from ecfast.prove.model import Claim, Kernel, Var
from ecfast.prove.targets import TARGETS
from gen import instruction_runs as runs
from gen.instruction_forms import AVX512_FUNCTION_FORMS, FUNCTION_FORMS, KERNEL_FORMS
from gen.native import MACHINE, RUNNABLE_LANES
from scope import EVERYTHING

PROGRAMS = 3000 if EVERYTHING else 400
INPUTS = 12  # for each program
WORD, ENTRY_BYTES = 1 << 64, 64
EDGES = [0, 1, 2, WORD - 1, WORD - 2, WORD // 2, WORD // 2 - 1, ONES, ONES + 1, ONES + 2]

HARNESS = runs.HARNESSES[MACHINE]
# The bit of each flag in the CPU's register, and whether the model holds its opposite.
FLAGS = {"CF": (0, 0), "OF": (11, 0), "carry": (29, 0), "borrow": (29, 1)}
ZERO_BIT = {"x86_64": 6, "aarch64": 30}[MACHINE]
OPERANDS = {"x86_64": ("0(%rsi)", "0(%rdi)"), "aarch64": ("x1, 0", "x0, 0")}[MACHINE]


def number(memory, offset, size=8):
    return int.from_bytes(memory[offset : offset + size], "little")


def random_memory(rng, words=()):
    """Edge values, but for these words by offset."""
    chosen = {runs.TAKEN: 0, **dict(words)}
    pool = [*EDGES, *(rng.getrandbits(64) for _ in range(6))]
    values = rng.choices(pool, k=runs.MEMORY_BYTES // 8)
    return b"".join(chosen.get(8 * i, x).to_bytes(8, "little") for i, x in enumerate(values))


def forked(state):
    """A copy that an instruction may spoil before it is refused."""
    fork = copy(state)
    for name, value in vars(state).items():
        if isinstance(value, Kernel | Lookup):
            setattr(fork, name, forked(value))
        elif isinstance(value, dict | list | set):
            setattr(fork, name, copy(value))
    return fork


def random_program(start, step, forms, length, rng):
    """Lines that the model accepts."""
    machine, lines = start(), list(forms.opening)
    for line in lines:
        step(machine, line)
    while len(lines) < len(forms.opening) + length:
        template = rng.choice(forms.templates)
        for _ in range(8):
            fork, line = forked(machine), forms.filled(template, rng)
            try:
                with within(line):
                    step(fork, line)
            except NotProved:
                continue
            machine, lines = fork, [*lines, line]
            break
    return lines


@contextmanager
def every_statement_runs(*functions):
    """So a form that the model learns must be added to the test. Refusals are left out."""
    seen, before = set(), sys.gettrace()

    def trace(frame, event, argument):
        seen.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(before)
    for function in functions:
        path = function.__code__.co_filename
        source, first = inspect.getsourcelines(function)
        for node in ast.walk(ast.parse(Path(path).read_text())):
            inside = isinstance(node, ast.stmt) and first < node.lineno < first + len(source)
            silent = isinstance(node, ast.Raise) or isinstance(
                getattr(node, "value", 0), ast.Constant
            )
            if inside and not silent:
                lines = range(node.lineno, node.end_lineno + 1)
                assert any((path, line) in seen for line in lines), f"{path}:{node.lineno}"


def methods_of(kind):
    return [
        x for x in vars(kind).values() if inspect.isfunction(x) and x.__name__ != "check_return"
    ]


def mnemonics(programs):
    return {line.split()[0] for lines in programs for line in lines}


def interpreted(ops, inputs):
    """Each variable and each output word, by the equations in prove/model.py."""
    values, output = {}, {}
    for op in ops:
        match op.code, [values[x] if isinstance(x, Var) else x for x in op.args]:
            case "load", [0, index]:
                total = inputs[index]
            case "store", [index, word]:
                output[index] = total = word
            case "add", [x, y, carry]:
                total = x + y + carry
            case "sub", [x, y, borrow]:
                total = (x - y - borrow) % WORD + WORD * (x < y + borrow)
            case "mul" | "mullo", [x, y]:
                total = x * y
            case "shr", [low, high, count]:
                total = low + WORD * high >> count
            case "and", [x, y]:
                total = x & y
            case "select", [bit, x, y]:
                total = x if bit else y
            case other:
                raise AssertionError(other)
        values.update(zip(op.results, (total % WORD, total // WORD), strict=False))
    return values, output


def test_the_model_of_kernels_agrees_with_the_cpu(tmp_path):
    kind, rng = CPUS[MACHINE].kernel, random.Random(1)

    def start():
        return kind(Kernel(Claim("a", {"a": 2}, 2), 8), {".Lconstant": runs.CONSTANT})

    forms = KERNEL_FORMS[MACHINE]
    programs = [random_program(start, kind.take, forms, 1 + i % 8, rng) for i in range(PROGRAMS)]
    assert mnemonics(programs) == kind.instructions
    machines = [start() for _ in programs]
    with every_statement_runs(*methods_of(kind)):
        for machine, lines in zip(machines, programs, strict=True):
            for line in lines:
                machine.take(line)

    texts = [
        [line.replace(r"\a", OPERANDS[0]).replace(r"\out", OPERANDS[1]) for line in lines]
        for lines in programs
    ]
    requests = [(i, random_memory(rng)) for i in range(PROGRAMS) for _ in range(INPUTS)]
    replies = runs.run_programs(tmp_path, HARNESS, texts, requests)
    for (i, before), after in zip(requests, replies, strict=True):
        inputs = [number(before, runs.TABLE + 8 * word) for word in range(8)]
        values, output = interpreted(machines[i].kernel.ops, inputs)
        for name, word in machines[i].values.items():
            if name in FLAGS:
                bit, opposite = FLAGS[name]
                found = number(after, runs.FLAGS) >> bit & 1 ^ opposite
                assert found == values.get(word, word), (name, programs[i], inputs)
            elif name in HARNESS.general:
                found = number(after, HARNESS.general_at(name))
                assert found == values.get(word, word), (name, programs[i], inputs)
        for index in range(8):
            at = runs.POINT + 8 * index
            assert number(after, at) == output.get(index, number(before, at)), programs[i]


def concrete(value, before, after, index):
    """What a value of the model stands for in one run; None if it claims nothing."""
    match value:
        case Pointer("stack", offset):
            return number(after, runs.FIRST_STACK) + offset
        case Pointer(area, offset):
            start = runs.POINT if area == "point" else runs.TABLE
            return number(after, runs.ADDRESS) + start + offset
        case Callers(register) if register in HARNESS.general:
            return number(before, HARNESS.general_at(register))
        case Callers(register, lane):
            return number(before, HARNESS.vector_at(int(register.lstrip("%xmv"))) + 4 * lane, 4)
        case Half(word, high):
            whole = concrete(word, before, after, index)
            return None if whole is None else whole >> 32 * high & ONES
        case Index(plus):
            return index + plus & ONES
        case Mask(wanted):
            return ONES * (index == wanted)
        case Loaded(entry, offset):
            return number(before, runs.TABLE + ENTRY_BYTES * entry + offset, 4)
        case Choice(offset, entries):
            return entries >> index & 1 and concrete(Loaded(index, offset), before, after, index)
    assert value is None or isinstance(value, int)
    return value


FUNCTION_MODELS = {MACHINE: (CPUS[MACHINE].function, FUNCTION_FORMS[MACHINE])}
if "x86_64-ifma" in RUNNABLE_LANES:
    FUNCTION_MODELS["AVX-512"] = Avx512Function, AVX512_FUNCTION_FORMS


@pytest.mark.parametrize(("kind", "forms"), FUNCTION_MODELS.values(), ids=FUNCTION_MODELS)
def test_the_model_of_frames_and_lookups_agrees_with_the_cpu(kind, forms, tmp_path):
    target, rng = TARGETS[MACHINE][0], random.Random(2)
    counts = [rng.choice([1, 1, *EDGES]) for _ in range(PROGRAMS)]

    def start(count):
        arguments = [Pointer("point"), Pointer("table"), count, Index()]
        return kind(target, arguments, Lookup(4, ENTRY_BYTES))

    programs = [
        random_program(lambda count=count: start(count), kind.take, forms, 1 + i % 16, rng)
        for i, count in enumerate(counts)
    ]
    machines, taken = list(map(start, counts)), [False] * PROGRAMS
    with every_statement_runs(*methods_of(kind), lookups.add, lookups.equal, lookups.select):
        for i, (machine, lines) in enumerate(zip(machines, programs, strict=True)):
            for line in lines:
                assert not machine.take(line)
            if machine.is_zero is not None:
                lines.append(HARNESS.branch)
                taken[i] = machine.take(HARNESS.branch)
    assert mnemonics(programs) == kind.instructions
    assert {machine.is_zero for machine in machines} == {None, False, True}

    count_at, index_at = map(HARNESS.general_at, target.arguments[2:])
    requests = [
        (i, random_memory(rng, {count_at: count, index_at: index}))
        for i, count in enumerate(counts)
        for index in (0, 1, 2, 3, 1 << 31, ONES)
    ]
    replies = runs.run_programs(tmp_path, HARNESS, programs, requests)
    for (i, before), after in zip(requests, replies, strict=True):
        machine = machines[i]
        claims = [(machine.get(x), HARNESS.general_at(x), 8) for x in HARNESS.general]
        claims += [(machine.get(kind.stack_pointer), runs.LAST_STACK, 8), (taken[i], runs.TAKEN, 8)]
        claims += [(lane, runs.POINT + at, 4) for at, lane in machine.lookup.point.items()]
        for register, lanes in machine.vectors.items():
            claims += [(x, HARNESS.vector_at(register) + 4 * j, 4) for j, x in enumerate(lanes)]
        for value, at, size in claims:
            expected = concrete(value, before, after, number(before, index_at))
            assert expected in (None, number(after, at, size)), (value, at, programs[i])
        assert machine.is_zero in (None, number(after, runs.FLAGS) >> ZERO_BIT & 1), programs[i]
