# SPDX-License-Identifier: MPL-2.0
"""Compiles generated code and calls it through ctypes."""

import ctypes
import os
import platform
import random
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ecfast._base.sources import core_files, core_folders, source_dir
from ecfast.gen.backends.lanes import LANE_BACKENDS
from ecfast.gen.backends.table import BACKENDS
from ecfast.gen.output.core import write_files
from this_cpu import CPU_BITS, RUNS

CORE = source_dir("freebl_ecl")
CC = shlex.split(os.environ.get("CC") or "cc")
_HOST = platform.machine().lower()
_TARGET = subprocess.check_output([*CC, "-dumpmachine"], text=True) if CC != ["cc"] else _HOST
MACHINE = _TARGET.partition("-")[0].replace("arm64", "aarch64").replace("amd64", "x86_64")

# The NEON back end has no kernels, and test_neon.py runs it on any machine.
RUNNABLE = {
    each.name: each
    for each in BACKENDS
    if each.name.startswith(("portable", MACHINE)) and each.name != "aarch64-neon"
}
if _TARGET.startswith(_HOST):
    RUNNABLE = {name: each for name, each in RUNNABLE.items() if name in RUNS}
LANES = {each.name: each for each in LANE_BACKENDS}
# AVX-512 has the instructions of AVX-IFMA too, in the encoding that an assembler takes by default.
_LANES_RUN = RUNS | ({"x86_64-avxifma"} if "x86_64-ifma" in RUNS else set())
RUNNABLE_LANES = [name for name, x in LANES.items() if name in _LANES_RUN and x.beside in RUNNABLE]
_BLINDED = {
    f"ecfast_{name}"
    for name in ("mul", "mul_base", "mul_precomputed", "ecdh", "ecdh_cofactor", "ecdsa_sign")
}


def on_each_backend(curves):
    """Gives a test each `curve` and the name of each `backend` that serves it."""
    return pytest.mark.parametrize(
        ("curve", "backend"),
        [
            pytest.param(curve, name, id=f"{curve.name}-{name}")
            for curve in curves
            for name, backend in RUNNABLE.items()
            if curve.family in backend.families
        ],
    )


def core_sources():
    """The text of the hand-written core and of the tests' way into it, by file name."""
    paths = [*core_files().values(), Path(__file__).with_name("internals.c")]
    return {path.name: path.read_text() for path in paths}


def in_avx512s_encoding(text):
    return re.sub(r"\.byte \S+ /\* (vpmadd52[^*]+) \*/", r"\1", text)


def compile_files(folder, files, word_bits, *link_flags, optimise="-O1"):
    if "x86_64-avxifma" not in RUNS:
        files = {name: in_avx512s_encoding(text) for name, text in files.items()}
    sources = [path for path in write_files(folder, files) if path.suffix != ".h"]
    includes = [f"-I{path}" for path in (folder, *core_folders())]
    compiler = [*CC, "-std=c99", optimise, "-fPIC", f"-DECFAST_WORD_BITS={word_bits}", *includes]

    def compile_one(source):
        subprocess.run([*compiler, "-c", source, "-o", f"{source}.o"], check=True)
        return f"{source}.o"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        objects = list(pool.map(compile_one, sources))
    subprocess.run([*compiler, *link_flags, *objects, "-o", folder / "linked"], check=True)
    return folder / "linked"


def compile_library(folder, files, word_bits, **options):
    return ctypes.CDLL(str(compile_files(folder, files, word_bits, "-shared", **options)))


def compile_cores(folder, files):
    """A library for each word size, of these generated files and the hand-written core."""
    sizes = {backend.word_bits for backend in RUNNABLE.values()}
    return {
        size: compile_library(folder / str(size), files | core_sources(), size) for size in sizes
    }


class Core:
    """One curve of a library on one back end, in integers. A point is a pair; None is a failure."""

    def __init__(self, libraries, curve, backend):
        lanes = LANES.get(backend)
        scalar = RUNNABLE[lanes.beside if lanes else backend]
        needs = f"{scalar.needs} {lanes.needs if lanes else ''}"
        self.library = library = libraries[scalar.word_bits]
        self.random = random.Random(1)
        self.handle = ctypes.byref(ctypes.c_char.in_dll(library, curve.symbol))
        self.cpu = sum(bit for name, bit in CPU_BITS.items() if name in needs.split())
        self.field_bytes = library.ecfast_field_bytes(self.handle)
        self.order_bytes = library.ecfast_order_bytes(self.handle)
        library.ecfast_backend_name.restype = ctypes.c_char_p
        assert library.ecfast_backend_name(self.handle, self.cpu).decode() == backend

    def encode(self, value):
        """An int is a scalar and a tuple is a point."""
        if isinstance(value, tuple):
            return b"".join(each.to_bytes(self.field_bytes, "big") for each in value)
        return value.to_bytes(self.order_bytes, "big") if isinstance(value, int) else value

    def status(self, name, *arguments):
        if name in _BLINDED:
            arguments += (self.random.randbytes(self.field_bytes),)
        return getattr(self.library, name)(self.handle, self.cpu, *map(self.encode, arguments))

    def pair(self, name, size, *arguments):
        output = ctypes.create_string_buffer(2 * size)
        if self.status(name, output, *arguments):
            return None
        return int.from_bytes(output[:size], "big"), int.from_bytes(output[size:], "big")

    def point(self, name, *arguments):
        return self.pair(name, self.field_bytes, *arguments)

    def many(self, name, size, *columns, digest_length=None):
        """A batch's statuses, and what it wrote for each item. Each column is a list of inputs."""
        count, joined = len(columns[0]), [b"".join(map(self.encode, each)) for each in columns]
        statuses = (ctypes.c_int * count)()
        sizes = size if isinstance(size, tuple) else (size,) * bool(size)
        outputs = [ctypes.create_string_buffer(count * each) for each in sizes]
        after = [] if digest_length is None else [ctypes.c_size_t(digest_length)]
        after += (
            [] if name.endswith("vartime") else [self.random.randbytes(count * self.field_bytes)]
        )
        function = getattr(self.library, name)
        arguments = statuses, *outputs, *joined, *after, ctypes.c_size_t(count)
        assert function(self.handle, self.cpu, *arguments) == next(filter(None, statuses), 0)
        pairs = list(zip(outputs, sizes, strict=True))
        return list(statuses), [
            b"".join(x[i * n : i * n + n] for x, n in pairs) for i in range(count)
        ]

    def precompute(self, point):
        tables = (ctypes.c_uint64 * (self.library.ecfast_precomputed_bytes(self.handle) // 8))()
        assert self.status("ecfast_precompute", tables, point) == 0
        return tables

    def split(self, scalar):
        size = self.order_bytes + 1
        halves = self.pair("internal_split", size, scalar)
        return tuple(half - (half >> 8 * size - 1 << 8 * size) for half in halves)

    def invert(self, scalar):
        """Modulo the order."""
        return self.pair("internal_invert", self.order_bytes, scalar)[0]
