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
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NoReturn

from ecfast._base.errors import Error, for_the_shell
from ecfast.cli import _streams

_FAILED = 2
_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, as for any other failure, in place of the usage."""
        _streams.complain(f"{message} (see `{self.prog} --help`)")
        self.exit(_FAILED)

    def print_help(self, file: Any = None) -> None:
        """argparse's own ignores a write that fails."""
        print(self.format_help().rstrip("\n"), file=file, flush=True)


class _Version(argparse.Action):
    """Reading the package's metadata takes longer than most commands do, so it waits until now."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib import metadata

        print(f"ecfast {metadata.version('ecfast')}", flush=True)
        parser.exit()


def _parser() -> argparse.ArgumentParser:
    parser: argparse.ArgumentParser = _Parser(
        prog="ecfast", description="Generated constant-time elliptic-curve code for NSS and Python."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{__name__}.{module.name}").register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    _streams.prepare()
    try:
        arguments = _parser().parse_args(argv)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        _streams.complain("interrupted")
        return _INTERRUPTED
    except (Error, OSError, ModuleNotFoundError, MemoryError) as error:
        _streams.complain(_cause(error))
        return _FAILED
    except Exception:
        # A bug of ours. Python's status for it would be 1, which here means a bad signature.
        with suppress(OSError):
            traceback.print_exc()
        return _FAILED
    finally:
        _streams.drop_what_is_stuck()
    return status


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, ModuleNotFoundError):
        remedy = "install ecfast with its extras, as in `pip install '.[nss,prove]'`"
        return f"this command needs the module {error.name}: {remedy}"
    if isinstance(error, Error):
        return for_the_shell(error)
    return "out of memory" if isinstance(error, MemoryError) else str(error)
