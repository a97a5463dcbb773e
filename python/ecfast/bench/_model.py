# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench --model`: modelled cycles on AArch64 cores, from any machine that has qemu."""

import os
import platform
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

from ecfast import nss
from ecfast._base.errors import ToolError
from ecfast._toolbox.cache import cache_dir
from ecfast._toolbox.steps import step
from ecfast.bench._core import build_core
from ecfast.bench._crates import AWS_LC
from ecfast.bench._curves import label, select_curves
from ecfast.bench._library import STOCK, Json, Library
from ecfast.bench._peers import build_aws_lc
from ecfast.bench._suites import report_of, row
from ecfast.bench._timer import compile_timer
from ecfast.bench._trace import TOOLS, TRIPLE, Core, cycles, sample_of, traced

CURVES = ("X25519", "Ed25519", "secp256r1", "secp384r1", "secp521r1")
S2N_FORMS = {"s2n-bignum": "", "s2n-bignum alt": "_alt"}

# A library tells cores apart by their features and their MIDR.
_NEWER = "max,sve=off,pauth=off,midr="
CORES = {
    each.name: each
    for each in (
        Core("neoverse-n1", "Neoverse N1", "neoverse-n1"),
        Core("neoverse-v2", "Neoverse V2", f"{_NEWER}0x410fd4f0"),
        Core("neoverse-v1", "Neoverse V1", f"{_NEWER}0x411fd401"),
        Core("cortex-a55", "Cortex-A55", "neoverse-n1,midr=0x412fd050"),
    )
}

NSS_SETTINGS: dict[str, str | int] = {"target_arch": "arm64", "sign_libs": 0}


@contextmanager
def cross_compiling(flags: str = "") -> Iterator[None]:
    """Have every build within this block be for AArch64. NSPR's configure reads the aliases."""
    variables = {"CC": f"{TRIPLE}-gcc", "CXX": f"{TRIPLE}-g++", "AR": f"{TRIPLE}-ar"}
    variables |= {"CFLAGS": flags, "CROSS_COMPILE": "1", "HOST_CC": "cc", "HOST_CFLAGS": "-O"}
    variables |= {"host_alias": TRIPLE, "build_alias": f"{platform.machine()}-linux-gnu"}
    with mock.patch.dict(os.environ, variables):
        yield


def run(cores: Sequence[str], curves: Sequence[str] | None, *, stock: bool = True) -> Json:
    """Return a report in the form of a suite's. `stock` says whether NSS is among the peers."""
    chosen = select_curves(curves) if curves else CURVES
    if missing := [tool for tool in (f"{TRIPLE}-g++", *TOOLS) if not shutil.which(tool)]:
        raise ToolError(
            f"--model needs {', '.join(missing)} on PATH; "
            f"Debian has them in g++-{TRIPLE}, qemu-user and llvm-19"
        )
    with tempfile.TemporaryDirectory(dir=cache_dir("peers")) as timers:
        libraries = _build(Path(timers), chosen, stock=stock)
        rows = [x for core in cores for each in chosen for x in _rows(CORES[core], each, libraries)]
    return report_of("model", "Modelled cycles", "llvm-mca's models", 1, 1, rows)


def _build(folder: Path, curves: Sequence[str], *, stock: bool) -> list[Library]:
    """Fewer inputs make a shorter log. A timer needs three, to check its results."""
    options = [*AWS_LC.options, "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"]
    options.append("-DDISABLE_CPU_JITTER_ENTROPY=ON")  # its first seed takes too long to trace
    with cross_compiling("-DECPERF_INPUTS=3"):
        libraries = [replace(build_core(folder, curves), id="ecfast")]
        libraries.append(build_aws_lc(folder, replace(AWS_LC, options=tuple(options))))
        libraries += [_build_s2n(folder, name, suffix) for name, suffix in S2N_FORMS.items()]
        if stock:
            built = nss.build(stock=True, settings=NSS_SETTINGS, targets=["ecperf"])
            libraries.append(Library(STOCK, nss.program(built, "ecperf"), nss.environment(built)))
    return libraries


def _build_s2n(folder: Path, name: str, suffix: str) -> Library:
    """AWS-LC has its source, but takes only some of its multiplications, and each in one form."""
    crate = AWS_LC.parts("include", "third_party/s2n-bignum")
    source = crate / "s2n-bignum/s2n-bignum-imported"
    stems = ["curve25519_x25519_byte", "curve25519_x25519base_byte", "p256_scalarmul"]
    stems += ["p384_montjscalarmul", "bignum_montmul_p384", "bignum_montsqr_p384"]
    stems = [*(stem + suffix for stem in stems), "bignum_tomont_p384", "bignum_montinv_p384"]
    arguments = [f"-I{x}" for x in (source / "include", crate / "include")]
    arguments += [str(next(source.glob(f"arm/*/{stem}.S"))) for stem in stems]
    program = folder / f"s2n-bignum{suffix}"
    compile_timer(program, ["s2n_bignum.c"], [*["-DALT"] * bool(suffix), *arguments])
    return Library(name, program, operations=("keygen", "derive"))


def _rows(core: Core, curve: str, libraries: Sequence[Library]) -> Iterator[Json]:
    """A timer makes each call once to warm up, and then once more. Ours is the first library."""
    times: dict[str, dict[str, float]] = {}
    backends: dict[str, str] = {}
    with step(f"Modelling {label(curve)} on {core.title}") as progress:
        for library in libraries:
            progress(f"({library.id})")
            finished, calls = traced(core, library.command(curve, 1), library.environment)
            results = (library.read(curve, finished) or {"results": []})["results"]
            for result, call in zip(results[::-1], calls[::-2], strict=False):
                operation = result["operation"]
                if library.id not in S2N_FORMS or operation == "derive" or curve == "X25519":
                    costed = sample_of(call) if library.id == STOCK else call
                    cost = cycles(core, costed, lenient=library is not libraries[0])
                    times.setdefault(operation, {})[library.id] = (
                        cost * len(call) / len(costed) / 1000
                    )
                backends.setdefault(operation, result["backend"])
    for operation, found in reversed(times.items()):
        if forms := [found.pop(name) for name in S2N_FORMS if name in found]:
            found["s2n-bignum"] = min(forms)
        unit = f"thousands of modelled cycles on {core.title}"
        yield row(curve, operation, found, unit=unit, backend=backends[operation], core=core.name)
