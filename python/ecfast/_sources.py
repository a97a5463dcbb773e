# SPDX-License-Identifier: MPL-2.0
"""Where the C sources and patches are, in a checkout and in an installed wheel."""

import re
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent
_BEYOND_CFFI = re.compile(r"^#ifdef __cplusplus\n.*?^#endif|^#[^\n]*", re.MULTILINE | re.DOTALL)


def source_dir(
    name: Literal["freebl_ecl", "cmd_ecperf", "gtests", "patches", "python/binding"],
) -> Path:
    """Return that folder of the project. A wheel carries its copies under `_tree`."""
    packaged = _PACKAGE / "_tree"
    return (packaged if packaged.is_dir() else _PACKAGE.parent.parent) / name


def declarations() -> str:
    """Return every function that Python may call, in the C that cffi reads."""
    headers = (
        source_dir("freebl_ecl") / "include" / "ecfast.h",
        source_dir("freebl_ecl") / "national" / "ecfast_national.h",
        source_dir("python/binding") / "ecfast_host.h",
    )
    return "".join(_BEYOND_CFFI.sub("", each.read_text(encoding="utf-8")) for each in headers)
