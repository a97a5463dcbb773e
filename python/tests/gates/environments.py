# SPDX-License-Identifier: MPL-2.0
"""Fresh virtual environments outside the checkout, for the gates on packaging."""

import os
import subprocess
import sys
from pathlib import Path

from outside_tools import installed


def python_of(version: str) -> Path:
    """conda-forge's, so that a gate does not depend on which ones this machine has."""
    return installed(f"python {version}.*") / "bin/python"


class Environment:
    def __init__(self, folder: Path, python: str | Path = sys.executable) -> None:
        subprocess.run([python, "-m", "venv", folder], check=True)
        self.folder = folder

    def run(self, program: str, *words: str | Path, **variables: str) -> str:
        """Run one of its programs, and return the output."""
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [self.folder / "bin" / program, *words]
        options = {"cwd": self.folder, "env": inherited | variables}
        result = subprocess.run(command, capture_output=True, text=True, **options)
        assert result.returncode == 0, f"{command} failed:\n{result.stdout}{result.stderr}"
        return result.stdout.strip()

    def install(self, *requirements: str | Path, **variables: str) -> None:
        """pip's cache is off, or it would reuse the wheel that it built for another Python."""
        self.run("pip", "install", "--no-cache-dir", *requirements, **variables)

    def build(self, kind: str, source: Path) -> Path:
        """Make an "sdist" or a "wheel". The environment must have `build`."""
        self.run("python", "-m", "build", f"--{kind}", "--outdir", kind, source)
        [made] = (self.folder / kind).iterdir()
        return made
