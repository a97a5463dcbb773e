# SPDX-License-Identifier: MPL-2.0
"""Runs the benchmark programs, and compiles the tests' own C."""

import json
import shlex
import subprocess

from ecfast._base.sources import source_dir
from ecfast._toolbox.toolchain import Toolchain

MEASURE = source_dir("cmd_ecperf") / "measure"
OPERATIONS = ["keygen", "derive", "sign", "verify"]


def run(library, *arguments, **variables):
    environment = {**(library.environment or {}), **variables}
    command = [library.program, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def output(library, *arguments, **variables):
    finished = run(library, *arguments, **variables)
    assert finished.returncode == 0, finished.stderr
    return finished.stdout


def document(library, *arguments, **variables):
    return json.loads(output(library, "--json", *arguments, **variables))


def compile_shared(target, *arguments):
    compiler = shlex.split(Toolchain.detect().cc)
    flags = ["-shared", "-fPIC", f"-I{MEASURE}", "-o", target]
    subprocess.run([*compiler, *flags, *arguments], check=True)
    return target


def write_script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path
