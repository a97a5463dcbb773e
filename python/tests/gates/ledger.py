# SPDX-License-Identifier: MPL-2.0
"""The cases of gates that have passed, each under a digest of all that it passed with."""

import hashlib
import os
import re
import subprocess
import sys
from importlib import metadata

from ecfast.bench._machine import cpu_model

_SETTINGS = re.compile(r"(ECFAST|NSS|OPENSSL)_\w+|CC|CXX|(C|CPP|CXX|LD)FLAGS")


def files_of(root):
    """Those that a commit of everything would hold, whether or not git knows of them yet."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = os.fsdecode(subprocess.check_output(command, cwd=root)).split("\0")
    return sorted({name for name in names if (root / name).is_file()})


def _digest(value):
    return hashlib.sha256(value if isinstance(value, bytes) else ascii(value).encode()).hexdigest()


def _content_of(root):
    paths = {name: root / name for name in files_of(root)}
    return _digest([(x, os.access(p, os.X_OK), _digest(p.read_bytes())) for x, p in paths.items()])


def _surroundings():
    """ecfast's RECORD has the hash of the extension, which may be older than the tree."""
    packages = sorted((each.name, each.version) for each in metadata.distributions())
    settings = sorted(each for each in os.environ.items() if _SETTINGS.fullmatch(each[0]))
    extension = re.findall(
        r".*\.(?:so|pyd),.*", metadata.distribution("ecfast").read_text("RECORD")
    )
    return cpu_model(), sys.version, packages, extension, settings


class Ledger:
    """Each pass is a file of its own, so that several processes can add to it or be killed."""

    def __init__(self, root, folder):
        self._root, self._content = root, _content_of(root)
        self._folder = folder / _digest((self._content, _surroundings()))
        self._folder.mkdir(exist_ok=True)

    def has(self, case):
        return (self._folder / _digest(case)).exists()

    def add(self, case):
        """A pass on a tree that has changed since the run began vouches for neither."""
        if _content_of(self._root) == self._content:
            (self._folder / _digest(case)).touch()
