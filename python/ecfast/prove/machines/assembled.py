# SPDX-License-Identifier: MPL-2.0
"""Reads a file of arithmetic in assembly, on every target of its CPU."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from ecfast.prove.backends import Backend
from ecfast.prove.failure import require, within
from ecfast.prove.machines.disassembly import check_object
from ecfast.prove.machines.function import Stretch, run_lookup, run_routine
from ecfast.prove.machines.kernel import KernelMachine
from ecfast.prove.machines.table import CPUS, Cpu
from ecfast.prove.model import Claim, Kernel, Module, Representation, Routine
from ecfast.prove.readers.assembly import Assembly, on_target, read_assembly, read_targets
from ecfast.prove.readers.lines import parts
from ecfast.prove.readers.objects import assemble, llvm_assembler
from ecfast.prove.targets import Target


def read_assembled(
    text: str,
    macros: str,
    stem: str,
    backend: Backend,
    representation: Representation,
    assembler: Callable[[Target], Sequence[str]] = llvm_assembler,
) -> Module:
    """`macros` is the header that it includes, and `stem` begins the name of each function."""
    assembly = read_assembly(text, backend)
    kernels = read_kernels(assembly, CPUS[str(backend.cpu)], representation)
    module = read_functions(
        text, macros, stem, backend, representation, assembly, kernels, assembler
    )
    module.kernels = {name: machine.kernel for name, machine in kernels.items()}
    return module


def read_functions(
    text: str,
    macros: str,
    stem: str,
    backend: Backend,
    representation: Representation,
    assembly: Assembly,
    kernels: Mapping[str, Stretch],
    assembler: Callable[[Target], Sequence[str]] = llvm_assembler,
) -> Module:
    """All but the kernels' meanings, of a text that has been read as `assembly`."""
    cpu, header, module = CPUS[str(backend.cpu)], str(backend.prime), Module()
    expanded = cache(lambda use: assembly.kernels[use.kernel].expand(use.operands))
    with within(header):
        targets = read_targets(macros, str(backend.cpu))

    for target, frame_macros in targets.items():
        bodies = {}
        for name, statements in assembly.functions.items():
            with within(f"{name} on {target.triple}"):
                bodies[name] = on_target(name, statements, target, frame_macros)
        with within(f"on {target.triple}"):
            found = assemble(text, {header: macros}, target, assembler(target))
            functions = check_object(found, bodies, assembly.constants or {}, cpu, expand=expanded)
        for name, function in functions.items():
            (role,) = parts(rf"{stem}_(\w+)", name)
            module.features = function.features | module.features
            with within(f"{role} on {target.triple}"):
                if role == "lookup":
                    module.lookups.append(partial(run_lookup, cpu.function, target, function))
                else:
                    size = representation.element_bytes
                    _merge(module, role, run_routine(cpu.function, target, function, kernels, size))
    return module


def read_kernels(
    assembly: Assembly, cpu: Cpu, representation: Representation
) -> dict[str, KernelMachine]:
    kernels = {}
    for name, macro in assembly.kernels.items():
        with within(name):
            claim = Claim.read(macro.comment, list(macro.params[1:]), representation.modulus)
            kernels[name] = cpu.kernel(
                Kernel(claim, representation.words), assembly.constants or {}
            )
            for line in macro.lines:
                kernels[name].take(line)
    return kernels


def _merge(module: Module, role: str, routine: Routine) -> None:
    known = module.routines.get(role, routine)
    require(known.calls == routine.calls, "it works on other elements than on the first target")
    module.routines[role] = max(known, routine, key=lambda each: each.stack_bytes)
