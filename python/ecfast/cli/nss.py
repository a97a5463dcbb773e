# SPDX-License-Identifier: MPL-2.0
"""`ecfast nss`: get, patch, build and test NSS."""

import argparse
from pathlib import Path

_NIST_ONLY = "replace P-256, P-384 and P-521, and add no curve"


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the command and its actions."""
    parser = subparsers.add_parser("nss", help="get, patch, build and test NSS")
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    source = argparse.ArgumentParser(add_help=False)
    source.add_argument(
        "--release", default="3.110", metavar="R", help="the NSS release (default: %(default)s)"
    )
    source.add_argument(
        "--tarballs",
        type=Path,
        metavar="DIR",
        help="take the NSS and NSPR archives from this folder instead of downloading them",
    )

    build = actions.add_parser(
        "build",
        parents=[source],
        help="build NSS and its tools",
        description="Build NSS with ecperf, certutil, pk12util, selfserv, strsclnt and tstclnt, "
        "and print the folder that holds nss/ and dist/Release.",
    )
    variant = build.add_mutually_exclusive_group()
    variant.add_argument("--stock", action="store_true", help="apply the ecperf patch alone")
    variant.add_argument("--nist-only", action="store_true", help=_NIST_ONLY)
    build.set_defaults(run=_build)

    test = actions.add_parser(
        "test",
        parents=[source],
        help="run the gtests on the patched build",
        description="Run ecfast's gtests, NSS's own freebl_gtest and the elliptic-curve cases of "
        "pk11_gtest on the patched build, with the default back end and with the portable one.",
    )
    test.add_argument("--nist-only", action="store_true", help=_NIST_ONLY)
    test.set_defaults(run=_test)


def _build(arguments: argparse.Namespace) -> int:
    from ecfast import nss

    folder = nss.build(
        arguments.release,
        stock=arguments.stock,
        nist_only=arguments.nist_only,
        tarballs=arguments.tarballs,
    )
    print(folder)
    return 0


def _test(arguments: argparse.Namespace) -> int:
    from ecfast import nss
    from ecfast.nss._suites import MODES, SUITES, TARGETS, run_suite

    folder = nss.build(
        arguments.release,
        nist_only=arguments.nist_only,
        targets=TARGETS,
        tarballs=arguments.tarballs,
    )
    for suite in SUITES:
        for mode in MODES:
            print(f"{suite.name} ({mode}): {run_suite(folder, suite, mode)} passed", flush=True)
    return 0
