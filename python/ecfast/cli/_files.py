# SPDX-License-Identifier: MPL-2.0
"""The input and output of the everyday commands. The name "-" is stdin or stdout."""

import base64
import contextlib
import fcntl
import io
import os
import re
import select
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from ecfast import _catalogue
from ecfast._base import algorithms
from ecfast._base.errors import Error, ToolError, for_the_shell
from ecfast._formats.text import MAX_BYTES, limited
from ecfast._toolbox import files

STANDARD = "-"

_STDIN, _STDOUT = 0, 1
_DESCRIPTOR = r"-|/dev/{name}|/(dev|proc/self)/fd/{number}"
_STDIN_NAME = re.compile(_DESCRIPTOR.format(name="stdin", number=_STDIN))
_STDOUT_NAME = re.compile(_DESCRIPTOR.format(name="stdout", number=_STDOUT))
_CHUNK_BYTES = 1 << 20


@contextlib.contextmanager
def about(name: str) -> Iterator[None]:
    """Put the name of an input before any complaint about its content."""
    try:
        yield
    except ToolError:
        raise
    except Error as error:
        raise ToolError(f"{_shown(name)}: {for_the_shell(error)}") from None


def check_files(*inputs: str | None, out: str = STANDARD, force: bool = False) -> None:
    """Refuse, before any work or prompt, what would lose a file or mix two inputs.

    Files are told apart by what they are, not by their names.
    """
    names = [name for name in inputs if name is not None]
    if sum(bool(_STDIN_NAME.fullmatch(name)) for name in names) > 1:
        raise ToolError("only one input can come from stdin; name a file for the others")
    found = [(name, status) for name in names if (status := _status(name, _STDIN))]
    for count, (name, status) in enumerate(found):
        is_used_up = stat.S_ISFIFO(status.st_mode) or stat.S_ISSOCK(status.st_mode)
        if is_used_up and any(os.path.samestat(status, other) for _, other in found[:count]):
            raise ToolError(f"{_shown(name)} is a pipe that another input reads, leaving nothing")

    # The system finds no "absent/../key", but a write that follows links by hand would.
    target = _status(out, _STDOUT) or _status(os.path.realpath(out), _STDOUT)
    if target is None or not (stat.S_ISREG(target.st_mode) or stat.S_ISBLK(target.st_mode)):
        return
    is_stdout = bool(_STDOUT_NAME.fullmatch(out))
    appends = is_stdout and fcntl.fcntl(_STDOUT, fcntl.F_GETFL) & os.O_APPEND
    if not appends and any(os.path.samestat(target, status) for _, status in found):
        what = "stdout" if is_stdout else out
        raise ToolError(f"{what} is also an input, so it cannot be the output")
    if not (force or is_stdout) and stat.S_ISREG(target.st_mode):
        raise ToolError(f"{out} exists; to replace it, add --force")


def named_algorithm(word: str) -> algorithms.Algorithm | None:
    """Names ignore punctuation, but "./X448" is a file."""
    return None if os.sep in word else algorithms.find(word)


def curve_file(word: str | None) -> str | None:
    """Return a word that gives a curve if it may name a file: the catalogue's names come first."""
    if word is None or named_algorithm(word):
        return None
    return None if os.sep not in word and _catalogue.find(word) else word


def read_small(name: str) -> bytes:
    with _open(name) as file, about(name):
        content = bytearray()
        while len(content) <= MAX_BYTES and (chunk := _read(file, MAX_BYTES + 1 - len(content))):
            content += chunk
        return limited(bytes(content))


def curve_sources(words: Sequence[str]) -> list[str | bytes]:
    """Curves as `ecfast.gen` takes them, which reads a named file itself."""
    check_files(*map(curve_file, words))
    return [read_small(word) if word == STANDARD else word for word in words]


def read_chunks(name: str) -> Iterator[bytes]:
    with _open(name) as file:
        while chunk := _read(file, _CHUNK_BYTES):
            yield chunk


def read_whole(name: str) -> bytes:
    content = io.BytesIO()
    content.writelines(read_chunks(name))
    return content.getvalue()


def encoded(data: bytes, encoding: str | None, out: str) -> bytes:
    """The default is binary, but hex on a terminal."""
    if encoding == "hex" or (encoding is None and out == STANDARD and os.isatty(1)):
        return data.hex().encode() + b"\n"
    return base64.b64encode(data) + b"\n" if encoding == "base64" else data


def write(name: str, data: bytes, *, force: bool = False, secret: bool = False) -> None:
    """Only its owner can read a file that gets a secret, even one that the shell opened."""
    path = Path(name)
    if _STDOUT_NAME.fullmatch(name):
        files.write_stream(_STDOUT, data, secret=secret)
    elif path.exists() and not path.resolve().is_file():  # a pipe, a device, or a deleted file
        files.write_stream(path, data, secret=secret)
    else:
        files.write(path, data, replace=force, secret=secret)


def _shown(name: str) -> str:
    return "stdin" if name == STANDARD else name


def _status(name: str, standard: int) -> os.stat_result | None:
    """Whatever is wrong with a file shows when it is opened."""
    try:
        return os.fstat(standard) if name == STANDARD else Path(name).stat()
    except OSError:
        return None


def _open(name: str) -> io.FileIO:
    return io.FileIO(_STDIN, closefd=False) if name == STANDARD else io.FileIO(name)


def _read(file: io.FileIO, limit: int) -> bytes:
    """Return nothing only at the end. A pipe that was set not to block can be empty before that."""
    while (chunk := file.read(limit)) is None:
        select.select([file], [], [])
    return chunk
