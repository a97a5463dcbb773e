# SPDX-License-Identifier: MPL-2.0
"""Debian's source of Firefox ESR. Security updates replace it, so apt's index gives its hash."""

import shutil
from functools import cached_property
from pathlib import Path

from ecfast._errors import ToolError
from ecfast._toolbox import apt, download
from ecfast._toolbox.cache import beside, cache_dir, made_once
from ecfast._toolbox.steps import run_step


class FirefoxSource:
    """Nothing is looked up until it is needed."""

    @cached_property
    def _archive(self) -> apt.Archive:
        return apt.upstream_archive("firefox-esr")

    @property
    def version(self) -> str:
        """The archive's name without its endings."""
        return self._archive.name.partition(".orig.")[0]

    def adopt_from(self, folder: Path) -> None:
        """Take the archive from the user's folder into the cache."""
        _, name, sha256 = self._archive
        if not (folder / name).exists():
            raise ToolError(f"{folder} is not a folder that holds {name}")
        download.adopt(folder / name, name, sha256)

    def unpack(self, folder: Path) -> None:
        """Make `folder/nss`."""
        shutil.copytree(self.extract("nss", "security/nss") / "security" / "nss", folder / "nss")

    def extract(self, label: str, *paths: str) -> Path:
        """Return a folder in the cache that has those paths of Firefox's tree."""
        folder = cache_dir("nss") / f"{self.version}-source-{label}"

        def make(partial: Path) -> None:
            url, name, sha256 = self._archive
            command = ["tar", "--extract", f"--file={download.fetch(name, sha256, [url])}"]
            command += ["--strip-components=1", "--wildcards", "--no-wildcards-match-slash"]
            command += [f"*/{path}" for path in paths]
            run_step(f"Unpacking {name}", command, cwd=partial, log=beside(folder, ".log"))

        return made_once(folder, make)
