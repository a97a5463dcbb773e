# SPDX-License-Identifier: MPL-2.0
"""A C library that stands alone: the generated code, the hand-written core and a self-test."""

import json
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from ecfast._base import search_path
from ecfast._base.errors import Error, ToolError
from ecfast._base.sources import core_files, included, needed_files, public_headers, source_dir
from ecfast._catalogue import CurveParams
from ecfast._toolbox.files import read, write_all
from ecfast.gen.curves import curve_file
from ecfast.gen.curves.curve import Curve
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from ecfast.gen.output.curve_list import curve_type
from ecfast.gen.output.digests import was_proved
from ecfast.gen.output.known_answers import known_answers

DESCRIPTIONS = "curves.json"  # beside the generated code, for the prover

_PROVER_NEEDS = ("z3", "capstone", "lief", "ziglang")
_BESIDE_THE_CORE = ("Makefile", "README.md", "ecfast-config.cmake", "ecfast.pc.in", "self_test.c")
# The curves decide which files of the other folders a library takes.
_WHOLE_FOLDERS = ("include", "schemes", "hashes", "library")


def library_files(curves: Sequence[CurveParams]) -> dict[str, str]:
    """The text of each file, by its path in the library's folder."""
    chosen = sorted(map(curve_of, curves), key=curve_type)
    core = core_files(library=True)
    _check_symbols(chosen, {name: _text(path) for name, path in core.items()})
    generated = generate(chosen)
    roots = [name for name, path in core.items() if path.parent.name in _WHOLE_FOLDERS]
    roots += [name for text in generated.values() for name in included(text)]
    public = {path.name for path in public_headers()}

    files = {
        name: _text(source_dir("freebl_ecl") / "hosts/library" / name) for name in _BESIDE_THE_CORE
    }
    for name, path in needed_files(roots, library=True).items():
        files[f"{'include' if name in public else 'src'}/{name}"] = _text(path)
    files |= {f"generated/{name}": text for name, text in generated.items()}
    files["include/ecfast_curves.h"] = generated["ecfast_curves.h"]  # so that include/ is complete
    records = [curve_file.record(curve.params) for curve in chosen]
    files[f"generated/{DESCRIPTIONS}"] = json.dumps(records, indent=1) + "\n"
    files["known_answers.txt"] = "".join(map(known_answers, chosen))
    return dict(sorted(files.items()))


def is_proved(files: dict[str, str]) -> bool:
    """Whether a library's generated code is that of a core that ships, and so needs no prover."""
    code = (path for path in map(Path, files) if path.parent.name == "generated")
    return was_proved(
        {x.name: files[x.as_posix()].encode() for x in code if x.name != DESCRIPTIONS}
    )


def described_curves(text: str) -> dict[str, curve_file.Source]:
    """The descriptions that a library's generated folder has, by name."""
    records = curve_file.parse_json(text.encode())
    if not (isinstance(records, list) and all(isinstance(each, dict) for each in records)):
        raise Error(f"{DESCRIPTIONS} is not a list of descriptions")
    return {str(each.get("name")): each for each in records}


def write_new(folder: Path, files: dict[str, str], *, proofs: bool) -> None:
    """Writes nothing if the proof fails, or if that would change a file that is there."""
    contents = {folder / name: text.encode() for name, text in files.items()}
    _refuse_changes(contents)
    if proofs:
        contents[folder / "proofs.txt"] = _proof_report(files, folder)
        _refuse_changes(contents)
    write_all(contents, replace=False)


def require_prover() -> None:
    if missing := [name for name in _PROVER_NEEDS if find_spec(name) is None]:
        raise ToolError(f"the prover needs {missing[0]}: install ecfast with its `prove` extra")


def _refuse_changes(contents: dict[Path, bytes]) -> None:
    for path, content in contents.items():
        if os.path.lexists(path) and read(path) != content:
            raise Error(f"{path} exists, and would be overwritten: choose another folder")


def _proof_report(files: dict[str, str], destination: Path) -> bytes:
    """The prover runs on a private copy, so that nothing of the user's is in its reach."""
    from ecfast._toolbox.steps import run_step

    require_prover()
    given = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    kept = search_path.without(given, os.curdir, os.fspath(destination))
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(kept)}
    command = [sys.executable, "-m", "ecfast", "prove", "--generated", "generated"]
    with tempfile.TemporaryDirectory() as scratch:
        write_all({Path(scratch, name): text.encode() for name, text in files.items()}, flush=False)
        return run_step("Proving the generated code", command, cwd=Path(scratch), log=None, env=env)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _check_symbols(curves: Sequence[Curve], core: dict[str, str]) -> None:
    code = re.sub(r"/\*.*?\*/", "", " ".join([*core, *core.values()]), flags=re.DOTALL)
    taken = set(re.findall(r"ecfast_\w+", code))
    for curve in curves:
        if curve.symbol in taken:
            raise Error(f"{curve.name} needs another name: the library already has {curve.symbol}")
        taken.add(curve.symbol)
