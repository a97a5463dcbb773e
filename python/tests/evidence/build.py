# SPDX-License-Identifier: MPL-2.0
"""Compiles the core and the programs that examine it."""

import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ecfast import gen
from ecfast._base.sources import core_files, core_folders, source_dir
from ecfast.gen.backends.lanes import LANE_BACKENDS as _ALL_LANES
from ecfast.gen.backends.table import BACKENDS as _ALL_BACKENDS
from ecfast.gen.curves.curve_file import read_any
from scope import CURVES, MONTGOMERY_CURVES
from this_cpu import RUNS, lanes_of, serves

HERE = Path(__file__).parent
CORE = source_dir("freebl_ecl")
DRIVER_SOURCES = [HERE / "driver.c", *sorted(HERE.glob("driver_parts/*.c"))]

ALL_CURVES = (*CURVES, *MONTGOMERY_CURVES)
CC = shlex.split(os.environ.get("CC") or "cc")


def _is_built(backend):
    """Whether CC's target has this back end, with words no wider than its own."""
    if CC == ["cc"]:
        return True
    probe = f"""
        #include "ecfast_platform.h"
        #if ECFAST_WORD_BITS >= {backend.word_bits}
        #undef ECFAST_WORD_BITS
        #define ECFAST_WORD_BITS {backend.word_bits}
        #if {backend.condition}
        built
        #endif
        #endif
    """
    command = [*CC, "-E", "-P", f"-I{CORE / 'src/base'}", "-"]
    return "built" in subprocess.check_output(command, input=probe, text=True).split()


_SCALAR = {each.name: each for each in _ALL_BACKENDS if each.name in RUNS and _is_built(each)}
LANE_BACKENDS = {
    each.name: replace(_SCALAR[each.beside], name=each.name)
    for each in _ALL_LANES
    if each.name in RUNS and each.beside in _SCALAR
}
BACKENDS = LANE_BACKENDS | _SCALAR
UNDER_VALGRIND = [name for name in BACKENDS if name != "x86_64-ifma"]
WORD_SIZES = sorted({backend.word_bits for backend in BACKENDS.values()})


def program_environment(**variables):
    """Tells call.c which back ends this CPU runs. Under Valgrind it could not find that out."""
    return {**os.environ, "TEST_BACKENDS": " ".join(BACKENDS), **variables}


def curves_of(backend, among=ALL_CURVES):
    if backend in LANE_BACKENDS:
        return [curve for curve in among if backend in lanes_of(curve)]
    return [curve for curve in among if serves(backend, curve)]


def one_of_each_form(backend):
    """Between them, these take every function that the back end serves."""
    weierstrass = max(curves_of(backend, CURVES), key=lambda curve: len(functions_of(curve)))
    return [weierstrass, *curves_of(backend, MONTGOMERY_CURVES)[:1]]


def fastest_backend(curve, among=UNDER_VALGRIND):
    return next(backend for backend in among if curves_of(backend, [curve]))


FUNCTIONS = dict(
    re.findall(
        r"^ecfast_status ecfast_(\w+)\((const ecfast_\w*curve .*?)\);",
        "".join(path.read_text() for path in sorted(CORE.glob("include/*.h"))),
        re.M | re.S,
    )
)
"""The parameters of each function in the headers. One that call.c lacks fails every check."""

CONSTANT_TIME = [name for name in FUNCTIONS if not name.endswith("_vartime")]
WITHOUT_STATUS = ["copy_secret", "scalar_candidate", "rfc6979_nonce", "streebog"]
"""The other constant-time functions, by their names in call.c."""

TAKE_A_SCALAR = [
    name
    for name in CONSTANT_TIME
    if re.search(r"\*(scalar|integer|private_key|prepared)", FUNCTIONS[name])
    and not name.startswith("residue_")
]
"""Those that check a scalar, or multiply a point by one."""

_HASHING = "hash_to_curve", "encode_to_curve", "hash_to_residue"
WIPING = [
    name
    for name in CONSTANT_TIME
    if name in (*TAKE_A_SCALAR, *_HASHING, "group_add") or name.startswith("residue_")
]
_ONLY_ON = dict.fromkeys(_HASHING, ("secp256r1", "secp384r1", "secp521r1", "secp256k1"))
_ONLY_ON |= dict.fromkeys(["schnorr_sign", "schnorr_verify_vartime"], ("secp256k1",))
# On this curve, RFC 6979 all but never refuses a candidate. Streebog takes none, so one is enough.
_ONLY_ON |= dict.fromkeys(["rfc6979_nonce", "streebog"], ("secp256r1",))


def functions_of(curve, among=FUNCTIONS):
    """Those that take this curve, which is a name or a description."""
    params = read_any(curve)
    return [
        name
        for name in among
        if ("montgomery_curve" in FUNCTIONS.get(name, "")) == (params.form != "weierstrass")
        and params.name in _ONLY_ON.get(name, [params.name])
    ]


SANITIZERS = ("-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")


# The same result from two 128-bit products, with no change to flags or to any other register.
_VPCLMULQDQ = r"""
    vmovdqu %ymm\3, .Lhalves(%rip)
    vmovdqu \2, %ymm\4
    vmovdqu %ymm\4, .Lhalves+32(%rip)
    vmovdqu .Lhalves+16(%rip), %xmm\4
    vpclmulqdq \1, .Lhalves+48(%rip), %xmm\4, %xmm\4
    vmovdqu %xmm\4, .Lhalves+16(%rip)
    vmovdqu .Lhalves(%rip), %xmm\4
    vpclmulqdq \1, .Lhalves+32(%rip), %xmm\4, %xmm\4
    vinserti128 $1, .Lhalves+16(%rip), %ymm\4, %ymm\4
"""


def _compile_for_valgrind(cc, command, output):
    """Valgrind dies on 256-bit VPCLMULQDQ, and 3.19 on the short encoding of one VMOVQ."""
    listing = subprocess.check_output(
        [*(word for word in command if word != "-c"), "-S", "-o", "-"], text=True
    )
    listing = re.sub(r"\bvmovq\s+%xmm\d+, %xmm", r"{vex3} \g<0>", listing)
    listing = re.sub(r"vpclmulqdq\s+(\$\d+), (.+), %ymm(\d+), %ymm(\d+)", _VPCLMULQDQ, listing)
    listing += ".lcomm .Lhalves, 64\n"
    subprocess.run(
        [*cc, "-c", "-x", "assembler", "-", "-o", output], input=listing, text=True, check=True
    )


class Build:
    """Builds in one folder with CC and CFLAGS, compiling nothing twice.

    The defaults are the flags that NSS and the Python package give the core.
    """

    def __init__(self, folder, curves=ALL_CURVES, *, cc=CC, plain_kernels=False):
        """`plain_kernels` leaves the kernels uninstrumented, which saves most of a build's time."""
        self._folder = folder
        self._cc = cc
        self._plain_kernels = plain_kernels
        generated = gen.write_core(folder / "generated", curves)
        endings = tuple(backend.identifier for backend in (*_ALL_BACKENDS, *_ALL_LANES))
        self._kernels = [
            path for path in generated if path.stem.endswith(endings) and path.suffix != ".h"
        ]
        self._data = [
            path for path in generated if path.suffix == ".c" and path not in self._kernels
        ]
        self._compiler = [
            *cc,
            # Valgrind 3.19 cannot read the DWARF 5 that Clang writes.
            *("-std=c99", "-O2", "-fPIC", "-gdwarf-4", "-g1", "-Wall", "-Wshadow", "-Werror"),
            *shlex.split(os.environ.get("CFLAGS", "")),
            *(f"-I{path}" for path in (*core_folders(), folder / "generated")),
        ]
        self._made = {}

    def _make(self, name, *arguments, for_valgrind=False):
        key = (*arguments, for_valgrind)
        if key not in self._made:
            output = self._folder / f"{abs(hash(key)):x}-{name}"
            command = [*self._compiler, *arguments]
            if for_valgrind:
                _compile_for_valgrind(self._cc, command, output)
            else:
                subprocess.run([*command, "-o", output], check=True)
            self._made[key] = output
        return self._made[key]

    def compile(self, sources, word_bits, flags=(), *, for_valgrind=False):
        def one(source):
            defined = f"-DECFAST_WORD_BITS={word_bits}"
            rewrite = for_valgrind and word_bits == 64 and source.name.endswith("clmul.c")
            return self._make(
                f"{source.stem}.o", "-c", defined, *flags, source, for_valgrind=rewrite
            )

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(pool.map(one, sources))

    def core(self, word_bits, flags=(), *, ct_verif=False, for_valgrind=False):
        """The core's object files. `ct_verif` concerns the hand-written ones, the other kernels."""
        written = [path for path in core_files().values() if path.suffix == ".c"]
        return [
            *self.compile(written, word_bits, (*flags, "-DCT_VERIF") if ct_verif else flags),
            *self.compile(self._data, word_bits, flags),
            *self.compile(
                self._kernels,
                word_bits,
                () if self._plain_kernels else flags,
                for_valgrind=for_valgrind or ct_verif,
            ),
        ]

    def link(self, name, sources, word_bits, flags=(), link_flags=(), **options):
        """A program or library made of the core, call.c and `sources`."""
        objects = self.core(word_bits, flags, **options)
        objects += self.compile([HERE / "call.c", *sources], word_bits, flags)
        # Lazy binding would run the dynamic linker in the middle of the first call alone.
        return self._make(name, *flags, *objects, "-Wl,-z,now", *link_flags)

    def driver(self, backend, flags=(), link_flags=(), more_sources=(), **options):
        sources = [*DRIVER_SOURCES, HERE / "planted.c", *more_sources]
        word_bits = BACKENDS[backend].word_bits
        return self.link("driver", sources, word_bits, flags, link_flags, **options)
