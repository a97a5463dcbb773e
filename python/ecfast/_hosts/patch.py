# SPDX-License-Identifier: MPL-2.0
"""Applies patches to files in memory.

A hunk fits if its old lines stand exactly once in the file, wherever that is. So one patch serves
releases whose line numbers differ, and hg, git and patch can only choose the place that we do.
"""

import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import patch_ng

from ecfast._base.errors import ToolError

Originals = Callable[[str], bytes | None]
"""Gives the host's own version of a file by its path, or None if it has none."""

logging.getLogger("patch_ng").disabled = True


def patched_files(patches: Iterable[Path], originals: Originals) -> dict[str, bytes]:
    """Return the new content of each file that the patches edit."""
    files: dict[str, bytes] = {}
    for patch in patches:
        if b"\n+++ " not in patch.read_bytes():  # a message alone, for files of our own
            continue
        parsed = patch_ng.fromfile(patch)
        if not parsed or not parsed.items:
            raise ToolError(f"{patch} is not a valid patch")
        for change in parsed.items:
            path = os.fsdecode(change.target).removeprefix("b/")
            content = files.get(path) or originals(path) or b""
            for hunk in change.hunks:
                old, new = (_side(hunk.text, other, content) for other in (b"+", b"-"))
                padded = b"\n" + content
                start = padded.find(old)
                if start < 0 or start != padded.rfind(old):
                    raise ToolError(f"{patch} does not apply to {path}")
                content = padded.replace(old, new)[1:]
            files[path] = content
    return files


def _side(lines: list[bytes], other: bytes, content: bytes) -> bytes:
    """Return a hunk's old or new lines after a line break, ended as those of `content` are."""
    ending = b"\r\n" if b"\r\n" in content else b"\n"
    kept = (line[1:].rstrip(b"\r\n") for line in lines if not line.startswith(other))
    return b"\n" + b"".join(line + ending for line in kept)
