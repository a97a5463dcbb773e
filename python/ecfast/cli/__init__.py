# SPDX-License-Identifier: MPL-2.0
"""The `ecfast` command.

Each public module of this package is one subcommand. Its `register(subparsers)` adds a parser
with the default `run`, a function from the parsed arguments to the exit status. Every module is
imported on every run, so each imports what it needs only inside `run`.
"""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Sequence

from ecfast._errors import Error, ToolError

_FAILED = 2
_INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ecfast", description="Generated constant-time elliptic-curve code for NSS and Python."
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{__name__}.{module.name}").register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    arguments = _parser().parse_args(argv)
    try:
        status: int = arguments.run(arguments)
    except (ToolError, Error, OSError) as error:
        print(f"ecfast: {error}", file=sys.stderr)
        return _FAILED
    except ModuleNotFoundError as error:
        remedy = "install ecfast with its extras, as in `pip install '.[nss,prove]'`"
        print(f"ecfast: this command needs the module {error.name}: {remedy}", file=sys.stderr)
        return _FAILED
    except KeyboardInterrupt:
        print("ecfast: interrupted", file=sys.stderr)
        return _INTERRUPTED
    return status
