# SPDX-License-Identifier: MPL-2.0
"""Lays a set of files over an NSS tree, and remembers what they covered."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ecfast._toolbox.cache import PARTIAL, beside, write_whole

Files = Mapping[str, bytes | None]
"""Contents by path inside `nss/`. None stands for a file that must not exist."""


def read_files(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """Return every file below `folder`, by its path there with `prefix` in front."""
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


class Overlay:
    """The difference between a tree and NSS's own source.

    Before a path first changes, `record` gets NSS's version of it under `replaced/`, or an empty
    file under `added/` if NSS has none. That note goes only after the path is restored, so `apply`
    may stop anywhere and the next call still gives exactly the tree that it asks for.
    """

    def __init__(self, tree: Path, record: Path) -> None:
        self._tree = tree
        self._replaced = record / "replaced"
        self._added = record / "added"

    def original(self, path: str) -> bytes | None:
        """Return NSS's own version of a file, or None if it has none."""
        if (self._added / path).exists():
            return None
        saved = self._replaced / path
        return _content(saved if saved.exists() else self._tree / path)

    def current(self) -> Files:
        """Return what the tree now has at each path that has a note."""
        noted = {*read_files(self._replaced), *read_files(self._added)}
        return {path: _content(self._tree / path) for path in noted if not path.endswith(PARTIAL)}

    def changes(self, files: Files) -> list[str]:
        """List the paths that `apply` would write or delete."""
        wanted = {**{path: self.original(path) for path in self.current()}, **files}
        return sorted(path for path in wanted if wanted[path] != _content(self._tree / path))

    def apply(self, files: Files) -> None:
        """Make the tree NSS's source plus `files`. A file that is right keeps its time stamp."""
        for notes in (self._replaced, self._added):
            for path in read_files(notes).keys() - files.keys():
                if not path.endswith(PARTIAL):  # a note that a killed run did not finish
                    self._put(path, self.original(path))
                (notes / path).unlink()
        for path, content in files.items():
            original = self.original(path)
            note = (self._added if original is None else self._replaced) / path
            if not note.exists():
                write_whole(note, original or b"")
            self._put(path, content)

    def _put(self, path: str, content: bytes | None) -> None:
        target = self._tree / path
        beside(target, PARTIAL).unlink(missing_ok=True)  # left by a run that was killed
        if content is None:
            target.unlink(missing_ok=True)
            for folder in Path(path).parents[:-1]:
                with suppress(OSError):  # unless it is empty
                    (self._tree / folder).rmdir()
        elif content != _content(target):
            write_whole(target, content)


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
