# SPDX-License-Identifier: MPL-2.0
"""The `ecfast` command.

Each public module of this package is one subcommand. Its `register(subparsers)` adds a parser
with the default `run`, a function from the parsed arguments to the exit status. Every module is
imported on every run, so each imports what is slow or optional only inside `run`.
"""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

from ecfast._errors import Error, ToolError

_FAILED = 2
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, as for any other failure, in place of the usage."""
        _complain(f"{message} (see `{self.prog} --help`)")
        self.exit(_FAILED)


def _complain(message: str) -> None:
    """A file's name or content may bring line breaks and terminal controls into a message."""
    plain = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    print(f"ecfast: {plain}", file=sys.stderr)


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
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
    except (ToolError, Error) as error:
        _complain(str(error))
    except OSError as error:
        named = isinstance(error.filename, str) and error.strerror
        _complain(f"{error.filename}: {error.strerror}" if named else str(error))
    except ModuleNotFoundError as error:
        remedy = "install ecfast with its extras, as in `pip install '.[nss,prove]'`"
        _complain(f"this command needs the module {error.name}: {remedy}")
    except KeyboardInterrupt:
        _complain("interrupted")
        return _INTERRUPTED
    else:
        return status
    return _FAILED
