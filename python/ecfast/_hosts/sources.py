# SPDX-License-Identifier: MPL-2.0
"""Where a host's source comes from. Every archive is checked against a SHA-256."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from ecfast._base.errors import ToolError
from ecfast._toolbox import apt, download
from ecfast._toolbox.cache import beside, cache_dir, made_once
from ecfast._toolbox.steps import run_step

_DEBIAN = "https://deb.debian.org/debian"


class Source(Protocol):
    """An archive that holds a project."""

    @property
    def version(self) -> str:
        """A name that changes whenever the content does."""

    def adopt_from(self, folder: Path) -> None:
        """Take the archive from the user's folder into the cache."""

    def unpack(self, folder: Path) -> None:
        """Make the project's folder in `folder`, downloading the archive if the cache lacks it."""


@dataclass(frozen=True)
class Tarball:
    """A release from its makers' `site`. Debian serves the same bytes under another name.

    With no site, the archive is Debian's own.

    The archive has one top folder. If it is `wrapped`, that holds the project's folder, and else
    it is the project's folder.
    """

    project: str
    version: str
    sha256: str
    site: str | None
    wrapped: bool = False

    @property
    def name(self) -> str:
        return f"{self.project}-{self.version}.tar.gz"

    @property
    def debian_name(self) -> str:
        return f"{self.project}_{self.version}.orig.tar.gz"

    def adopt_from(self, folder: Path) -> None:
        download.adopt(_among(folder, self.name, self.debian_name), self.name, self.sha256)

    def unpack(self, folder: Path) -> None:
        archive = download.fetch(self.name, self.sha256, self._urls())
        download.unpack(archive, folder if self.wrapped else folder / self.project)

    def _urls(self) -> Iterator[str]:
        for mirror in (mirrors := apt.mirrors()):
            yield apt.pool_url(mirror, self.project, self.debian_name)
        if self.site:
            yield f"{self.site}/{self.name}"
        if not mirrors or not self.site:
            yield apt.pool_url(_DEBIAN, self.project, self.debian_name)


@dataclass(frozen=True)
class DebianSource:
    """The newest upstream source of a Debian package, whose hash comes from apt's signed index.

    The project is at the path `inside` it. Nothing is looked up until it is needed.
    """

    package: str
    project: str
    inside: str = ""

    @cached_property
    def _archive(self) -> apt.Archive:
        return apt.upstream_archive(self.package)

    @property
    def version(self) -> str:
        return self._archive.name.partition(".orig.")[0]

    def adopt_from(self, folder: Path) -> None:
        _, name, sha256 = self._archive
        download.adopt(_among(folder, name), name, sha256)

    def unpack(self, folder: Path) -> None:
        if self.inside:
            part = self.extract(self.project, self.inside) / self.inside
            shutil.copytree(part, folder / self.project)
        else:
            download.unpack(self.fetch(), folder / self.project)

    def extract(self, label: str, *paths: str) -> Path:
        """Return a folder in the cache with those paths of the archive, which may be huge."""
        folder = cache_dir(self.project) / f"{self.version}-source-{label}"

        def make(draft: Path) -> None:
            command = ["tar", "--extract", f"--file={self.fetch()}"]
            command += ["--strip-components=1", "--wildcards", "--no-wildcards-match-slash"]
            command += [f"*/{path}" for path in paths]
            title = f"Unpacking {self._archive.name}"
            run_step(title, command, cwd=draft, log=beside(folder, ".log"))

        return made_once(folder, make)

    def fetch(self) -> Path:
        """Return the archive, downloading it if the cache lacks it."""
        url, name, sha256 = self._archive
        return download.fetch(name, sha256, [url])


def _among(folder: Path, *names: str) -> Path:
    for name in names:
        if (folder / name).exists():
            return folder / name
    raise ToolError(f"{folder} is not a folder that holds {' or '.join(names)}")
