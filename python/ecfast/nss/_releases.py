# SPDX-License-Identifier: MPL-2.0
"""The NSS releases that we patch, and where their sources come from."""

import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ecfast._errors import ToolError
from ecfast._toolbox import download

_MOZILLA = "https://archive.mozilla.org/pub"


@dataclass(frozen=True)
class Tarball:
    """One of Mozilla's source archives. Debian serves the same bytes under another name."""

    project: str
    version: str
    sha256: str
    mozilla_folder: str

    @property
    def name(self) -> str:
        """Mozilla's name for the file."""
        return f"{self.project}-{self.version}.tar.gz"

    @property
    def debian_name(self) -> str:
        """Debian's name for the file."""
        return f"{self.project}_{self.version}.orig.tar.gz"

    def adopt_from(self, folder: Path) -> None:
        """Take the archive from the user's folder into the cache."""
        for name in (self.name, self.debian_name):
            if (folder / name).exists():
                download.adopt(folder / name, self.name, self.sha256)
                return
        raise ToolError(f"{folder} is not a folder that holds {self.name} or {self.debian_name}")

    def unpack(self, folder: Path) -> None:
        """Make `folder/nss` or `folder/nspr`, downloading the archive if the cache lacks it."""
        download.unpack(download.fetch(self.name, self.sha256, self._urls()), folder)

    def _urls(self) -> Iterator[str]:
        for mirror in _apt_mirrors():
            yield f"{mirror.rstrip('/')}/pool/main/n/{self.project}/{self.debian_name}"
        yield f"{_MOZILLA}/{self.mozilla_folder}/src/{self.name}"


@dataclass(frozen=True)
class Release:
    """An NSS release. Its name is also that of its series under `patches/`."""

    name: str
    nss: Tarball
    nspr: Tarball


_RELEASES = (
    Release(
        "3.110",
        Tarball(
            "nss",
            "3.110",
            "9cd610c40422a07771b9b45166be2d052ea2f00b605a7928129e1f2071b3ae27",
            "security/nss/releases/NSS_3_110_RTM",
        ),
        Tarball(
            "nspr",
            "4.36",
            "55dec317f1401cd2e5dba844d340b930ab7547f818179a4002bce62e6f1c6895",
            "nspr/releases/v4.36",
        ),
    ),
)


def find_release(name: str) -> Release:
    """Return the release of that name."""
    for release in _RELEASES:
        if release.name == name:
            return release
    known = ", ".join(release.name for release in _RELEASES)
    raise ToolError(f"there is no patch series for NSS {name!r}; the releases are: {known}")


def _apt_mirrors() -> list[str]:
    """List the web mirrors that apt is set to, also if `apt-get update` has never run."""
    if not shutil.which("apt-get"):
        return []
    query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Component: main"]
    listing = subprocess.run(["apt-get", *query], capture_output=True, text=True, check=False)
    return [uri for uri in dict.fromkeys(listing.stdout.split()) if uri.startswith("http")]
