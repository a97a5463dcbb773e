# SPDX-License-Identifier: MPL-2.0
"""Builds NSPR once for each compiler. Stock and patched trees each get a copy."""

import os
import shutil
import sys
from pathlib import Path

from ecfast._toolbox.cache import beside, cache_dir, made_once
from ecfast._toolbox.steps import run_step
from ecfast._toolbox.toolchain import Toolchain
from ecfast.nss import _releases


def build_nspr(toolchain: Toolchain) -> Path:
    """Return a folder with NSPR's `include/nspr` and `lib`."""
    tarball = _releases.NSPR
    folder = cache_dir("nss") / f"nspr-{tarball.version}-{toolchain.fingerprint}"

    def make(partial: Path) -> None:
        tarball.unpack(partial)
        objects = partial / "nspr" / "Release"
        objects.mkdir()
        # Programs load freebl through NSPR, so NSPR's search path decides whose freebl they get.
        env = {**toolchain.environment(), "LD_RUN_PATH": "$ORIGIN", "MAKEFLAGS": ""}
        # Every path is relative, and `make install` is left out: NSPR's rules break on a space.
        configure = ["../configure", "--disable-debug", "--enable-optimize"]
        if sys.maxsize > 2**32:
            configure.append("--enable-64bit")
        log = beside(folder, ".log")
        run_step("Configuring NSPR", configure, cwd=objects, log=log, env=env)
        make_all = ["make", f"-j{os.cpu_count() or 1}"]
        run_step("Building NSPR", make_all, cwd=objects, log=log, env=env)
        for part in ("include", "lib"):
            shutil.copytree(objects / "dist" / part, partial / part)
        shutil.rmtree(partial / "nspr")

    return made_once(folder, make)
