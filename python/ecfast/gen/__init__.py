# SPDX-License-Identifier: MPL-2.0
"""The generator: from curve parameters to field kernels, point routines and tables.

It needs the standard library alone. The names in `__all__` are public; the modules are not.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .. import _catalogue
from .core import curve_of, generate, write_files
from .curve import Tuning

__all__ = ["BUILT_IN", "write_core"]

BUILT_IN = (
    "secp256r1",
    "secp384r1",
    "secp521r1",
    "secp160k1",
    "secp192k1",
    "secp224k1",
    "secp256k1",
    "secp192r1",
    "secp224r1",
    "secp160r1",
    "sect163k1",
    "sect233k1",
    "sect239k1",
    "sect283k1",
    "sect409k1",
    "sect571k1",
    "sect163r2",
    "sect233r1",
    "sect283r1",
    "sect409r1",
    "sect571r1",
    *(
        f"brainpoolP{bits}{kind}"
        for bits in (192, 224, 256, 320, 384, 512)
        for kind in ("r1", "t1")
    ),
    "SM2",
    *(f"id-GostR3410-2001-CryptoPro-{letter}-ParamSet" for letter in "ABC"),
    "id-tc26-gost-3410-2012-256-paramSetA",
    *(f"id-tc26-gost-3410-2012-512-paramSet{letter}" for letter in "ABC"),
    "Wei25519",
    "Wei448",
    "MDCurve201601",
)


def write_core(folder: Path, curves: Sequence[str], *, endomorphism: bool = True) -> list[Path]:
    """Writes the generated part of a core for these catalogue curves, and lists its files.

    With `endomorphism` false, GLV is off: that is for measuring what it gains.
    """
    chosen = [
        curve_of(params, replace(Tuning.of(params), endomorphism=endomorphism))
        for params in dict.fromkeys(map(_catalogue.require, curves))
    ]
    return write_files(folder, generate(chosen))
