# SPDX-License-Identifier: MPL-2.0
"""Where the C sources and patches are, in a checkout and in an installed wheel."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parents[1]
_BEYOND_CFFI = re.compile(r"^#ifdef __cplusplus\n.*?^#endif|^#[^\n]*", re.MULTILINE | re.DOTALL)


def source_dir(
    name: Literal["freebl_ecl", "cmd_ecperf", "gtests", "patches"],
) -> Path:
    """Return that folder of the project. A wheel carries its copies under `_tree`."""
    packaged = _PACKAGE / "_tree"
    return (packaged if packaged.is_dir() else _PACKAGE.parent.parent) / name


def core_folders(*, library: bool = False) -> list[Path]:
    """List the folders of the hand-written core, whose files include each other by bare name.

    `library` adds the glue of a library that stands alone, which the Python package also uses.
    """
    root = source_dir("freebl_ecl")
    folders = [root / "include", *sorted((root / "src").iterdir())]
    return [*folders, root / "hosts" / "library"] if library else folders


def core_files(*, library: bool = False) -> dict[str, Path]:
    """Return the sources and headers in those folders, by name. No two have the same."""
    folders = core_folders(library=library)
    return {path.name: path for each in folders for path in sorted(each.glob("ecfast*.[ch]"))}


def needed_files(roots: Iterable[str], *, library: bool = False) -> dict[str, Path]:
    """Return these files, and all that they include. A header brings its own source.

    A source in base/ that has no header of its own is always needed.
    """
    every = core_files(library=library)
    base = (name for name, path in every.items() if path.parent.name == "base")
    waiting = [*roots, *(name for name in base if f"{name[:-2]}.h" not in every)]
    found = set()
    while waiting:
        if (name := waiting.pop()) in every and name not in found:
            found.add(name)
            waiting += [f"{name[:-2]}.c", *included(every[name].read_text(encoding="utf-8"))]
    return {name: path for name, path in every.items() if name in found}


def included(text: str) -> list[str]:
    """List the project's headers that a C or assembly file names."""
    return re.findall(r'^#include "(.+)"', text, re.MULTILINE)


@cache
def core_limit(name: str) -> int:
    """Return ECFAST_`name` from ecfast_limits.h."""
    text = core_files()["ecfast_limits.h"].read_text(encoding="utf-8")
    (value,) = re.findall(rf"^#define ECFAST_{name} (\d+)$", text, re.MULTILINE)
    return int(value)


def public_headers() -> list[Path]:
    """List the headers of a library that stands alone, each after those that it includes."""
    root = source_dir("freebl_ecl")
    return [*sorted((root / "include").glob("*.h")), root / "hosts" / "library" / "ecfast_host.h"]


def declarations() -> str:
    """Return every function that Python may call, in the C that cffi reads."""
    texts = (header.read_text(encoding="utf-8") for header in public_headers())
    return "".join(_BEYOND_CFFI.sub("", text) for text in texts)
