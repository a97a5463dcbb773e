# SPDX-License-Identifier: MPL-2.0
"""The one place that writes files.

New content goes to a draft beside its target, is flushed to disk, and takes the target's name in
one step. So a failure, a kill or a power cut leaves the old file or the new one. A kill also leaves
the draft, which the next write to that target removes. Of two runs that write one target at the
same time, one may fail, but their contents never mix.

A symbolic link is followed and stays. What is replaced passes on its mode, its access list and, as
far as the system lets this user give them, its owner and group. Its other hard links keep the old
content: only a write in place could reach them, and that can stop halfway.

The extension's build uses this module, so it needs only the standard library.
"""

import errno
import hashlib
import os
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from ecfast._base.errors import Error

_OWNER_ONLY = 0o600
_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)
# EINVAL is for an owner who has no number inside this container.
_CANNOT_GIVE_AWAY = (errno.EPERM, errno.EACCES, errno.EINVAL, errno.ENOTSUP, errno.ENOSYS)


def as_path(name: str | os.PathLike[str]) -> Path:
    """Check a path that a caller of a public function gave."""
    path = Path(name)
    with suppress(UnicodeEncodeError):
        if b"\0" not in os.fsencode(path):
            return path
    raise Error(f"{os.fspath(path)!a} has a character that no file's name can have")


def write(path: Path, content: bytes, *, replace: bool = True, secret: bool = False) -> None:
    """Write one file into a folder that exists. Only its owner can read a `secret`.

    Without `replace`, raise FileExistsError if anything has that name, even a broken link.
    """
    _write({path: content}, replace=replace, secret=secret, flush=True)


def write_all(contents: Mapping[Path, bytes], *, replace: bool = True, flush: bool = True) -> None:
    """Write files and the folders that they need. No file changes until every draft is whole.

    The drafts then take their names in the order given. A file that is right already keeps its
    time stamp, so that build tools see no change. Only a cache that is checked before each use
    may do without `flush`.
    """
    remove_drafts(contents)
    changed = {path: content for path, content in contents.items() if read(path) != content}
    for folder in dict.fromkeys(path.parent for path in changed):
        _make_folder(folder, flush=flush)
    _write(changed, replace=replace, secret=False, flush=flush)


def write_stream(target: Path | int, content: bytes, *, secret: bool = False) -> None:
    """Write to what cannot be replaced: a pipe, a device, or a descriptor that is open."""
    with open(target, "wb", closefd=isinstance(target, Path)) as stream:
        is_file = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
        if secret and is_file:
            os.fchmod(stream.fileno(), _OWNER_ONLY)
        stream.write(content)
        stream.flush()
        if is_file:
            os.fsync(stream.fileno())


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that becomes `path`, which must be absent or empty, on success."""
    target = _followed(path)
    _make_folder(target.parent, flush=True)
    with scratch_folder(path) as draft:
        if target.exists():
            _inherit(draft, target)
        yield draft
        with _blamed_on(path):
            draft.replace(target)
            _flush_folder(target.parent)


@contextmanager
def scratch_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder beside `path`, for a tool that writes what will become `path`."""
    remove_drafts([path])
    draft = _draft_of(_followed(path))
    try:
        with _blamed_on(path):
            draft.mkdir()
        yield draft
    finally:
        _remove(draft)


def remove_folder(path: Path) -> None:
    """Remove a folder with all that it holds. Under its own name it is whole or absent."""
    target = _followed(path)
    remove_drafts([target])
    if target.exists():
        draft = target.replace(_draft_of(target))
        try:
            _flush_folder(target.parent)
        finally:
            _remove(draft)


def remove_all(paths: Iterable[Path]) -> None:
    """Remove those of these files that exist, so that a power cut cannot bring them back."""
    present = [path for path in paths if os.path.lexists(path)]
    for path in present:
        path.unlink()
    for folder in {path.parent for path in present}:
        _flush_folder(folder)


def remove_if_empty(folder: Path) -> None:
    if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
        folder.rmdir()


def remove_drafts(paths: Iterable[Path]) -> None:
    """Remove what a killed run left of its writes to these paths."""
    tags: dict[Path, set[str]] = {}
    for target in map(_followed, paths):
        tags.setdefault(target.parent, set()).add(_tag(target))
    for folder, wanted in tags.items():
        for draft in list(folder.glob(".ecfast-*.partial")):
            if draft.name.split("-")[1] in wanted:
                _remove(draft)


def read(path: Path) -> bytes | None:
    """Return a regular file's content, or None if there is no such file."""
    return path.read_bytes() if path.is_file() else None


def read_folder(folder: Path, prefix: str = "") -> dict[str, bytes]:
    """Return every file below `folder`, by its path there with `prefix` in front."""
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


def _write(contents: Mapping[Path, bytes], *, replace: bool, secret: bool, flush: bool) -> None:
    targets = {path: _followed(path) if replace else path for path in contents}
    drafts = {path: _draft_of(target) for path, target in targets.items()}
    remove_drafts(contents)
    try:
        for path, content in contents.items():
            with _blamed_on(path):
                _fill(drafts[path], targets[path], content, secret=secret, flush=flush)
        for path, draft in drafts.items():
            with _blamed_on(path):
                (os.replace if replace else _give_new_name)(draft, targets[path])
    finally:
        for draft in drafts.values():
            _remove(draft)
    if flush:
        for folder in {target.parent for target in targets.values()}:
            _flush_folder(folder)


def _fill(draft: Path, target: Path, content: bytes, *, secret: bool, flush: bool) -> None:
    replaces = target.exists()
    if replaces and not target.is_file():
        raise FileExistsError(errno.EEXIST, "Exists, and is not a regular file")
    # Whoever opens the draft keeps that access, so it must never allow more than the result will.
    mode = _OWNER_ONLY if secret or replaces else 0o666
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        if replaces:
            _inherit(draft, target, secret=secret)
        file.write(content)
        file.flush()
        if flush:
            os.fsync(file.fileno())


def _inherit(draft: Path, target: Path, *, secret: bool = False) -> None:
    old = target.stat()
    for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
        try:
            os.chown(draft, owner, group)
        except OSError as error:
            if error.errno not in _CANNOT_GIVE_AWAY:
                raise
    if secret:
        draft.chmod(old.st_mode & _OWNER_ONLY)
    else:
        shutil.copystat(target, draft)
        os.utime(draft)


def _give_new_name(draft: Path, target: Path) -> None:
    """Unlike a rename, a link fails if the name is taken. FAT has none: there we reserve it."""
    try:
        os.link(draft, target)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        target.touch(exist_ok=False)
        draft.replace(target)


def _make_folder(folder: Path, *, flush: bool) -> None:
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    if flush:
        for each in missing:
            _flush_folder(each.parent)


def _flush_folder(folder: Path) -> None:
    """A folder that we may not read, or whose file system has no such call, cannot be flushed."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EINVAL):
            raise


def _remove(draft: Path) -> None:
    """This runs after failures, and must not hide their cause."""
    with suppress(OSError):
        if stat.S_ISDIR(draft.lstat().st_mode):
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink()


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _tag(target: Path) -> str:
    """The name itself may be too long to add to."""
    return hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]


def _draft_of(target: Path) -> Path:
    return target.parent / f".ecfast-{_tag(target)}-{os.urandom(6).hex()}.partial"


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """Name the file that the caller asked for in an error, and not its draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
