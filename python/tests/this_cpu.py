# SPDX-License-Identifier: MPL-2.0
"""Which back end a 64-bit Linux machine must run, by the kernel's account of its CPU."""

from pathlib import Path

from ecfast import _catalogue

# For each family: the back end, the features that it needs, and the NSS switch that only it obeys.
_TUNED = {
    "prime": [
        ("x86_64-adx", {"adx", "bmi2", "avx2"}, "NSS_DISABLE_ADX"),
        ("aarch64", {"asimd"}, None),
    ],
    "binary": [
        ("x86_64-vpclmul", {"pclmulqdq", "vpclmulqdq", "avx2"}, "NSS_DISABLE_PCLMUL"),
        ("x86_64-clmul", {"pclmulqdq", "avx2"}, "NSS_DISABLE_PCLMUL"),
        ("aarch64-pmull", {"asimd", "pmull"}, "NSS_DISABLE_PMULL"),
    ],
}
SWITCHES = sorted({switch for rows in _TUNED.values() for _, _, switch in rows if switch})

_FEATURES = set(Path("/proc/cpuinfo").read_text().split())
RUNS = {name for rows in _TUNED.values() for name, needs, _ in rows if needs <= _FEATURES}
RUNS |= {"portable64", "portable32"}


def best_backend(curve, switch=None):
    """With this NSS_DISABLE_ variable set, if any."""
    rows = _TUNED[_catalogue.require(curve).family]
    usable = (name for name, _, own in rows if name in RUNS and (not switch or switch != own))
    return next(usable, "portable64")
