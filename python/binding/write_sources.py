# SPDX-License-Identifier: MPL-2.0
"""Write the extension's generated C, and print the core's share of it as a CMake list.

Usage: python -m binding.write_sources GENERATED_FOLDER MODULE.c...
"""

import contextlib
import re
import sys
from pathlib import Path

import cffi

from ecfast import gen
from ecfast._sources import source_dir

_HEADERS = (
    source_dir("freebl_ecl") / "include" / "ecfast.h",
    source_dir("freebl_ecl") / "national" / "ecfast_national.h",
    Path(__file__).with_name("ecfast_host.h"),
)
_BEYOND_CFFI = re.compile(r"^#ifdef __cplusplus\n.*?^#endif|^#[^\n]*", re.MULTILINE | re.DOTALL)


def write_module(source: Path) -> None:
    """Bind every function of the headers, in a module that has the file's name."""
    ffi = cffi.FFI()
    for header in _HEADERS:
        ffi.cdef(_BEYOND_CFFI.sub("", header.read_text(encoding="utf-8")))
    ffi.set_source(f"ecfast.{source.stem}", "".join(f'#include "{h.name}"\n' for h in _HEADERS))
    ffi.emit_c_code(str(source))


def main() -> None:
    folder, *modules = map(Path, sys.argv[1:])
    with contextlib.redirect_stdout(sys.stderr):
        for module in modules:
            write_module(module)
        written = gen.write_core(folder, gen.BUILT_IN)
    print(";".join(path.as_posix() for path in written), end="")


if __name__ == "__main__":
    main()
