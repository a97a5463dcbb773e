# SPDX-License-Identifier: MPL-2.0
"""`ecfast nss`: get, patch, build, test and export NSS."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ecfast.cli import _options

_TREE = "the source of NSS, or of Firefox"
_RELEASE: dict[str, Any] = {
    "default": "3.110",
    "metavar": "R",
    "help": "3.87.1, 3.110, or firefox-esr for that of Debian's Firefox (default: %(default)s)",
}


def register(subparsers: _options.Subparsers) -> None:
    """Add the command and its actions."""
    parser = subparsers.add_parser("nss", help="get, patch, build, test and export NSS")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    build = _options.add_command(actions, "build", _build, "build NSS and its tools")
    _add_source_options(build)
    variant = _add_curve_options(build)
    variant.add_argument("--stock", action="store_true", help="apply the ecperf patch alone")
    build.add_argument(
        "--ecfast-only",
        action="store_true",
        help="leave out NSS's own code for our curves, and so the switch back to it",
    )

    test = _options.add_command(actions, "test", _test, "run the gtests on the patched build")
    _add_source_options(test)
    _add_curve_options(test)

    apply = _options.add_command(actions, "apply", _apply, "patch your own tree")
    apply.add_argument("tree", type=Path, metavar="DIR", help=_TREE)
    apply.add_argument("--dry-run", action="store_true", help="check and print, but change nothing")
    _add_curve_options(apply)

    revert = _options.add_command(actions, "revert", _revert, "undo apply")
    revert.add_argument("tree", type=Path, metavar="DIR", help=_TREE)

    summary = "write the series for hg import, git am or quilt"
    export = _options.add_command(actions, "export", _export, summary)
    export.add_argument("--release", **_RELEASE)
    export.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a new or empty folder"
    )
    _add_curve_options(export)


def _add_curve_options(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--nist-only",
        action="store_const",
        dest="curves",
        const=["nist"],
        help="replace P-256, P-384 and P-521, and add no curve",
    )
    choice.add_argument(
        "--curves",
        type=lambda text: text.split(","),
        metavar="GROUPS",
        help="replace only these, and add no curve: nist, 25519 (X25519 and Ed25519) or nist,25519",
    )
    return choice


def _add_source_options(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--release", **_RELEASE)
    source.add_argument("--tree", type=Path, metavar="DIR", help=f"use a copy of this: {_TREE}")
    parser.add_argument(
        "--tarballs",
        type=Path,
        metavar="DIR",
        help="take the NSS and NSPR archives from this folder instead of downloading them",
    )


def _build(arguments: argparse.Namespace) -> int:
    """Build NSS with ecperf, certutil, pk12util, selfserv, strsclnt and tstclnt, and print the
    folder that holds nss/ and dist/Release.
    """
    from ecfast import nss

    folder = nss.build(
        arguments.release,
        tree=arguments.tree,
        stock=arguments.stock,
        curves=arguments.curves,
        settings={"ecfast_only": 1} if arguments.ecfast_only else None,
        tarballs=arguments.tarballs,
    )
    print(folder)
    return 0


def _test(arguments: argparse.Namespace) -> int:
    """Run ecfast's gtests, NSS's own freebl_gtest and the elliptic-curve cases of pk11_gtest on
    the patched build, with the default back end and with the portable one.
    """
    from ecfast import nss
    from ecfast.nss._suites import MODES, SUITES, TARGETS, run_suite

    folder = nss.build(
        arguments.release,
        tree=arguments.tree,
        curves=arguments.curves,
        targets=TARGETS,
        tarballs=arguments.tarballs,
    )
    for suite in SUITES:
        for mode in MODES:
            print(f"{suite.name} ({mode}): {run_suite(folder, suite, mode)} passed", flush=True)
    return 0


def _apply(arguments: argparse.Namespace) -> int:
    """Patch a source tree, all or nothing, and print the files that change."""
    from ecfast._hosts.tree import Tree
    from ecfast.nss._host import NSS

    tree = Tree(NSS, arguments.tree)
    changes = tree.apply(_variant(arguments), dry_run=arguments.dry_run)
    return _list([tree.root / path for path in changes])


def _revert(arguments: argparse.Namespace) -> int:
    """Restore a tree that apply has patched, and print the files that change."""
    from ecfast._hosts.tree import Tree
    from ecfast.nss._host import NSS

    tree = Tree(NSS, arguments.tree)
    return _list([tree.root / path for path in tree.revert()])


def _export(arguments: argparse.Namespace) -> int:
    """Write patches that need no ecfast, and print their paths in order."""
    from ecfast._hosts.export import export
    from ecfast.nss._host import NSS

    return _list(export(NSS, arguments.release, _variant(arguments), arguments.out))


def _variant(arguments: argparse.Namespace) -> str:
    from ecfast.nss._series import variant_of

    return variant_of(arguments.curves)


def _list(paths: list[Path]) -> int:
    for path in paths:
        print(path)
    if not paths:
        print("ecfast: nothing to change", file=sys.stderr)
    return 0
