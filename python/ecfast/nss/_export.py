# SPDX-License-Identifier: MPL-2.0
"""Writes the series as patches that need no ecfast, for `hg import`, `git am` or quilt."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ecfast._errors import ToolError
from ecfast.nss._releases import find_release
from ecfast.nss._series import Variant, own_files, patch_files

_FIRST = "0000-add-ecfast.patch"

# Both hg and git want an author with an address. This one can reach nobody.
_HEADERS = b"From: ecfast <ecfast@ecfast.invalid>\nContent-Type: text/plain; charset=utf-8\n"

_FIRST_MESSAGE = b"""\
Subject: Add ecfast's files

This adds new files only, and nothing builds them yet. The patches that
follow hold every edit to NSS's own files.

The files under lib/freebl/ecl/ecfast/generated/ are the output of ecfast's
generator. The others are copies of its sources.
---
"""


def export(release: str, folder: Path, variant: Variant) -> list[Path]:
    """Make `folder`, whole or not at all, with the patches and a `series`. List the patches."""
    generation = find_release(release).generation
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ToolError(f"{folder} exists and is not an empty folder")
    files = own_files(generation, variant)
    added = (line for item in sorted(files.items()) for line in _new_file(*item))
    patches = {_FIRST: _FIRST_MESSAGE + b"".join(added)}
    patches.update((path.name, path.read_bytes()) for path in patch_files(generation, variant))

    target = folder.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        partial = Path(scratch, "series")
        partial.mkdir()
        for name, patch in patches.items():
            (partial / name).write_bytes(_HEADERS + patch)
        (partial / "series").write_text("".join(f"{name}\n" for name in patches))
        partial.replace(target)
    return [folder / name for name in patches]


def _new_file(path: str, content: bytes) -> Iterator[bytes]:
    yield f"diff --git a/{path} b/{path}\nnew file mode 100644\n".encode()
    if lines := content.splitlines(keepends=True):
        yield f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{len(lines)} @@\n".encode()
        yield from (b"+" + line for line in lines)
        if not content.endswith(b"\n"):
            yield b"\n\\ No newline at end of file\n"
