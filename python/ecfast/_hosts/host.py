# SPDX-License-Identifier: MPL-2.0
"""What a host must tell the code that all hosts share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._hosts.patch import Originals, patched_files
from ecfast._hosts.record import Record
from ecfast._hosts.sources import Source
from ecfast._toolbox.toolchain import Toolchain


@dataclass(frozen=True)
class Release:
    """What `--release` chooses."""

    name: str
    generation: str
    source: Source


@dataclass(frozen=True)
class Step:
    """One patch of a series. The host builds with it and those before it."""

    patch: Path
    """Its edits to the host's own files, if it has any."""

    message: str
    """From its `Subject:` on."""

    own_files: Callable[[], Mapping[str, bytes]]
    """Gives every file that the series has added so far, by its path in the host's tree."""


@dataclass(frozen=True)
class Layout:
    """How to know the host's source tree. Paths start at its root, unless they say otherwise."""

    description: str
    """Completes "This folder is not ..."."""

    version_file: str
    version_name: str
    version_pattern: re.Pattern[bytes]
    """Its first group is the version."""

    roots: tuple[str, ...] = (".",)
    """Where the root may be, from the folder that the user names."""

    not_source: tuple[str, ...] = ()
    """Entries of the root that a build of the user's tree does not copy."""


class Host(ABC):
    """A *generation* is a range of releases that one series of patches fits. A *variant* is how
    much of that series is wanted. Both are the host's own words.
    """

    name: str
    """Names its folder in the cache, and the source's folder in each build."""

    title: str
    layout: Layout

    products: tuple[str, ...]
    """The folders that compiling fills, by their paths in a build."""

    journals: tuple[str, ...] = ()
    """The names of files among those that the build tool checks and repairs by itself."""

    @abstractmethod
    def releases(self) -> Sequence[Release]:
        """List the releases that can be downloaded."""

    @abstractmethod
    def generation_of(self, originals: Originals) -> str:
        """Choose the series to try on a tree, by the shape of its code. Its patches decide."""

    @abstractmethod
    def series(self, generation: str, variant: str) -> Sequence[Step]:
        """List the patches, in the order in which a reviewer would read them."""

    def dependencies(self) -> Sequence[Source]:
        """List the other archives that `prepare` needs."""
        return ()

    def prepare(self, folder: Path, toolchain: Toolchain) -> None:
        """Add what a new build needs beside the source. `folder` is renamed afterwards."""
        return

    def older_record(self, tree: Path, store: Path) -> Record | None:
        """Read a record in a format that only this host has had. Raise if it is damaged."""
        return None

    def release(self, name: str) -> Release:
        """Return the release of that name."""
        if not isinstance(name, str):
            raise TypeError(f"a release is a str, not {type(name).__name__}")
        for release in self.releases():
            if release.name == name:
                return release
        known = ", ".join(release.name for release in self.releases())
        raise ToolError(
            f"{self.title} {name!r} is not a release that ecfast can get; those are: {known}"
        )

    def series_files(self, generation: str, variant: str, originals: Originals) -> dict[str, bytes]:
        """Return the patched files and our own. No tree is touched."""
        steps = self.series(generation, variant)
        edited = patched_files((step.patch for step in steps), originals)
        return {**edited, **(steps[-1].own_files() if steps else {})}
