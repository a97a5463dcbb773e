# SPDX-License-Identifier: MPL-2.0
"""The C and C++ compilers that the environment selects."""

import hashlib
import os
import shlex
import subprocess
from dataclasses import dataclass

from ecfast._base.errors import ToolError

_FLAG_VARIABLES = ("CPPFLAGS", "CFLAGS", "CXXFLAGS", "LDFLAGS")


@dataclass(frozen=True)
class Toolchain:
    """Two compiler commands, and a short name that changes with their versions and flags."""

    cc: str
    cxx: str
    fingerprint: str

    @classmethod
    def detect(cls) -> "Toolchain":
        """Read CC, CXX and the flag variables, and check that both compilers run."""
        cc, cxx = os.environ.get("CC") or "cc", os.environ.get("CXX") or "c++"
        facts = [cc, cxx, _version(cc, "C", "CC"), _version(cxx, "C++", "CXX")]
        facts += [os.environ.get(variable, "") for variable in _FLAG_VARIABLES]
        return cls(cc, cxx, hashlib.sha256(ascii(facts).encode()).hexdigest()[:8])

    def environment(self) -> dict[str, str]:
        """Return this process's environment with both compilers named in it."""
        return {**os.environ, "CC": self.cc, "CXX": self.cxx}


def _version(compiler: str, language: str, variable: str) -> bytes:
    try:
        return subprocess.check_output(
            [*shlex.split(compiler), "--version"],
            stderr=subprocess.DEVNULL,
            env={**os.environ, "LC_ALL": "C"},
        )
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise ToolError(
            f"cannot run the {language} compiler {compiler!r}: install one, or set {variable}"
        ) from error
