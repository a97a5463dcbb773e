# SPDX-License-Identifier: MPL-2.0
"""Runs pytest, and refuses our own code what another system than Linux may lack.

The first argument lists further modules to refuse, and the others are pytest's.
"""

import builtins
import inspect
import sys
import sysconfig
from functools import partial

import pytest
import unicorn  # noqa: F401, since it picks its library by sys.platform

from gates.nested import ROOT

_OURS = str(ROOT / "python")
_UNIX_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}
_PROGRAMS_OF_ANY_SYSTEM = {"openssl"}


def _is_for_us():
    """Whether the nearest caller outside the standard library is ours."""
    frame, standard = inspect.currentframe(), sysconfig.get_path("stdlib")
    while frame and frame.f_code.co_filename.startswith((__file__, standard)):
        frame = None if "site-packages" in frame.f_code.co_filename else frame.f_back
    return frame and frame.f_code.co_filename.startswith(_OURS)


def _watch(event, arguments):
    opens = event == "open" and str(arguments[0]).startswith(("/proc/", "/sys/"))
    starts = event == "subprocess.Popen" and arguments[0] not in _PROGRAMS_OF_ANY_SYSTEM
    if (opens or starts) and _is_for_us():
        raise OSError(f"only on Linux: {arguments[0]}")


def _import(real, refused, name, *arguments, **options):
    importer = str(((arguments and arguments[0]) or {}).get("__file__"))
    if name.partition(".")[0] in refused and importer.startswith(_OURS):
        raise ImportError(f"only on Linux: {name}")
    return real(name, *arguments, **options)


if __name__ == "__main__":
    absent = {*_UNIX_MODULES, *sys.argv[1].split(",")}
    builtins.__import__ = partial(_import, builtins.__import__, absent)
    sys.addaudithook(_watch)
    sysconfig.get_config_vars()  # which it finds by sys.platform, once
    sys.platform = "other"
    sys.exit(pytest.main(sys.argv[2:]))
