# SPDX-License-Identifier: MPL-2.0
"""What the machine's apt knows: its mirrors, and the archives in their signed source indexes."""

import os
import shlex
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ecfast._base.errors import ToolError
from ecfast._toolbox import files
from ecfast._toolbox.cache import cache_dir, locked
from ecfast._toolbox.processes import output_of
from ecfast._toolbox.steps import run_step


class Archive(NamedTuple):
    """A file that an index lists."""

    url: str
    name: str
    sha256: str


def mirrors() -> list[str]:
    """List the web mirrors that apt is set to, also if `apt-get update` has never run."""
    return [uri for uri in _targets("$(REPO_URI)") if uri.startswith("http")]


def pool_url(mirror: str, package: str, name: str) -> str:
    """Return where a mirror keeps the file `name` of a source package."""
    initials = package[:4] if package.startswith("lib") else package[0]
    return f"{mirror.rstrip('/')}/pool/main/{initials}/{package}/{name}"


def upstream_archive(package: str) -> Archive:
    """Return the newest upstream source of `package` in the suites that apt is set to.

    The indexes go to our cache, so this needs no root and no `deb-src` line. apt checks their
    signatures, and keeps those of the last run if a mirror cannot be reached.
    """
    suites = _targets("deb-src $(REPO_URI) $(RELEASE) main")
    if not suites:
        raise ToolError(f"the source of {package} comes from apt, which this machine lacks")
    state = cache_dir("apt")
    places = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": cache_dir("apt", "none"),
        "Dir::State::Lists": cache_dir("apt", "lists"),
        "Dir::Cache": state,
    }
    command = ["apt-get", *(f"--option={name}={path}" for name, path in places.items())]
    with locked(state):
        files.write(state / "sources.list", "\n".join([*suites, ""]).encode())
        with suppress(ToolError):  # other vendors' suites may have no sources, or keys of their own
            run_step("Reading apt's indexes", [*command, "update"], cwd=state, log=state / "log")
        query = [*command, "source", "--print-uris", package]
        listing = os.fsdecode(output_of(query, cwd=state).stdout)
    for line in listing.splitlines():
        if ".orig.tar." in line and " SHA256:" in line:
            url, name, _, digest = shlex.split(line)
            return Archive(url, name, digest.removeprefix("SHA256:"))
    raise ToolError(f"apt's indexes list no source for {package}; its log is {state / 'log'}")


def unpack_package(package: str, folder: Path) -> str:
    """Put the files of a binary package below `folder`, and return its version.

    It uses indexes of its own: the machine's may be stale, and only root can update those.
    """

    def run(verb: str, *command: str | Path) -> None:
        run_step(f"{verb} {package}", command, cwd=folder, log=cache_dir("apt") / f"{package}.log")

    (lists := folder / "lists").mkdir()
    apt_get = ["apt-get", f"--option=Dir::State::Lists={lists}", f"--option=Dir::Cache={folder}"]
    run("Finding", *apt_get, "update")
    run("Downloading", *apt_get, "download", package)
    (archive,) = folder.glob("*.deb")
    run("Unpacking", "dpkg", "--extract", archive, "files")
    return archive.name.split("_")[1]


def _targets(template: str) -> list[str]:
    if not shutil.which("apt-get"):
        return []
    query = ["indextargets", "--no-release-info", "--format", template, "Component: main"]
    listing = os.fsdecode(output_of(["apt-get", *query]).stdout)
    return list(dict.fromkeys(listing.splitlines()))
