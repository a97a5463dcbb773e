# SPDX-License-Identifier: MPL-2.0
"""Puts the provider among OpenSSL's own files, and takes it out again.

A record beside the settings lists what was put there. It is written first and removed last, so
`uninstall` can clear up after a run that was stopped anywhere.
"""

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from ecfast._base.errors import Error
from ecfast._toolbox import files, inventory
from ecfast.gen.curves.curve_file import Source
from ecfast.openssl import _library, _settings
from ecfast.openssl._build import GATE, MODULES, build_for
from ecfast.openssl._library import Effect, Library, PathName

SETTINGS = "ecfast.cnf"

_RECORD = "ecfast-installed.json"
_BEGIN = b"# ecfast begins; `ecfast openssl uninstall` removes these lines\n"
_END = b"# ecfast ends\n"
_BLOCK = re.compile(b"\n%s.*?%s" % (re.escape(_BEGIN), _END), re.DOTALL)


@dataclass
class _Record:
    """Paths are as on the machine that will run the provider, without the `destdir`."""

    files: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    version: int = 1


def install(
    curves: Sequence[Source] | None = None,
    *,
    prefix: PathName | None = None,
    config: PathName | None = None,
    destdir: PathName | None = None,
    edit_config: bool = False,
) -> Path:
    """Build the provider, and put it in OpenSSL's own folders, where any user can read it.

    Returns the file for a service's OPENSSL_CONF. The first three arguments are as for `build`.
    `destdir` goes before each path that is written, for a package. `edit_config` also adds our
    lines to the file of settings itself, so that programs need no OPENSSL_CONF.
    """
    if edit_config and destdir is not None:
        raise Error("a package cannot hold an edit of the system's settings: ask for only one")
    with _library.find(prefix) as openssl:
        place = _Place(openssl, destdir)
        original = _settings.original_of(openssl.file_of(config))
        record = place.record()
        targets = [*(openssl.modules_folder / name for name in MODULES), place.settings]
        for path in targets:
            if str(path) not in record.files and os.path.lexists(place.of(path)):
                raise Error(f"{place.of(path)} exists, and ecfast did not put it there")
        if edit_config and str(original) not in record.edited:
            original.open("r+b").close()  # so that a refusal comes before anything has changed
            record.edited.append(str(original))

        built = build_for(curves, openssl, openssl.effect_of(original))
        theirs = _BLOCK.sub(b"", files.read(original) or b"")
        effect = _effect_if(openssl, original, theirs)
        additions = _settings.additions_to(effect, openssl.modules_folder / GATE)
        contents = [*((built / name).read_bytes() for name in MODULES), additions.around(original)]
        place.write(record, dict(zip(targets, contents, strict=True)))
        if str(original) in record.edited:
            edited = _with_our_lines(theirs, additions)
            _settings.require_kept(effect, _effect_if(openssl, original, edited))
            files.write(original, edited)
        return place.settings


def uninstall(*, prefix: PathName | None = None, destdir: PathName | None = None) -> list[Path]:
    """Undo `install`, and list the files that were removed or restored."""
    with _library.find(prefix) as openssl:
        place = _Place(openssl, destdir)
    record = place.record()
    edited = [path for path in map(Path, record.edited) if path.is_file()]
    for path in edited:
        files.write_all({path: _BLOCK.sub(b"", path.read_bytes())})
    paths = [place.of(Path(each)) for each in reversed(record.files)]
    present = [path for path in paths if path.exists()]
    files.remove_drafts(paths)
    files.remove_all([*paths, place.record_file])
    for folder in sorted(record.folders, reverse=True):
        files.remove_if_empty(place.of(Path(folder)))
    return [*edited, *present]


class _Place:
    """Where the files of one OpenSSL are written."""

    def __init__(self, openssl: Library, destdir: PathName | None) -> None:
        self._root = Path("/") if destdir is None else files.as_path(destdir).absolute()
        self.settings = openssl.settings_folder / SETTINGS
        self.record_file = self.of(openssl.settings_folder / _RECORD)

    def of(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def record(self) -> _Record:
        content = inventory.load(self.record_file)
        if content is None and self.record_file.exists():
            raise Error(f"{self.record_file} is damaged: remove it, and the files that it lists")
        return _Record(**(content or {}))

    def write(self, record: _Record, contents: dict[Path, bytes]) -> None:
        """The modes do not depend on the umask, which for root is often 077."""
        parents = {folder for path in contents for folder in path.parents}
        missing = sorted(folder for folder in parents if not self.of(folder).exists())
        record.folders = sorted({*record.folders, *map(str, missing)})
        record.files = list(dict.fromkeys([*record.files, *map(str, contents)]))
        for folder in map(self.of, missing):
            folder.mkdir(parents=True)
            folder.chmod(0o755)
        written = {self.record_file: inventory.sealed(asdict(record))}
        written |= {self.of(path): content for path, content in contents.items()}
        files.write_all(written)
        for path in written:
            path.chmod(0o644)


def _with_our_lines(content: bytes, additions: _settings.Additions) -> bytes:
    """Each block brings the line break before it, so that to cut it out restores every byte."""
    before, after = (
        b"\n" + _BEGIN + os.fsencode(text) + _END for text in (additions.before, additions.after)
    )
    return before + content + after


def _effect_if(openssl: Library, file: Path, content: bytes) -> Effect:
    """The effect that `file` would have with that content."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "openssl.cnf")
        files.write(copy, content)
        return replace(openssl.effect_of(copy), file=file)
