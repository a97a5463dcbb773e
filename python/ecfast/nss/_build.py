# SPDX-License-Identifier: MPL-2.0
"""Brings a stock or patched NSS tree in the cache up to date, and builds it."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

import ninja

from ecfast._base.errors import Error
from ecfast._hosts.tree import Tree
from ecfast._hosts.workspace import Workspace, workspace
from ecfast._toolbox import files
from ecfast._toolbox.files import as_path
from ecfast._toolbox.inventory import digest
from ecfast.nss._host import NSS
from ecfast.nss._series import variant_of

_TOOLS = ("ecperf", "certutil", "pk12util", "selfserv", "strsclnt", "tstclnt")

# Programs load these at run time, so ninja does not know that they need them.
_LOADED = ("freeblpriv3", "freebl3", "softokn3")

_OVERRIDES = Path(__file__).with_name("overrides.gypi")

# A setting becomes part of a folder's name.
_SETTING = re.compile(r"\w+=[^/\0\ud800-\udfff]*", re.ASCII)


def build(
    release: str = "3.110",
    *,
    tree: Path | None = None,
    stock: bool = False,
    curves: Sequence[str] | None = None,
    ct_verif: bool = False,
    settings: Mapping[str, int | str] | None = None,
    targets: Sequence[str] = _TOOLS,
    tarballs: Path | None = None,
) -> Path:
    """Build freebl, softoken and the gyp `targets`; return the folder with `nss/` and `dist/`.

    `tree` is the user's own source, which takes the place of `release` and is only read.
    `stock` applies the ecperf patch alone. `curves` lists "nist", "25519" or both, and leaves out
    all others. `ct_verif` marks secrets for Valgrind, and `settings` gives other gyp variables.
    `tarballs` is a folder with the NSS and NSPR archives, which are otherwise downloaded. Only what
    changed since the last call is done again.
    """
    origin = NSS.release(release) if tree is None else Tree(NSS, as_path(tree))
    variant = "stock" if stock else variant_of(curves)
    settings = _checked_settings({**({"ct_verif": 1} if ct_verif else {}), **(settings or {})})
    command = [f"{ninja.BIN_DIR}/ninja", "-C", "out/Release", *_LOADED, *_checked(targets)]
    words = [f"{name}{value}" for name, value in sorted(settings.items())]
    archives = None if tarballs is None else as_path(tarballs)
    with workspace(NSS, origin, variant, settings=words, tarballs=archives) as work:
        _configure(work, settings)
        work.run("Building", command, log="ninja", NINJA_STATUS="[%f/%t] ")
    return work.folder


def program(folder: Path, name: str) -> Path:
    """Return the path of a program in a folder that `build` returned."""
    return as_path(folder) / "dist" / "Release" / "bin" / as_path(name)


def environment(folder: Path) -> dict[str, str]:
    """Return this process's environment, set so that no other NSS is found before that folder's."""
    return {**os.environ, "LD_LIBRARY_PATH": str(as_path(folder) / "dist" / "Release" / "lib")}


def _checked(targets: Sequence[str]) -> list[str]:
    if isinstance(targets, str):
        raise TypeError("targets must be a list, even of one")
    return [str(as_path(target)) for target in targets]


def _checked_settings(settings: Mapping[str, int | str]) -> Mapping[str, int | str]:
    for name, value in settings.items():
        if not (isinstance(name, str) and isinstance(value, int | str)):
            raise TypeError("settings must map the names of gyp variables to numbers")
        is_huge = isinstance(value, int) and value.bit_length() > 64
        if is_huge or not _SETTING.fullmatch(f"{name}={value}"):
            raise Error(f"{name!a} is not a gyp variable with a plain value")
    return settings


def _configure(work: Workspace, settings: Mapping[str, int | str]) -> None:
    """Run gyp, unless it has already run to the end on the same inputs."""
    # Paths are relative, so that the cache's own path reaches no shell command. gyp takes
    # nss_dist_obj_dir from out/Release.
    variables = {
        "python": sys.executable,
        "nss_dist_dir": "<(DEPTH)/../dist",
        "nss_dist_obj_dir": "../../../dist/Release",
        "nspr_include_dir": "<(DEPTH)/../dist/Release/include/nspr",
        "nspr_lib_dir": "<(DEPTH)/../dist/Release/lib",
        "use_system_zlib": 0,
        "disable_werror": 1,
        "enable_sslkeylogfile": 1,
        **settings,
    }
    command = [sys.executable, "-c", "import gyp; raise SystemExit(gyp.script_main())"]
    command += ["--format=ninja", "-Gconfig=Release", "--depth=.", "--generator-output=."]
    command += ["--ignore-environment", f"--include={_OVERRIDES}", "nss.gyp"]
    command += [f"-D{name}={value}" for name, value in variables.items()]

    rules = sorted(item for item in work.laid_over.items() if item[0].endswith((".gyp", ".gypi")))
    inputs = digest(ascii((command, rules, _OVERRIDES.read_bytes())).encode()).encode()
    stamp = work.source / "out" / "gyp-inputs"
    if work.lost_products or files.read(stamp) != inputs:
        files.remove_all([stamp])
        work.run("Configuring", command, log="gyp")
        files.write(stamp, inputs)
