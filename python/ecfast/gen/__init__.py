# SPDX-License-Identifier: MPL-2.0
"""The generator: from curve parameters to field kernels, point routines and tables.

It needs the standard library alone. The names in `__all__` are public; the modules are not.
"""

from collections.abc import Sequence
from pathlib import Path

from .core import generate, write_files
from .curve import Curve

__all__ = ["BUILT_IN", "write_core"]

BUILT_IN = ("secp256r1", "secp384r1", "secp521r1")


def write_core(folder: Path, curves: Sequence[str]) -> list[Path]:
    """Writes the generated part of a core for these catalogue curves, and lists its files."""
    return write_files(folder, generate(list(dict.fromkeys(map(Curve.named, curves)))))
