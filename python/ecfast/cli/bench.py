# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench`: stock NSS, patched NSS and the peers in one run."""

import argparse

_MAX_COUNT = 1_000_000


def register(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "bench",
        help="time stock and patched NSS",
        description="Build stock and patched NSS, and time key generation, ECDH, signing and "
        "verification through freebl on each.",
    )
    parser.add_argument(
        "--curves",
        nargs="+",
        action="extend",
        metavar="CURVE",
        help="names, aliases or OIDs, apart or with commas (default: all that the patches cover)",
    )
    parser.add_argument(
        "--peers",
        action="store_true",
        help="also time AWS-LC, libsecp256k1 and OpenSSL; needs cargo, cmake and OpenSSL's headers",
    )
    parser.add_argument(
        "--glv",
        action="store_true",
        help="also time the core alone with the GLV endomorphism on and off, and show the gain",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "--iterations",
        type=_count,
        default=320,
        metavar="N",
        help="calls of each operation in each round (default: %(default)s)",
    )
    parser.add_argument(
        "--rounds",
        type=_count,
        default=3,
        metavar="N",
        help="turns that each library takes; use more on a noisy machine (default: %(default)s)",
    )
    parser.set_defaults(run=_run)


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_COUNT):
        raise argparse.ArgumentTypeError(
            f"takes a whole number from 1 to {_MAX_COUNT}, not {text!r}"
        )
    return int(text)


def _run(arguments: argparse.Namespace) -> int:
    import json
    import tempfile
    from pathlib import Path

    from ecfast._toolbox.cache import cache_dir
    from ecfast.bench._curves import glv_curves, select_curves
    from ecfast.bench._glv import build_cores
    from ecfast.bench._library import build_nss
    from ecfast.bench._peers import build_peers
    from ecfast.bench._rounds import measure
    from ecfast.bench._table import print_table

    curves = select_curves(arguments.curves)
    with_endomorphism = glv_curves(curves) if arguments.glv else []
    # The timers belong to this run. They go in the cache, as /tmp may not allow programs.
    with tempfile.TemporaryDirectory(dir=cache_dir("peers")) as timers:
        # Peers are built first, since they need the most from the machine.
        others = build_peers(Path(timers)) if arguments.peers else []
        if with_endomorphism:
            others += build_cores(Path(timers), with_endomorphism)
        report = measure([*build_nss(), *others], curves, arguments.iterations, arguments.rounds)
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        print_table(report)
    return 0
