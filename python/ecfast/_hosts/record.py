# SPDX-License-Identifier: MPL-2.0
"""What is kept about a patched tree, so that it can be restored.

The store is a folder. Its index, which carries its own digest, lists each path that may differ from
the host's source. `replaced/` has the host's version of each of those that the host has.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ecfast._base.errors import ToolError
from ecfast._toolbox import files, inventory

INDEX = "index.json"
REPLACED = "replaced"

_FORMAT = 2


class Damaged(ToolError):
    """A record that cannot be trusted to restore its tree."""

    def __init__(self, path: Path, fault: str = "is damaged or missing") -> None:
        super().__init__(f"{path} {fault}")


class Entry(NamedTuple):
    """The digests of what a path may hold."""

    original: str | None
    """None if the host has no such file."""

    ours: frozenset[str]


@dataclass(frozen=True)
class Record:
    entries: Mapping[str, Entry] = field(default_factory=dict)

    folders: frozenset[str] = frozenset()
    """Those that we made, and remove again when they are empty."""

    def union(self, other: "Record") -> "Record":
        """Return a record that holds at every moment of a change from this one to `other`."""
        entries = {**self.entries, **other.entries}
        for path, old in self.entries.items():
            entries[path] = Entry(old.original, old.ours | entries[path].ours)
        return Record(entries, self.folders | other.folders)


def load(store: Path) -> Record:
    """Read the record, and check every original in it. No store is an empty record."""
    if not store.exists():
        return Record()
    index = inventory.load(store / INDEX)
    try:
        if index["format"] != _FORMAT:
            raise Damaged(store / INDEX, "is in a format that only a later ecfast reads")
        entries = {
            path: Entry(entry["original"], frozenset(entry["ours"]))
            for path, entry in index["files"].items()
        }
        record = Record(entries, frozenset(index["folders"]))
        inside = all(map(_stays_inside, (*entries, *record.folders)))
    except (AttributeError, KeyError, TypeError):
        raise Damaged(store / INDEX) from None
    if not inside:
        raise Damaged(store / INDEX, "names a file outside the tree")
    for path, entry in entries.items():
        if entry.original and inventory.file_digest(store / REPLACED / path) != entry.original:
            raise Damaged(store / REPLACED / path)
    return record


def save(store: Path, record: Record, originals: Mapping[str, bytes], *, flush: bool) -> None:
    """Store the record with those `originals` that are new to it. The store is always whole."""
    entries = {
        path: {"original": entry.original, "ours": sorted(entry.ours)}
        for path, entry in record.entries.items()
    }
    index = {"format": _FORMAT, "files": entries, "folders": sorted(record.folders)}

    def fill(folder: Path) -> None:
        saved = {folder / REPLACED / path: content for path, content in originals.items()}
        files.write_all(saved, flush=flush)
        files.write_all({folder / INDEX: inventory.sealed(index)}, flush=flush)

    if store.exists():
        fill(store)
    else:
        with files.new_folder(store) as draft:
            fill(draft)


def tidy(store: Path, record: Record) -> None:
    """Remove from the store all that `record`, which has been saved, does not need."""
    saved = (path for path, entry in record.entries.items() if entry.original)
    needed = {store / INDEX, *(store / REPLACED / path for path in saved)}
    for folder, _, names in os.walk(store, topdown=False):
        files.remove_all({Path(folder, name) for name in names} - needed)
        files.remove_if_empty(Path(folder))


def _stays_inside(path: str) -> bool:
    parsed = PurePosixPath(path)
    return not (parsed.is_absolute() or ".." in parsed.parts or "\0" in path)
