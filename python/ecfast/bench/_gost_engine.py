# SPDX-License-Identifier: MPL-2.0
"""Debian's GOST engine for OpenSSL, which the benchmarks and the tests compare with."""

import shutil
from pathlib import Path

from ecfast._toolbox.cache import cache_dir, made_once
from ecfast._toolbox.steps import run_step
from ecfast.bench._timer import log_file

_PACKAGE = "libengine-gost-openssl"


def engine() -> Path:
    """Return the engine's library, for `openssl -engine`. Getting it needs apt, but no root."""
    return made_once(cache_dir("peers") / _PACKAGE, _fill) / "gost.so"


def version() -> str:
    return engine().with_name("version").read_text()


def _fill(folder: Path) -> None:
    work = folder / "work"
    (work / "lists").mkdir(parents=True)

    def run(verb: str, *command: str | Path) -> None:
        run_step(f"{verb} {_PACKAGE}", command, cwd=work, log=log_file(f"gost-{verb.lower()}"))

    # Indexes of our own: the machine's may be empty or stale, and only root can update those.
    apt = ["apt-get", f"--option=Dir::State::Lists={work / 'lists'}", f"--option=Dir::Cache={work}"]
    run("Finding", *apt, "update")
    run("Downloading", *apt, "download", _PACKAGE)
    (archive,) = work.glob("*.deb")
    run("Unpacking", "dpkg", "--extract", archive, "files")
    next(work.rglob("gost.so")).rename(folder / "gost.so")
    (folder / "version").write_text(archive.name.split("_")[1])
    shutil.rmtree(work)
