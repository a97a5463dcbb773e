# SPDX-License-Identifier: MPL-2.0
"""Has Firefox's build system read its moz.build files, and through them NSS's gyp files.

    python -I mozbuild_reader.py FIREFOX OS CPU COMPILER

It prints the rules of each library and program as JSON. Only Firefox's own Python packages are
used, its gyp among them.
"""

import json
import sys
from pathlib import Path


def main() -> None:
    top, system, cpu, compiler = sys.argv[1:]
    for site in ("mach", "build"):
        for line in Path(top, "python/sites", f"{site}.txt").read_text().splitlines():
            kind, _, path = line.partition(":")
            if kind in ("pth", "vendored"):
                sys.path.insert(0, str(Path(top, path)))

    from mozbuild.backend.configenvironment import ConfigEnvironment
    from mozbuild.frontend.reader import BuildReader

    # What Firefox's configure would have found.
    substs = {"OS_TARGET": system, "TARGET_CPU": cpu, "HOST_CPU_ARCH": cpu, "CC_TYPE": compiler}
    substs |= {"CC": "cc", "CC_VERSION": "19", "CC_BASE_FLAGS": [], "WARNINGS_CFLAGS": []}
    substs |= {"MOZ_BUILD_APP": "browser", "PYTHON3": sys.executable, "MSVS_VERSION": "2019"}
    substs |= {"MOZ_WIDGET_TOOLKIT": "cocoa" if system == "Darwin" else "gtk"}
    substs |= {"MOZ_FOLD_LIBS": "" if system == "Linux" else "1"}
    reader = BuildReader(ConfigEnvironment(top, f"{top}/obj", substs=substs))
    libraries = {
        context.get("LIBRARY_NAME") or context["PROGRAM"]: {
            "sources": [path.full_path for path in context["SOURCES"]],
            "includes": [path.full_path for path in context["LOCAL_INCLUDES"]],
            "uses": list(context["USE_LIBS"]),
            "defines": dict(context["DEFINES"]),
            "flags": list(context["CFLAGS"]),
            "linked": bool(context.get("FORCE_SHARED_LIB") or context.get("PROGRAM")),
        }
        for context in reader.read_topsrcdir()
        if "LIBRARY_NAME" in context or "PROGRAM" in context
    }
    print(json.dumps(libraries))


if __name__ == "__main__":
    main()
