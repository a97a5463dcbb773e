# SPDX-License-Identifier: MPL-2.0
"""`ecfast nss`: get, patch, build and test NSS."""

import argparse
from pathlib import Path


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
    build.add_argument("--stock", action="store_true", help="apply the ecperf patch alone")
    build.set_defaults(run=_build)


def _build(arguments: argparse.Namespace) -> int:
    from ecfast import nss

    print(nss.build(arguments.release, stock=arguments.stock, tarballs=arguments.tarballs))
    return 0
