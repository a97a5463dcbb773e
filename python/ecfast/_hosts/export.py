# SPDX-License-Identifier: MPL-2.0
"""Writes the series as patches that need no ecfast, for `hg import`, `git am` or quilt."""

import difflib
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._hosts.host import Host, Step
from ecfast._toolbox import files

# Both hg and git want an author with an address. This one can reach nobody.
_HEADERS = b"From: ecfast <ecfast@ecfast.invalid>\nContent-Type: text/plain; charset=utf-8\n"


def export(host: Host, release: str, variant: str, folder: Path) -> list[Path]:
    """Make `folder`, whole or not at all, with the patches and a `series`. List the patches."""
    generation = host.release(release).generation
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ToolError(f"{folder} exists and is not an empty folder")
    patches = {}
    before: Mapping[str, bytes] = {}
    for number, step in enumerate(host.series(generation, variant), 1):
        after = step.own_files()
        patches[f"{number:04}-{step.patch.name.lstrip('0123456789-')}"] = _text(step, before, after)
        before = after

    series = "".join(f"{name}\n" for name in patches).encode()
    with files.new_folder(folder) as draft:
        contents = {draft / name: patch for name, patch in patches.items()}
        files.write_all({**contents, draft / "series": series})
    return [folder / name for name in patches]


def _text(step: Step, before: Mapping[str, bytes], after: Mapping[str, bytes]) -> bytes:
    """The edits to the host's own files come first, since a reviewer starts there."""
    _, start, edits = step.patch.read_bytes().partition(b"\ndiff --git ")
    changed = (path for path in sorted(after) if after[path] != before.get(path))
    ours = b"".join(line for path in changed for line in _diff(path, before.get(path), after[path]))
    return _HEADERS + step.message.encode() + b"---\n" + start[1:] + edits + ours


def _diff(path: str, old: bytes | None, new: bytes) -> Iterator[bytes]:
    yield f"diff --git a/{path} b/{path}\n".encode()
    if old is None:
        yield b"new file mode 100644\n"
    first, second = (io.BytesIO(content).readlines() for content in (old or b"", new))
    names = b"/dev/null" if old is None else f"a/{path}".encode(), f"b/{path}".encode()
    for line in difflib.diff_bytes(difflib.unified_diff, first, second, *names):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
