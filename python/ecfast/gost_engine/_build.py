# SPDX-License-Identifier: MPL-2.0
"""Brings a stock or patched engine in the cache up to date, and builds it."""

from collections.abc import Sequence
from pathlib import Path

import cmake
import ninja

from ecfast._base.errors import ToolError
from ecfast._hosts.workspace import workspace
from ecfast.gost_engine._host import GOST_ENGINE

CMAKE_FOLDER = Path(cmake.CMAKE_BIN_DIR)


def build(*, stock: bool = False, targets: Sequence[str] = ("gost_engine",)) -> Path:
    """Build these CMake `targets`, and return the folder that holds `gost.so`.

    `stock` leaves the engine's source as it is. The folder above the result is CMake's own, where
    `ctest` runs the engine's tests once the target "all" is built.
    """
    if isinstance(targets, str):
        raise TypeError("targets must be a list, even of one")
    configure = [f"{CMAKE_FOLDER}/cmake", "-S", ".", "-B", "../build", "-GNinja"]
    configure += [f"-DCMAKE_MAKE_PROGRAM={ninja.BIN_DIR}/ninja", "-DCMAKE_BUILD_TYPE=Release"]
    # Only installing reads the first. The second lets CMake 4 take the engine's submodule.
    configure += ["-DOPENSSL_ENGINES_DIR=engines", "-DCMAKE_POLICY_VERSION_MINIMUM=3.5"]
    command = [f"{ninja.BIN_DIR}/ninja", "-C", "../build", "--", *targets]
    variant = "stock" if stock else "patched"
    with workspace(GOST_ENGINE, GOST_ENGINE.releases()[0], variant) as work:
        try:
            work.run("Configuring", configure, log="cmake")
        except ToolError as error:
            needed = "the headers and library of OpenSSL 3 (libssl-dev or openssl-devel)"
            raise ToolError(f"{error}. The engine needs {needed}") from error
        work.run("Building", command, log="ninja", NINJA_STATUS="[%f/%t] ")
    return work.folder / "build" / "bin"
