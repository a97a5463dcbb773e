# SPDX-License-Identifier: MPL-2.0
"""The NSS releases that we can download, and where their sources come from."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from ecfast._errors import ToolError
from ecfast._toolbox import apt, download
from ecfast.nss._firefox import FirefoxSource

_MOZILLA = "https://archive.mozilla.org/pub"

Generation = Literal["ecgroup", "ecmethod"]
"""How freebl reaches a curve's code. Each has a folder under `patches/`."""


class Source(Protocol):
    """An archive that holds NSS."""

    @property
    def version(self) -> str:
        """A name that changes whenever the content does."""

    def adopt_from(self, folder: Path) -> None:
        """Take the archive from the user's folder into the cache."""

    def unpack(self, folder: Path) -> None:
        """Make `folder/nss`, downloading the archive if the cache lacks it."""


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
        for mirror in apt.mirrors():
            yield f"{mirror.rstrip('/')}/pool/main/n/{self.project}/{self.debian_name}"
        yield f"{_MOZILLA}/{self.mozilla_folder}/src/{self.name}"


@dataclass(frozen=True)
class Release:
    """What `--release` chooses."""

    name: str
    generation: Generation
    nss: Source


NSPR = Tarball(
    "nspr",
    "4.36",
    "55dec317f1401cd2e5dba844d340b930ab7547f818179a4002bce62e6f1c6895",
    "nspr/releases/v4.36",
)
"""It serves every release."""

RELEASES = (
    Release(
        "3.87.1",
        "ecgroup",
        Tarball(
            "nss",
            "3.87.1",
            "f30fb0de6986e59420ce3bfea340e801222be1da144b420bcbfec1d977dab4d5",
            "security/nss/releases/NSS_3_87_1_RTM",
        ),
    ),
    Release(
        "3.110",
        "ecmethod",
        Tarball(
            "nss",
            "3.110",
            "9cd610c40422a07771b9b45166be2d052ea2f00b605a7928129e1f2071b3ae27",
            "security/nss/releases/NSS_3_110_RTM",
        ),
    ),
    Release("firefox-esr", "ecmethod", FirefoxSource()),
)


def find_release(name: str) -> Release:
    """Return the release of that name."""
    for release in RELEASES:
        if release.name == name:
            return release
    known = ", ".join(release.name for release in RELEASES)
    raise ToolError(f"NSS {name!r} is not a release that ecfast can get; those are: {known}")


def generation_of(version: str) -> Generation:
    """Return the series to try on a tree of that version. Its patches decide whether it fits."""
    numbers = tuple(int(part) for part in version.split("."))
    return "ecmethod" if numbers >= (3, 110) else "ecgroup"
