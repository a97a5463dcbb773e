# SPDX-License-Identifier: MPL-2.0
"""A user's own copy of a host's source: finding its release, patching it, and taking that back."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._hosts.host import Host
from ecfast._hosts.overlay import Files, Overlay
from ecfast._hosts.record import INDEX, Damaged
from ecfast._toolbox.cache import cache_dir, locked
from ecfast._toolbox.inventory import digest

_STORE = ".ecfast"
_HISTORY = (".git", ".hg")


class Tree:
    """While it is patched, `.ecfast/` in it keeps the host's version of each file that differs."""

    def __init__(self, host: Host, folder: Path) -> None:
        layout = host.layout
        for root in layout.roots:
            if (folder / root / layout.version_file).is_file():
                break
        else:
            raise ToolError(
                f"{folder} is not {layout.description}: it has no {layout.version_file}"
            )
        self.root = (folder / root).resolve()
        self.id = digest(os.fsencode(self.root))[:8]
        self._host, self._store = host, self.root / _STORE

    def version(self) -> str:
        """Return the release that the tree says it is."""
        layout = self._host.layout
        path = self.root / layout.version_file
        if match := layout.version_pattern.search(path.read_bytes()):
            return match[1].decode()
        raise ToolError(f"{path} does not define {layout.version_name}")

    def apply(self, variant: str, *, dry_run: bool = False) -> list[str]:
        """Bring the tree to that series, or leave it as it is. Return the paths that change."""
        with self._held() as overlay:
            host, version = self._host, self.version()
            try:
                generation = host.generation_of(overlay.original)
                ours = host.series_files(generation, variant, overlay.original)
            except ToolError as error:
                what = f"{host.title} {version} in {self.root}"
                raise ToolError(f"{what} is unchanged: {error}") from None
            return overlay.changes(ours) if dry_run else self._change(overlay, ours)

    def revert(self) -> list[str]:
        """Undo `apply`, also one that was cut short. Return the paths that change."""
        with self._held() as overlay:
            return self._change(overlay, {})

    def source(self) -> Files:
        """Return every file as it is without our series, but for history and build output."""
        left_out = (*_HISTORY, *self._host.layout.not_source)
        with self._held() as overlay:
            tops = [
                top
                for top in self.root.iterdir()
                if top.name not in left_out and not top.name.startswith(_STORE)
            ]
            found = [*tops, *(path for top in tops for path in top.rglob("*"))]
            paths = (path.relative_to(self.root).as_posix() for path in found if path.is_file())
            originals = ((path, overlay.original(path)) for path in paths)
            return {path: content for path, content in originals if content is not None}

    @contextmanager
    def _held(self) -> Iterator[Overlay]:
        """Keep other runs out, and refuse to go on if that could lose anything of the user's."""
        with locked(cache_dir("trees") / self.id):
            try:
                overlay = self._overlay()
            except Damaged as error:
                raise ToolError(
                    f"{error}, so the tree is unchanged: put that right, or restore the tree from "
                    f"its source and delete {self._store}"
                ) from None
            if edited := overlay.edited():
                raise ToolError(
                    f"{self.root / edited[0]} has changed since ecfast patched it: undo that edit "
                    "or delete the file, and try again"
                )
            yield overlay

    def _overlay(self) -> Overlay:
        older = self._store.is_dir() and not (self._store / INDEX).exists()
        record = self._host.older_record(self.root, self._store) if older else None
        return Overlay(self.root, self._store, record)

    def _change(self, overlay: Overlay, ours: Files) -> list[str]:
        changes, before = overlay.changes(ours), overlay.current()
        try:
            overlay.apply(ours)
        except BaseException:
            # If this fails too, the record still lets the next run finish or undo the work.
            with suppress(OSError):
                self._overlay().apply(before)
            raise
        return changes
