# SPDX-License-Identifier: MPL-2.0
"""Where the C sources and patches are, in a checkout and in an installed wheel."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def source_dir(name: Literal["freebl_ecl", "cmd_ecperf", "gtests", "patches"]) -> Path:
    """Return that top-level folder of the project. A wheel carries its copies under `_tree`."""
    packaged = _PACKAGE / "_tree"
    return (packaged if packaged.is_dir() else _PACKAGE.parent.parent) / name
