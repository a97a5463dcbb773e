# SPDX-License-Identifier: MPL-2.0
"""The user's cache folder, and ways to fill it that survive interruptions and other runs."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import platformdirs

from ecfast._toolbox.steps import step

PARTIAL = ".partial"
"""Ends the name of a file or folder until it is whole."""


def cache_dir(*parts: str) -> Path:
    """Return a folder inside ecfast's cache, making it if need be."""
    folder = platformdirs.user_cache_path("ecfast").absolute().joinpath(*parts)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def beside(path: Path, suffix: str) -> Path:
    """Return `path` with `suffix` added to its whole name."""
    return path.with_name(path.name + suffix)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other runs away from `path`, which need not exist. The lock dies with its process."""
    lock = filelock.FileLock(beside(path, ".lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        with step(f"Waiting for another run to finish with {path}"):
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def made_once(folder: Path, make: Callable[[Path], None]) -> Path:
    """Return `folder`, first calling `make` if it does not exist.

    `make` fills an empty folder that is then renamed, so `folder` is either whole or absent, and
    what `make` writes must not depend on its own location.
    """
    if folder.is_dir():
        return folder
    with locked(folder):
        if not folder.is_dir():
            partial = beside(folder, PARTIAL)
            shutil.rmtree(partial, ignore_errors=True)  # left by a run that was killed
            partial.mkdir()
            try:
                make(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder


def write_whole(path: Path, content: bytes) -> None:
    """Replace `path` in one step, so that an interruption leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = beside(path, PARTIAL)
    try:
        partial.write_bytes(content)
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
