# SPDX-License-Identifier: MPL-2.0
"""Builds the core for a machine with no system, and compares calls on different secrets there."""

import ctypes
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import islice

import lief
import unicorn

from ecfast import gen
from ecfast._base.sources import core_files, core_folders
from ecfast.gen.backends.table import BACKENDS
from evidence.build import CC, HERE
from evidence.driver import drive
from platforms.triples import WARNINGS, ZIG
from this_cpu import serves

_BARE = HERE / "bare"
_ENTRIES = "bare_open", "bare_load", "bare_run", "bare_store"
_MEMORY_BYTES, _RETURN = 1 << 24, 0x1000
_NAME_BYTES, _DIGEST_BYTES, _SLOTS = 64, 64, 16  # as in bare.c, samples.c and call.h
_STDINT_H = """#if __has_include(<stdint-gcc.h>)
#include <stdint-gcc.h>
#else
#include_next <stdint.h>
#endif
"""


def native_samples(driver, curves, functions, count):
    """For each (curve, function), the slots before and after this machine's call on each sample."""

    def pairs(figures):
        def slots():
            return [bytes(islice(figures, next(figures))) for _ in range(_SLOTS)]

        return [(slots(), slots()) for _ in range(count)]

    found = drive([driver], "operands", "portable32", curves, functions, samples=count)
    return {case: pairs(iter(figures)) for case, figures in found.items()}


class Workshop:
    """Holds what all builds for these curves share."""

    def __init__(self, folder, curves):
        self._folder = folder
        self._generated = gen.write_core(folder / "generated", curves)
        # The compilers are not told that there is no system, as they would then add fewer calls.
        (folder / "stdint.h").write_text(_STDINT_H)
        for name in "stdio.h", "stdlib.h", "string.h":
            (folder / name).write_text('#include "bare.h"\n')
        command = [*CC, "-O2", "-shared", "-fPIC", _BARE / "tracer.c", "-o", folder / "tracer.so"]
        subprocess.run(command, check=True)
        self._tracer = ctypes.CDLL(str(folder / "tracer.so"))

    def _sources(self, machine):
        foreign = {each.identifier for each in BACKENDS if each.name not in machine.backends}
        generated = [
            path
            for path in self._generated
            if "x86_64" not in path.name and not path.stem.endswith(tuple(foreign))
        ]
        own = HERE / "call.c", HERE / "planted.c", _BARE / "bare.c"
        return [path for path in (*core_files().values(), *generated, *own) if path.suffix != ".h"]

    def compile(self, machine, compiler, flags):
        folder = self._folder / f"{abs(hash((machine, compiler, *flags))):x}"
        folder.mkdir()
        includes = self._folder, self._folder / "generated", _BARE, *core_folders()
        command = [*machine.compiler(compiler), "-std=c99", *WARNINGS, *flags, "-c"]
        command += ["-ffunction-sections", "-fdata-sections", *(f"-I{path}" for path in includes)]
        command += ["-isystem", ZIG / "lib/include"] * (compiler == "clang")
        sources, jobs = self._sources(machine), os.cpu_count()

        def compile_share(first):
            subprocess.run([*command, *sources[first::jobs]], cwd=folder, check=True)

        with ThreadPoolExecutor(jobs) as pool:
            list(pool.map(compile_share, range(jobs)))
        return sorted(folder.glob("*.o"))

    def load(self, machine, objects, *link_flags):
        image = objects[0].with_name("image")
        command = [ZIG / "zig", "ld.lld", "--gc-sections", "-ebare_run", *link_flags, "-o", image]
        command.append("--unresolved-symbols=ignore-all")  # for parts of call.c that never run
        subprocess.run([*command, *(f"-u{name}" for name in _ENTRIES), *objects], check=True)
        return Emulator(machine, image, self._tracer)


def imports(objects):
    """What the core's objects take from outside."""
    core = [lief.parse(str(path)) for path in objects if path.name.startswith("ecfast_")]
    shared = [each for file in core for each in file.symbols if each.binding != each.BINDING.LOCAL]
    return {each.name for each in shared} - {each.name for each in shared if each.shndx != 0}


class Emulator:
    def __init__(self, machine, image, tracer):
        self._machine, self._architecture = machine, machine.architecture
        self._cpu = cpu = unicorn.Uc(*self._architecture.engine)
        cpu.ctl_set_cpu_model(self._architecture.model)
        cpu.mem_map(0, _MEMORY_BYTES)
        self._hash, self._factors = ctypes.c_uint64(), []
        binary = lief.parse(str(image))
        self._symbols = {each.name: each.value for each in binary.symbols}
        for segment in binary.segments:
            if segment.type == segment.TYPE.LOAD:
                cpu.mem_write(segment.virtual_address, bytes(segment.content))
        text = binary.get_section(".text")
        for at, factors in (machine.early_products or (lambda _: ()))(bytes(text.content)):
            address = text.virtual_address + at
            cpu.hook_add(unicorn.UC_HOOK_CODE, self._on_product, factors, address, address)
        self._add_hook(unicorn.UC_HOOK_BLOCK, tracer.on_block)
        if self._architecture.traces_data:
            self._add_hook(unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE, tracer.on_access)
        for register, value in self._architecture.start:
            cpu.reg_write(register, value)
        self._fresh = cpu.context_save()

    def _on_product(self, cpu, address, size, factors):
        self._factors += map(cpu.reg_read, factors)

    def _add_hook(self, kind, function):
        """Unicorn's binding takes only callbacks in Python, so this goes to its library."""
        library = ctypes.CDLL(str(files("unicorn") / "lib/libunicorn.so.2"))
        handle, everywhere = ctypes.c_size_t(), map(ctypes.c_uint64, (1, 0))
        inputs = ctypes.byref(handle), kind, function, ctypes.byref(self._hash), *everywhere
        assert library.uc_hook_add(self._cpu._uch, *inputs) == 0

    def _call(self, name, argument=0):
        cpu, architecture = self._cpu, self._architecture
        cpu.context_restore(self._fresh)
        cpu.reg_write(architecture.result, argument)
        cpu.reg_write(architecture.stack, _MEMORY_BYTES - 64)
        cpu.reg_write(architecture.link, _RETURN | architecture.thumb)
        self._hash.value, self._factors = 0, []
        cpu.emu_start(self._symbols[name], _RETURN)
        return cpu.reg_read(architecture.result)

    def _observe(self, room, before, after, is_batch):
        """What one call shows. A batch's results stay where they are, as their copy would show."""
        places = [self._symbols["bare_values"] + room * slot for slot in range(_SLOTS)]
        for place, data in zip(places, before, strict=True):
            self._cpu.mem_write(place, data)
        assert self._call("bare_load", is_batch) == 0
        # A compiler may pop what the last call left on the stack.
        self._cpu.mem_write(_MEMORY_BYTES - 4096, bytes(4096))
        assert self._call("bare_run") == 0
        seen = {
            "trace": self._hash.value,
            "factors": tuple(self._factors),
            "registers": tuple(map(self._cpu.reg_read, self._architecture.registers)),
        }
        self._call("bare_store")
        results = [self._cpu.mem_read(at, len(x)) for at, x in zip(places, after, strict=True)]
        return seen, is_batch or results == after

    def faults(self, samples, fault="none"):
        """For each case that has any, what differs between its secrets, and "results" if wrong."""
        found = {}
        for (curve, function), pairs in samples.items():
            for backend in self._machine.backends:
                if serves(backend, curve):
                    case = curve, backend, function
                    found[case] = self._faults_of(case, pairs, fault)
        assert found
        return {case: kinds for case, kinds in found.items() if kinds}

    def _faults_of(self, case, pairs, fault):
        names = b"".join(name.encode().ljust(_NAME_BYTES, b"\0") for name in (*case, fault))
        self._cpu.mem_write(self._symbols["bare_names"], names)
        room = self._call("bare_open", _DIGEST_BYTES)
        seen, right = zip(
            *(self._observe(room, *pair, "_many" in case[2]) for pair in pairs), strict=True
        )
        kinds = {kind for kind in seen[0] if len({each[kind] for each in seen}) > 1}
        return kinds if all(right) else kinds | {"results"}
