# SPDX-License-Identifier: MPL-2.0
"""Keeps the `ecfast` command from finding Python modules in the current folder.

`python -m` searches that folder first, and so does an empty entry in PYTHONPATH. The package
imports this module before any other, and it uses only modules that Python has loaded by then.
A program that merely imports ecfast keeps its search path.
"""

import os
import sys


def without(entries: list[str], *folders: str) -> list[str]:
    """Return the entries, made absolute, but for those folders. ecfast's own home always stays."""
    home = os.path.realpath(os.path.join(__file__, "..", "..", ".."))  # noqa: PTH118
    refused = {*map(os.path.realpath, folders)} - {home}
    return [path for path in map(os.path.realpath, entries) if path not in refused]


def _is_the_command() -> bool:
    """While `python -m NAME` imports the package, its first argument is "-m"."""
    arguments: list[str] = getattr(sys, "argv", None) or [""]
    if arguments[0] == "-m":
        return sys.orig_argv[-len(arguments)].removeprefix("-m") == "ecfast"
    return arguments[0].rpartition(os.sep)[2] == "ecfast"


def _leave_out_current_folder() -> None:
    """What the user adds to the search path stands before the standard library."""
    standard_library = os.__file__.rpartition(os.sep)[0]
    try:
        end = sys.path.index(standard_library)
        sys.path[:end] = without(sys.path[:end], os.curdir)
    except (ValueError, FileNotFoundError):  # a frozen Python, or a folder that has been removed
        return


if _is_the_command():
    _leave_out_current_folder()
