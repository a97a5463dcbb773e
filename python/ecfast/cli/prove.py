# SPDX-License-Identifier: MPL-2.0
"""`ecfast prove`: check the generated arithmetic, constants and tables."""

import argparse
import importlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from ecfast._base.errors import ToolError
from ecfast.cli import _files, _options

if TYPE_CHECKING:
    from ecfast.prove import Task


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "prove", _run, "prove the generated code")
    _options.add_curves(
        parser,
        "names, OIDs or files as for `ecfast gen`, apart or with commas "
        "(default: the built-in curves)",
    )
    parser.add_argument(
        "--generated",
        type=Path,
        metavar="DIR",
        help="check the generated files in this folder, such as a patched tree's, "
        "and by default all of its curves",
    )


def _run(arguments: argparse.Namespace) -> int:
    """Prove every generated kernel and point routine on every back end, and check the constants
    and tables. The exit status is 1 if anything is not proved.
    """
    from ecfast import gen
    from ecfast._toolbox.processes import results_of
    from ecfast.gen.curves import curve_file
    from ecfast.gen.curves.families import curve_of
    from ecfast.gen.output import library
    from ecfast.gen.output.core import generate

    library.require_prover()
    _import_z3()
    from ecfast import prove

    sources: list[curve_file.Source] = [*_files.curve_sources(arguments.curves or ())]
    folder = arguments.generated
    if folder and _is_library(folder):
        folder /= "generated"
    try:
        files = _read_folder(folder) if folder else {}
        if folder and "ecfast_curves.c" not in files:
            raise ToolError(
                f"{folder} has no ecfast_curves.c: it is not a folder of generated code"
            )
        descriptions = files.pop(library.DESCRIPTIONS, "[]")
        names = None
        if not sources and files:
            described = library.described_curves(descriptions)
            names = prove.listed_curves(files)
            if described and list(described) != names:
                raise prove.NotProved(f"{library.DESCRIPTIONS} has other curves than the code")
            sources = [described.get(name, name) for name in names]
        curves = list(dict.fromkeys(map(curve_file.read_any, sources or gen._IN_THE_PACKAGE)))
        if names and names != [each.name for each in curves]:  # or one would go unproved
            raise prove.NotProved("ecfast_curves.c: a curve does not have its usual name")
        files = files or generate([curve_of(each) for each in curves])
        tasks = prove.tasks(curves, files, _core_beside(folder) if folder else None)
    except prove.NotProved as failure:
        print(f"NOT PROVED  {failure}")
        return 1

    failures = 0
    with results_of(_attempt, tasks, together=3) as results:  # a curve and its tables
        for proved, text in results:
            print(f"{'proved' if proved else 'NOT PROVED':<12}{text}", flush=True)
            failures += not proved
    print(f"{len(tasks) - failures} of {len(tasks)} files proved")
    return 1 if failures else 0


def _import_z3() -> None:
    """Z3's module tries `./libz3.so` before its own, so import it from another folder."""
    here = os.open(os.curdir, getattr(os, "O_PATH", os.O_RDONLY))
    try:
        os.chdir(Path(__file__).parent)
        importlib.import_module("z3")
    finally:
        os.chdir(here)
        os.close(here)


def _is_library(folder: Path) -> bool:
    """A folder that a build takes as generated code is not one, whatever is nested in it."""
    is_generated = any(folder.glob("ecfast_*.[cS]")) or (
        _spelled_out(folder).name == "generated" and _core_beside(folder)
    )
    return (folder / "generated").is_dir() and not is_generated


def _spelled_out(folder: Path) -> Path:
    """The absolute path, with its links left as they are."""
    return Path(os.path.abspath(folder))  # noqa: PTH100


def _read_folder(folder: Path) -> dict[str, str]:
    """Anything but a plain file has no text, and so is refused with the rest that is unknown."""
    return {
        path.name: path.read_bytes().decode(errors="replace") if path.is_file() else ""
        for path in sorted(folder.iterdir())
    }


def _core_beside(generated: Path) -> dict[str, str]:
    """The hand-written core, if it is where a library or a patched tree has it."""
    for parent in (_spelled_out(generated).parent, generated.resolve().parent):
        folders = [each for each in (parent / "include", parent / "src") if each.is_dir()]
        if any(any(each.glob("ecfast*.[ch]")) for each in folders):
            return {
                f"{each.name}/{name}": text
                for each in folders
                for name, text in _read_folder(each).items()
            }
    return {}


def _attempt(task: "Task") -> tuple[bool, str]:
    from ecfast.prove import NotProved

    try:
        return True, f"{task.file_name}: {task.run()}"
    except NotProved as failure:
        return False, str(failure)
