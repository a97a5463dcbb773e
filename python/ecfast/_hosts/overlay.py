# SPDX-License-Identifier: MPL-2.0
"""Lays a set of files over a host's tree, and remembers what they covered."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ecfast._base.errors import ToolError
from ecfast._hosts import record as records
from ecfast._hosts.record import Entry, Record
from ecfast._toolbox import files
from ecfast._toolbox.inventory import digest, file_digest

Files = Mapping[str, bytes]
"""Contents by path in the tree."""


class Overlay:
    """The difference between a tree and the host's own source.

    The record in `store` covers a path before anything is written there or beside it, and until it
    has been restored. So `apply` may stop anywhere, and the next overlay on that store still gives
    exactly the tree that it is asked for. The caller keeps other runs away.
    """

    def __init__(
        self, tree: Path, store: Path, record: Record | None = None, *, flush: bool = True
    ) -> None:
        """`record` stands in for the store's index. Raise `Damaged` if the store is."""
        self._tree, self._store, self._flush = tree, store, flush
        self.record = records.load(store) if record is None else record

    def original(self, path: str) -> bytes | None:
        """Return the host's own version of a file, or None if it has none."""
        entry = self.record.entries.get(path)
        if entry is None:
            return files.read(self._tree / path)
        return (self._store / records.REPLACED / path).read_bytes() if entry.original else None

    def current(self) -> Files:
        """Return the files that the tree now has at the recorded paths."""
        found = ((path, files.read(self._tree / path)) for path in self.record.entries)
        return {path: content for path, content in found if content is not None}

    def edited(self) -> list[str]:
        """List the recorded files that hold neither the host's version nor one of ours."""
        return [
            path
            for path, entry in self.record.entries.items()
            if file_digest(self._tree / path) not in (None, entry.original, *entry.ours)
        ]

    def changes(self, ours: Files) -> list[str]:
        """List the paths that `apply` would write or delete."""
        wanted = self._wanted(ours)
        return sorted(path for path in wanted if wanted[path] != files.read(self._tree / path))

    def apply(self, ours: Files) -> None:
        """Make the tree the host's source plus `ours`. A file that is right keeps its time stamp.

        All that needs room on the disk comes before the first change to a file of the tree.
        """
        files.remove_drafts([self._store, *(self._tree / path for path in self.record.entries)])
        self._make_way(ours)
        wanted, (goal, originals) = self._wanted(ours), self._record_of(ours)
        if (meanwhile := self.record.union(goal)) != self.record:
            records.save(self._store, meanwhile, originals, flush=self._flush)
            self.record = meanwhile

        contents = {self._tree / path: new for path, new in wanted.items() if new is not None}
        files.write_all(contents, flush=self._flush)
        leaving = (self._tree / path for path, new in wanted.items() if new is None)
        files.remove_all(path for path in leaving if not path.is_dir())
        for folder in sorted(meanwhile.folders - goal.folders, reverse=True):
            files.remove_if_empty(self._tree / folder)

        if goal.entries:
            with suppress(OSError):  # the work is done, and the wider record is true as well
                records.save(self._store, goal, {}, flush=self._flush)
                self.record = goal
                records.tidy(self._store, goal)
        else:
            files.remove_folder(self._store)
            self.record = goal

    def _wanted(self, ours: Files) -> dict[str, bytes | None]:
        return {**{path: self.original(path) for path in self.record.entries - ours.keys()}, **ours}

    def _make_way(self, ours: Files) -> None:
        """Where a file of ours becomes a folder, or a folder a file, the old one must go first."""
        leaving = self.record.entries.keys() - ours.keys()
        their_folders = _folders_of(leaving)
        blocked = {path for path in ours if path in their_folders or _folders_of([path]) & leaving}
        if blocked:
            self.apply({path: content for path, content in ours.items() if path not in blocked})

    def _record_of(self, ours: Files) -> tuple[Record, Files]:
        """Return the record of a tree with `ours` alone, and the originals that are not saved."""
        entries, originals = {}, {}
        for path, content in ours.items():
            if known := self.record.entries.get(path):
                original = known.original
            elif (found := files.read(self._tree / path)) is not None:
                original, originals[path] = digest(found), found
            elif (self._tree / path).is_symlink() or (self._tree / path).exists():
                raise ToolError(f"{self._tree / path} is in the way of a file that ecfast adds")
            else:
                original = None
            entries[path] = Entry(original, frozenset([digest(content)]))
        made = (
            folder
            for folder in _folders_of(ours)
            if folder in self.record.folders or not (self._tree / folder).exists()
        )
        return Record(entries, frozenset(made)), originals


def _folders_of(paths: Iterable[str]) -> set[str]:
    return {str(folder) for path in paths for folder in PurePosixPath(path).parents[:-1]}
