# SPDX-License-Identifier: MPL-2.0
"""Compiles the core and the programs that examine it."""

import os
import platform
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from ecfast import gen
from ecfast._sources import source_dir
from ecfast.gen.backends import BACKENDS as _ALL_BACKENDS

HERE = Path(__file__).parent
CORE = source_dir("freebl_ecl")

BACKENDS = {
    backend.name: backend.word_bits
    for backend in _ALL_BACKENDS
    if backend.name.startswith(("portable", platform.machine()))
}
"""The word size of each back end that this machine's architecture can run."""

FUNCTIONS = dict(
    re.findall(
        r"^ecfast_status ecfast_(\w+)\((.*?)\);",
        (CORE / "include/ecfast.h").read_text(),
        re.M | re.S,
    )
)
"""The parameters of each function in the header. One that call.c lacks fails every check."""

CONSTANT_TIME = [name for name in FUNCTIONS if not name.endswith("_vartime")]
TAKE_A_SCALAR = [
    name for name in CONSTANT_TIME if re.search(r"\*(scalar|private_key)", FUNCTIONS[name])
]

SANITIZERS = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


class Build:
    """Builds in one folder with CC and CFLAGS, compiling nothing twice.

    The defaults are the flags that NSS and the Python package give the core.
    """

    def __init__(self, folder, curves=gen.BUILT_IN):
        self.folder = folder
        self.curves = curves
        generated = gen.write_core(folder / "generated", curves)
        self._generated = [path for path in generated if path.suffix != ".h"]
        self._compiler = [
            *shlex.split(os.environ.get("CC") or "cc"),
            # Valgrind 3.19 cannot read the DWARF 5 that Clang writes.
            *("-std=c99", "-O2", "-fPIC", "-gdwarf-4", "-g1", "-Wall", "-Wshadow", "-Werror"),
            *shlex.split(os.environ.get("CFLAGS", "")),
            *(f"-I{path}" for path in (CORE / "include", CORE / "src", folder / "generated")),
        ]
        self._made = {}

    def _make(self, name, *arguments):
        if arguments not in self._made:
            output = self.folder / f"{abs(hash(arguments)):x}-{name}"
            subprocess.run([*self._compiler, *arguments, "-o", output], check=True)
            self._made[arguments] = output
        return self._made[arguments]

    def compile(self, sources, word_bits, flags=()):
        def one(source):
            defined = f"-DECFAST_WORD_BITS={word_bits}"
            return self._make(f"{source.stem}.o", "-c", defined, *flags, source)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(one, sources))

    def core(self, word_bits, flags=(), *, ct_verif=False):
        """The core's object files. `ct_verif` only concerns the hand-written ones."""
        written = sorted((CORE / "src").glob("*.c"))
        objects = self.compile(written, word_bits, (*flags, "-DCT_VERIF") if ct_verif else flags)
        if set(SANITIZERS) <= set(flags):
            # Kernels have one scope each, and would take twice as long to compile.
            flags = (*flags, "-fno-sanitize-address-use-after-scope")
        return objects + self.compile(self._generated, word_bits, flags)

    def link(self, name, sources, word_bits, flags=(), link_flags=(), *, ct_verif=False):
        """A program or library made of the core, call.c and `sources`."""
        objects = self.core(word_bits, flags, ct_verif=ct_verif)
        objects += self.compile([HERE / "call.c", *sources], word_bits, flags)
        # Lazy binding would run the dynamic linker in the middle of the first call alone.
        return self._make(name, *flags, *objects, "-Wl,-z,now", *link_flags)

    def driver(self, backend, flags=(), link_flags=(), *, ct_verif=False):
        sources = [HERE / "driver.c", HERE / "planted.c"]
        return self.link("driver", sources, BACKENDS[backend], flags, link_flags, ct_verif=ct_verif)
