# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench`: stock NSS, patched NSS and the peers in one run."""

import argparse
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast.cli import _files, _options

_MAX_COUNT = 1_000_000
_ITERATIONS, _ROUNDS = 320, 3
_CORES = ("neoverse-n1", "neoverse-v2", "neoverse-v1", "cortex-a55")
_SUITES = ("batches", "gost-engine", "key-files", "provider", "stack", "startup", "sums", "threads")


def register(subparsers: _options.Subparsers) -> None:
    """Add the command."""
    parser = _options.add_command(subparsers, "bench", _run, "time stock and patched NSS")
    _options.add_curves(
        parser,
        "names, aliases, OIDs or description files, or X25519, Ed25519, X448 and Ed448, "
        "apart or with commas "
        "(default: those of patched NSS; "
        "with --peers or --core, all that are built in)",
    )
    parser.add_argument(
        "--release",
        default="3.110",
        metavar="R",
        help="the NSS release: 3.87.1, 3.110 or firefox-esr (default: %(default)s)",
    )
    parser.add_argument(
        "--peers",
        action="store_true",
        help="also time AWS-LC, Intel's library, libsecp256k1, OpenSSL and the GOST engine; "
        "needs cargo, cmake and OpenSSL's headers",
    )
    parser.add_argument(
        "--core", action="store_true", help="time the core alone on every curve, and build no NSS"
    )
    parser.add_argument(
        "--glv",
        action="store_true",
        help="also time the core alone with the GLV endomorphism on and off",
    )
    parser.add_argument(
        "--cold",
        action=argparse.BooleanOptionalAction,
        help="whether each call is timed with empty caches too (default: yes)",
    )
    parser.add_argument(
        "--python",
        action="store_true",
        help="time the Python package beside cryptography and coincurve, and build nothing",
    )
    parser.add_argument(
        "--suite",
        choices=_SUITES,
        metavar="NAME",
        help=f"run one of the other timings, and nothing else: {', '.join(_SUITES)}",
    )
    parser.add_argument(
        "--model",
        nargs="*",
        choices=_CORES,
        metavar="CORE",
        help="time nothing, but model the cycles of the core, AWS-LC, s2n-bignum and stock NSS on "
        f"AArch64: {', '.join(_CORES)} (default: the first two)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "--plot",
        type=Path,
        metavar="FILE",
        help="also draw the ratios into FILE, such as a .png or .svg; needs the `plot` extra",
    )
    parser.add_argument(
        "--iterations",
        type=_count,
        metavar="N",
        help=f"calls of each operation in each round (default: {_ITERATIONS}, or the suite's own)",
    )
    parser.add_argument(
        "--rounds",
        type=_count,
        metavar="N",
        help="turns that each library takes; use more on a noisy machine "
        f"(default: {_ROUNDS}, or the suite's own)",
    )


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_COUNT):
        raise argparse.ArgumentTypeError(
            f"takes a whole number from 1 to {_MAX_COUNT}, not {text!r}"
        )
    return int(text)


def _run_suite(arguments: argparse.Namespace) -> int:
    import json

    from ecfast.bench import _suites

    if arguments.suite:
        counts = arguments.iterations, arguments.rounds
        report = _suites.run(arguments.suite, arguments.curves, *counts)
    else:
        from ecfast.bench import _model

        report = _model.run(arguments.model or _CORES[:2], arguments.curves)
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        _suites.print_tables(report)
    return 0


def _run(arguments: argparse.Namespace) -> int:
    """Build stock and patched NSS, and time key generation, ECDH, signing and verification
    through freebl on each. On a curve that NSS lacks, time the core alone, and on one that is not
    built in, OpenSSL too. With X25519, also time a TLS 1.3 handshake.
    """
    kinds = ("python", "suite", "peers", "core", "glv", "plot", "cold")
    given = [name for name in kinds if getattr(arguments, name)]
    if (arguments.python or arguments.suite) and len(given) > 1:
        raise ToolError(f"--{given[0]} goes with --curves, --iterations, --rounds and --json only")
    if arguments.model is not None and (given or arguments.iterations or arguments.rounds):
        raise ToolError("--model goes with --curves and --json only")
    if arguments.suite or arguments.model is not None:
        return _run_suite(arguments)
    arguments.iterations = arguments.iterations or _ITERATIONS
    arguments.rounds = arguments.rounds or _ROUNDS
    if arguments.python:
        from ecfast.bench import _python

        return _python.run(arguments)

    import json
    import tempfile

    from ecfast._toolbox.cache import cache_dir
    from ecfast.bench._core import build_core, build_glv_pair
    from ecfast.bench._curves import IN_NSS, MONTGOMERY, OwnCurve, glv_curves, select_curves
    from ecfast.bench._handshake import build_handshake, measure_handshake
    from ecfast.bench._library import build_nss
    from ecfast.bench._peers import build_openssl, build_peers
    from ecfast.bench._rounds import measure
    from ecfast.bench._table import print_table

    curves = select_curves(arguments.curves, beyond_nss=arguments.peers or arguments.core)
    through_nss = [] if arguments.core else [curve for curve in curves if curve in IN_NSS]
    # freebl cannot take a prepared key, so beside the peers these are timed both ways.
    both_ways = MONTGOMERY if arguments.peers else ()
    without_nss = [curve for curve in curves if curve not in through_nss or curve in both_ways]
    tls, cold = "X25519" in through_nss, arguments.cold is not False
    with_endomorphism = glv_curves(curves) if arguments.glv else []
    if arguments.plot:
        from ecfast.bench import _plot

        _plot.check_target(arguments.plot)
    # The timers belong to this run. They go in the cache, as /tmp may not allow programs.
    with tempfile.TemporaryDirectory(dir=cache_dir("peers")) as timers:
        # Peers are built first, since they need the most from the machine.
        others = build_peers(Path(timers), curves) if arguments.peers else []
        if not arguments.peers and any(isinstance(curve, OwnCurve) for curve in curves):
            others.append(build_openssl(Path(timers)))
        if with_endomorphism:
            others += build_glv_pair(Path(timers), with_endomorphism)
        builds = build_nss(arguments.release, tls=tls) if through_nss else []
        core = [build_core(Path(timers), without_nss)] if without_nss else []
        handshake = build_handshake(Path(timers), builds[0]) if tls else None
        counts = arguments.iterations, arguments.rounds
        report = measure([*builds, *core, *others], curves, *counts, cold=cold)
        if handshake:
            report["handshake"] = measure_handshake(handshake, builds, *counts)
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        print_table(report)
    if arguments.plot:
        _files.write(str(arguments.plot), _plot.picture(report, arguments.plot), force=True)
    return 0
