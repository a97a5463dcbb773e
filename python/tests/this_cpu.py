# SPDX-License-Identifier: MPL-2.0
"""Which back end this 64-bit machine must run.

Linux gives an account of the CPU that owes nothing to the core. Elsewhere the core's is taken.
"""

import re
import sys
from pathlib import Path

from ecfast import _native
from ecfast._base.sources import source_dir
from ecfast.gen.backends.lane_rule import is_marginal, lane_work
from ecfast.gen.backends.table import BACKENDS
from ecfast.gen.curves.curve_file import read_any
from ecfast.gen.curves.families import curve_of

# For each family: the back end, the features that it needs, and the NSS switch that only it obeys.
_TUNED = {
    "prime": [
        ("x86_64-adx", {"adx", "bmi2", "avx2"}, "NSS_DISABLE_ADX"),
        ("aarch64-neon", {"asimd"}, None),
        ("aarch64", {"asimd"}, None),
    ],
    "binary": [
        ("x86_64-vpclmul", {"pclmulqdq", "vpclmulqdq", "avx2"}, "NSS_DISABLE_PCLMUL"),
        ("x86_64-clmul", {"pclmulqdq", "avx2"}, "NSS_DISABLE_PCLMUL"),
        ("aarch64-pmull", {"asimd", "pmull"}, "NSS_DISABLE_PMULL"),
    ],
}
_LANES = {
    "x86_64-ifma": {"avx512f", "avx512vl", "avx512ifma"},
    "x86_64-avxifma": {"avx_ifma"},
    "x86_64-avx2": {"avx2"},
}
NO_IFMA, NO_LANES, NO_ASM = (f"NSS_DISABLE_ECFAST_{x}" for x in ("IFMA", "LANES", "ASM"))
# Each value of ECFAST_BACKEND, with the switch of NSS that does the same.
CHOICES = {"": None, "auto": None, "no-ifma": NO_IFMA, "no-lanes": NO_LANES, "portable": NO_ASM}
SWITCHES = sorted({switch for rows in _TUNED.values() for _, _, switch in rows if switch})
SWITCHES += [NO_IFMA, NO_LANES, NO_ASM]
WORK_OF = {"keygen": "base", "derive": "point", "sign": "base", "verify": "verify"}

_HEADER = (source_dir("freebl_ecl") / "include/ecfast.h").read_text()
CPU_BITS = {x: int(bit) for x, bit in re.findall(r"(ECFAST_CPU_\w+) (\d+)U", _HEADER)}

# Makers and parts, as in MIDR: Apple's, Qualcomm's Oryon, and Arm's Cortex-A78 and X1.
_WIDE_ARM_CORES = r"0x61 \w+|0x51 0x001|0x41 0xd4[124bc]"
_FEATURES_OF_A_BIT = {
    **{name: name.lower() for name in ("ADX", "BMI2", "AVX2", "AVX_IFMA")},
    **{name: name for name in ("LANES", "SLOW_START", "NARROW")},
    "CLMUL": "pclmulqdq pmull",
    "VPCLMUL": "vpclmulqdq",
    "IFMA": "avx512f avx512vl avx512ifma",
    "NEON": "asimd",
}


def _kernels_account():
    """Its names of features, and in capitals what follows from the CPU's make."""
    account = Path("/proc/cpuinfo").read_text()
    keys = "cpu family|model|CPU implementer|CPU part"
    make = " ".join(re.findall(rf"^(?:{keys})\s*: (\w+)$", account, re.MULTILINE)[:2])
    features = set(account.split())
    holds = {
        "LANES": not re.fullmatch(r"(21|23|24) \d+|6 (61|71|79|86)", make),
        "SLOW_START": make == "6 85",
        "NARROW": "i8mm" not in features and not re.fullmatch(_WIDE_ARM_CORES, make),
    }
    return features | {name for name in holds if holds[name]}


def _cores_account():
    cpu = _native.lib.ecfast_host_cpu()
    found = (x for name, x in _FEATURES_OF_A_BIT.items() if cpu & CPU_BITS[f"ECFAST_CPU_{name}"])
    return set(" ".join(found).split())


_FEATURES = _kernels_account() if sys.platform == "linux" else _cores_account()

RUNS = {name for rows in _TUNED.values() for name, needs, _ in rows if needs <= _FEATURES}
RUNS |= {name for name, needs in _LANES.items() if needs <= _FEATURES and "x86_64-adx" in RUNS}
RUNS |= {"portable64", "portable32"}
CHOSEN_LANES = RUNS & set(_LANES) if "LANES" in _FEATURES else set()


def serves(backend, curve):
    """Whether the back end of this name is generated for that curve."""
    (found,) = (each for each in BACKENDS if each.name == backend)
    return found.serves(curve_of(read_any(curve)))


def lanes_of(curve, work=None):
    """The lane back ends that serve that work on this curve, or any work."""
    generated = curve_of(read_any(curve))
    served = {name: lane_work(generated, name) for name in _LANES}
    return [name for name, kinds in served.items() if (work in kinds if work else kinds)]


def best_backend(curve, switch=None, work=None):
    """With this variable of NSS set, if any."""
    rows = [] if switch == NO_ASM else _TUNED[read_any(curve).family]
    usable = (name for name, _, own in rows if name in RUNS and (not switch or switch != own))
    best = next(usable, "portable64")
    if best == "aarch64-neon":
        is_chosen = "NARROW" in _FEATURES and switch != NO_LANES and serves(best, curve)
        return best if is_chosen else "aarch64"
    if best != "x86_64-adx" or switch == NO_LANES:
        return best
    allowed = CHOSEN_LANES & {"x86_64-avx2"} if switch == NO_IFMA else CHOSEN_LANES
    if "SLOW_START" in _FEATURES and work in WORK_OF.values():
        generated = curve_of(read_any(curve))
        allowed = {name for name in allowed if not is_marginal(generated, name, work)}
    return next((name for name in lanes_of(curve, work) if name in allowed), best)
