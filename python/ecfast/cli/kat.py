# SPDX-License-Identifier: MPL-2.0
"""`ecfast kat`: make, read and convert known-answer tests."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from ecfast._base.errors import ToolError
from ecfast.cli import _files, _options

if TYPE_CHECKING:
    from ecfast._catalogue import CurveParams
    from ecfast.kat import Suite


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    summary = "make test vectors for any curve and any library"
    parser = _options.add_command(subparsers, "kat", _run, summary)
    parser.add_argument(
        "curves",
        nargs="*",
        metavar="CURVE",
        help=f"{_options.ANY_CURVE}; or X25519, Ed25519, X448 or Ed448 "
        "(default: the built-in curves; for gtest, those of NSS)",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--seed", type=int, metavar="N", help="for the random values (default: 0)")
    source.add_argument(
        "--read",
        nargs="+",
        action="extend",
        type=Path,
        metavar="FILE",
        help="take the cases from CAVP's, RFC 6979's or our JSON files; "
        "any CURVE before this option chooses among them",
    )
    parser.add_argument(
        "--format",
        choices=("json", "tap", "evp", "gtest"),
        default="json",
        help="tap is a script for prove, and evp a file for OpenSSL's evp_test (default: json)",
    )
    _options.add_output(parser)
    parser.add_argument(
        "--harnesses", action="store_true", help="only print the folder of the example harnesses"
    )


def _run(arguments: argparse.Namespace) -> int:
    """Make known-answer tests with SageMath, or read published ones, and write them for a
    library's tests. The same arguments always give the same output.
    """
    from ecfast import kat
    from ecfast.gen.curves import curve_file

    if arguments.harnesses:
        print(Path(kat.__file__).with_name("harnesses"))
        return 0
    inputs = *map(str, arguments.read or ()), *map(_files.curve_file, arguments.curves)
    _files.check_files(*inputs, out=arguments.out, force=arguments.force)

    sources = _files.curve_sources(arguments.curves)
    curves = list(dict.fromkeys(map(curve_file.read_any, sources)))
    if arguments.read:
        suites = _read(arguments.read, curves)
    else:
        suites = _make(curves or _default_curves(arguments.format), arguments.seed or 0)
    text = kat.write(suites, arguments.format)
    _files.write(arguments.out, text.encode("ascii"), force=arguments.force)
    return 0


def _default_curves(format: str) -> list["CurveParams"]:
    from ecfast import _catalogue, gen

    if format != "gtest":
        return [*map(_catalogue.require, gen.BUILT_IN), *_catalogue.montgomery_entries()]
    from ecfast import nss

    return [_catalogue.require(name) for name in nss.CURVES]


def _make(curves: list["CurveParams"], seed: int) -> list["Suite"]:
    from importlib.util import find_spec

    from ecfast import kat
    from ecfast._toolbox.steps import step

    if find_spec("sage") is None:
        raise ToolError("making vectors needs SageMath: install ecfast with its `sage` extra")
    suites = []
    with step("Making cases") as report:
        for curve in curves:
            report(f"for {curve.name}")
            suites.append(kat.make(curve, seed=seed))
    return suites


def _read(paths: list[Path], curves: list["CurveParams"]) -> list["Suite"]:
    from ecfast import kat

    suites = [suite for path in paths for suite in kat.read(path)]
    for curve in curves:
        if all(suite.curve != curve for suite in suites):
            raise ToolError(f"these files have no vectors for {curve.name}")
    return [suite for suite in suites if suite.curve in curves or not curves]
