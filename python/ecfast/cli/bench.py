# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench`: stock NSS, patched NSS and the peers in one run."""

import argparse

_MAX_ITERATIONS = 1_000_000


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
        help="also time AWS-LC and OpenSSL; needs cargo, cmake and OpenSSL's headers",
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the table")
    parser.add_argument(
        "--iterations",
        type=_iterations,
        default=320,
        metavar="N",
        help="calls of each operation in each round (default: %(default)s)",
    )
    parser.set_defaults(run=_run)


def _iterations(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_ITERATIONS):
        raise argparse.ArgumentTypeError(
            f"takes a whole number from 1 to {_MAX_ITERATIONS}, not {text!r}"
        )
    return int(text)


def _run(arguments: argparse.Namespace) -> int:
    import json

    from ecfast.bench._curves import select_curves
    from ecfast.bench._library import build_nss
    from ecfast.bench._peers import build_peers
    from ecfast.bench._rounds import measure
    from ecfast.bench._table import print_table

    curves = select_curves(arguments.curves)
    peers = build_peers() if arguments.peers else []  # first: they need the most from the machine
    report = measure([*build_nss(), *peers], curves, arguments.iterations)
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        print_table(report)
    return 0
