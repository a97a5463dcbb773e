# SPDX-License-Identifier: MPL-2.0
"""A user's own NSS or Firefox source: finding its release, patching it, and taking that back."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ecfast._errors import ToolError
from ecfast._toolbox.cache import cache_dir, locked, write_whole
from ecfast.nss._overlay import Files, Overlay
from ecfast.nss._releases import generation_of
from ecfast.nss._series import Variant, series_files

_RECORD = ".ecfast"
_VERSION_FILE = "lib/nss/nss.h"
_VERSION = re.compile(rb'#define NSS_VERSION "(\d+(?:\.\d+)+)')
_NOT_SOURCE = (_RECORD, ".git", ".hg", "out")


class Tree:
    """While it is patched, `.ecfast/` in it keeps NSS's version of each file that differs."""

    def __init__(self, folder: Path) -> None:
        for root in (folder, folder / "nss", folder / "security" / "nss"):
            if (root / _VERSION_FILE).is_file():
                break
        else:
            raise ToolError(f"{folder} is not an NSS or Firefox tree: it has no {_VERSION_FILE}")
        self.root = root.resolve()
        self.id = _digest(os.fsencode(self.root))[:8]
        self._record = self.root / _RECORD
        self._overlay = Overlay(self.root, self._record)
        self._written = self._record / "written"

    def version(self) -> str:
        """Return the release that the tree says it is."""
        match = _VERSION.search((self.root / _VERSION_FILE).read_bytes())
        if not match:
            raise ToolError(f"{self.root / _VERSION_FILE} does not define NSS_VERSION")
        return match[1].decode()

    def apply(self, variant: Variant, *, dry_run: bool = False) -> list[str]:
        """Bring the tree to that series, or leave it as it is. Return the paths that change."""
        with self._held():
            version = self.version()
            try:
                files = series_files(generation_of(version), self._overlay.original, variant)
            except ToolError as error:
                raise ToolError(f"NSS {version} in {self.root} is unchanged: {error}") from None
            changes = self._overlay.changes(files)
            if not dry_run:
                self._change(files)
        return changes

    def revert(self) -> list[str]:
        """Undo `apply`, also one that was cut short. Return the paths that change."""
        with self._held():
            changes = self._overlay.changes({})
            self._change({})
        return changes

    def source(self) -> dict[str, bytes]:
        """Return every file as it is without our series, but for history and gyp's output."""
        with self._held():
            tops = [top for top in self.root.iterdir() if top.name not in _NOT_SOURCE]
            found = [*tops, *(path for top in tops for path in top.rglob("*"))]
            paths = (path.relative_to(self.root).as_posix() for path in found if path.is_file())
            originals = ((path, self._overlay.original(path)) for path in paths)
            return {path: content for path, content in originals if content is not None}

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Keep other runs out, and refuse to go on if that would lose an edit of the user's."""
        with locked(cache_dir("trees") / self.id):
            ours = self._known_digests()
            for path, content in self._overlay.current().items():
                if (
                    content not in (None, self._overlay.original(path))
                    and _digest(content) not in ours
                ):
                    raise ToolError(
                        f"{self.root / path} has changed since ecfast patched it: undo that edit "
                        "or delete the file, and try again"
                    )
            yield

    def _known_digests(self) -> set[str]:
        return set(self._written.read_text().split()) if self._written.exists() else set()

    def _change(self, files: Files) -> None:
        before = self._overlay.current()
        try:
            if files:
                digests = self._known_digests().union(map(_digest, files.values()))
                write_whole(self._written, "\n".join(sorted(digests)).encode())
            self._overlay.apply(files)
        except BaseException:
            self._overlay.apply(before)
            raise
        finally:
            if self._record.exists() and not self._overlay.current():
                shutil.rmtree(self._record)


def _digest(content: bytes | None) -> str:
    return hashlib.sha256(content or b"").hexdigest()
