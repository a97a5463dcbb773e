# SPDX-License-Identifier: MPL-2.0
"""One installed OpenSSL, and what it makes of a file of settings. probe.c asks it."""

import os
import shlex
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from ecfast._base.errors import ToolError
from ecfast._base.sources import source_dir
from ecfast._toolbox import files
from ecfast._toolbox.processes import output_of

PathName: TypeAlias = str | os.PathLike[str]
GLUE = source_dir("freebl_ecl") / "hosts" / "openssl"

_NEEDED = "make, a C compiler, and the headers and library of OpenSSL 3 or later"


@dataclass(frozen=True)
class Effect:
    """What a program finds once OpenSSL has read a file of settings."""

    file: Path
    sections: dict[str, dict[str, str]]
    """The file's entries, with its includes and variables resolved."""
    failure: str | None
    """OpenSSL's reason, if it cannot apply the file. Then nothing below is known."""
    query: list[str]
    """The clauses of the default property query, as OpenSSL spells them."""
    activated: list[str]
    """The providers that the file has activated. With none, OpenSSL falls back on its default."""
    providers: list[str]
    """Those in use, in the order in which they win a tie."""
    choices: dict[str, str]
    """The provider that gets each type of key which ours could serve."""
    why_idle: str | None
    """Our provider's reason, if it is loaded and offers nothing."""
    gives_known_answers: bool


@dataclass(frozen=True)
class Library:
    """A libcrypto and its headers."""

    version: str
    date: str
    usual_sm2_id: str
    settings_folder: Path
    modules_folder: Path
    flags: dict[str, str]
    """The words that CPPFLAGS and LDFLAGS need to find it, as a shell reads them."""
    _probe: Path

    def effect_of(self, file: Path) -> Effect:
        facts = [
            fact for topic in ("settings", "choices") for fact in _ask(self._probe, topic, file)
        ]

        def of(wanted: str) -> dict[str, str]:
            return {name: value for topic, name, value in facts if topic == wanted}

        sections: dict[str, dict[str, str]] = {}
        for topic, name, value in facts:
            if topic == "section":
                entries = sections[name] = {}
            elif topic == "entry":
                entries[name] = value
        state = of("state")
        errors = "; ".join(": ".join(filter(None, pair)) for pair in of("error").items())
        return Effect(
            file=file,
            sections=sections,
            failure=(errors or "it gives no reason") if "failed" in state else None,
            query=[clause for clause in state.get("query", "").split(",") if clause],
            activated=list(of("activated")),
            providers=list(of("provider")),
            choices=of("choice"),
            why_idle=state.get("idle"),
            gives_known_answers="tested" in state,
        )

    def file_of(self, config: PathName | None) -> Path:
        """Return the file that the caller named, or else the one that this OpenSSL would read."""
        if config is None:
            usual = os.environ.get("OPENSSL_CONF", self.settings_folder / "openssl.cnf")
            return Path(usual or os.devnull).absolute()
        path = files.as_path(config).absolute()
        path.open("rb").close()  # OpenSSL would pass over one that is missing
        return path


@contextmanager
def find(prefix: PathName | None) -> Iterator[Library]:
    """Yield the OpenSSL under `prefix`, or the one that the C compiler finds.

    The probe is compiled each time, since only the compiler can say which OpenSSL that is today.
    """
    flags = {} if prefix is None else _flags(files.as_path(prefix).absolute())

    def words(name: str, usual: str = "") -> list[str]:
        return shlex.split(f"{flags.get(name, '')} {os.environ.get(name) or usual}")

    with tempfile.TemporaryDirectory() as scratch:
        probe = Path(scratch, "probe")
        command = [*words("CC", "cc"), *words("CPPFLAGS"), *words("CFLAGS"), *words("LDFLAGS")]
        try:
            done = output_of([*command, GLUE / "probe.c", "-lcrypto", "-o", probe])
            if done.returncode != 0:
                raise ToolError(f"the compiler cannot use OpenSSL: {_first_error(done.stderr)}")
        except ToolError as error:
            raise ToolError(f"{error}. The provider needs {_NEEDED}") from error
        facts = {name: value for _, name, value in _ask(probe, "library", Path(os.devnull))}
        if facts["headers"].split(".")[:2] != facts["release"].split(".")[:2]:
            raise ToolError(
                f"the compiler finds the headers of OpenSSL {facts['headers']}, "
                f"but the program runs on {facts['release']}: name one of them with --prefix"
            )
        if "sm2_id" not in facts:
            raise ToolError(f"{facts['version']} signs by SM2 in a way that ecfast does not know")
        folders = Path(facts["settings_folder"]), Path(facts["modules_folder"])
        yield Library(facts["version"], facts["date"], facts["sm2_id"], *folders, flags, probe)


def _flags(prefix: Path) -> dict[str, str]:
    if not (prefix / "include" / "openssl" / "core_dispatch.h").is_file():
        raise ToolError(f"{prefix} does not have the headers of OpenSSL 3 or later in include/")
    folders = [prefix / name for name in ("lib64", "lib")]
    linking = [x for each in folders for x in (f"-L{each}", "-Xlinker", f"-rpath={each}")]
    return {"CPPFLAGS": shlex.quote(f"-I{prefix / 'include'}"), "LDFLAGS": shlex.join(linking)}


def _ask(probe: Path, topic: str, file: Path) -> list[tuple[str, str, str]]:
    done = output_of([probe, topic], env={**os.environ, "OPENSSL_CONF": str(file)})
    if done.returncode != 0:
        cause = _first_error(done.stderr) or f"status {done.returncode}"
        raise ToolError(f"a program that uses OpenSSL fails with the settings of {file}: {cause}")
    fields = iter(os.fsdecode(done.stdout).split("\0"))
    return list(zip(fields, fields, fields, strict=False))


def _first_error(output: bytes) -> str:
    lines = output.decode(errors="replace").splitlines()
    return next((line for line in lines if "error" in line), lines[0] if lines else "")
