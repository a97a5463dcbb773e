# SPDX-License-Identifier: MPL-2.0
"""Archives with a known SHA-256: getting them into the cache, and unpacking them."""

import logging
import tarfile
from collections.abc import Iterable
from pathlib import Path

import pooch

from ecfast._base.errors import ToolError
from ecfast._toolbox import files
from ecfast._toolbox.cache import cache_dir, locked
from ecfast._toolbox.inventory import digest, file_digest
from ecfast._toolbox.steps import step

_DAMAGED = "damaged or a different version (its SHA-256 is not the expected one)"

pooch.get_logger().setLevel(logging.WARNING)


def adopt(source: Path, name: str, sha256: str) -> None:
    """Check the user's own copy of an archive, and keep it where `fetch` will find it."""
    content = source.read_bytes()
    if digest(content) != sha256:
        raise ToolError(f"{source} is {_DAMAGED}")
    target = cache_dir("downloads") / name
    with locked(target):
        if file_digest(target) != sha256:
            files.write(target, content)


def fetch(name: str, sha256: str, urls: Iterable[str]) -> Path:
    """Return the checked archive from the cache, or else from the first URL that serves it."""
    target = cache_dir("downloads") / name
    with locked(target):
        if file_digest(target) == sha256:
            return target
        files.remove_all([target])
        failures = []
        with step(f"Downloading {name}"), files.scratch_folder(target) as scratch:
            for url in urls:
                try:
                    pooch.retrieve(url, f"sha256:{sha256}", fname=name, path=scratch)
                except OSError as error:
                    failures.append(_cause(url, error))
                except ValueError:
                    failures.append(f"{url} is {_DAMAGED}")
                else:
                    return (scratch / name).replace(target)
            raise ToolError(f"cannot download {name}: {'; '.join(failures)}")


def _cause(url: str, error: OSError) -> str:
    """Word a failed transfer. The messages of `requests` run to several lines of object names."""
    response = getattr(error, "response", None)
    if response is not None:
        return f"{url} answered {response.status_code}"
    return f"{url} failed with {error.strerror or type(error).__name__}"


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a checked archive into `folder`, without the one top folder that it has."""
    with step(f"Unpacking {archive.name}"), tarfile.open(archive) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)  # not in Python 3.11.2
        for member in tar:
            member.name = member.name.partition("/")[2]
            if member.islnk():
                member.linkname = member.linkname.partition("/")[2]
            if member.name:
                tar.extract(member, folder)
