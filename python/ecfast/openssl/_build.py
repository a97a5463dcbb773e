# SPDX-License-Identifier: MPL-2.0
"""Generates, proves and compiles the provider."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from ecfast import _catalogue, gen
from ecfast._errors import Error, ToolError
from ecfast._sources import source_dir
from ecfast._toolbox import files
from ecfast._toolbox.cache import beside, cache_dir, made_once
from ecfast._toolbox.inventory import digest
from ecfast._toolbox.processes import output_of
from ecfast._toolbox.steps import run_step, step
from ecfast.gen.curves.curve_file import Source
from ecfast.gen.output import library
from ecfast.openssl import _files

_VARIABLES = ("CC", "CPPFLAGS", "CFLAGS", "LDFLAGS")


def build(
    curves: Sequence[Source] | None = None, *, prefix: str | os.PathLike[str] | None = None
) -> Path:
    """Return a folder with `ecfast.so` and an `openssl.cnf` that loads it.

    `curves` are as for `ecfast.gen`, and by default are the built-in ones. Any other set is proved
    first, which needs the `prove` extra. `prefix` is where the OpenSSL to build for is installed;
    by default that is the one which the C compiler finds.
    """
    chosen = gen._read_all(gen._IN_THE_PACKAGE if curves is None else curves)
    if not chosen:
        raise Error("there are no curves to build a provider for")
    for curve in chosen:
        if curve.form != "weierstrass" and curve not in _catalogue.montgomery_entries():
            raise Error(f"OpenSSL has no type of key for {curve.name}: give it in Weierstrass form")
    with step("Generating the code"):
        texts = library.library_files(chosen)
    glue = files.read_folder(source_dir("freebl_ecl") / "hosts" / "openssl", "provider/")
    glue["provider/served_curves.c"] = _files.served_curves(chosen).encode()
    env = _environment(None if prefix is None else files.as_path(prefix).absolute())
    cache = cache_dir("openssl")
    name = digest(ascii([texts, glue, [env.get(x) for x in _VARIABLES], cache]).encode())[:16]
    target = cache / name

    def make(folder: Path) -> None:
        work = folder / "work"
        files.write_all({work / path: content for path, content in glue.items()}, flush=False)
        library.write_new(work, texts, proofs=not library.is_proved(texts))

        def run(title: str, *goals: str) -> None:
            command = ["make", f"-j{os.cpu_count() or 1}", "-f", "provider/provider.mk", *goals]
            run_step(title, command, cwd=work, log=beside(target, ".log"), env=env)

        try:
            run("Looking for OpenSSL", "settings_folder")
        except ToolError as error:
            needed = "make, a C compiler, and the headers and library of OpenSSL 3 or later"
            raise ToolError(f"{error}. The provider needs {needed}") from error
        run("Compiling the provider", "ecfast.so", "check")
        usual = Path(os.fsdecode(output_of([work / "settings_folder"]).stdout), "openssl.cnf")
        settings = _files.settings(target / "ecfast.so", usual)
        files.write(folder / "openssl.cnf", os.fsencode(settings))
        (work / "ecfast.so").rename(folder / "ecfast.so")
        files.remove_folder(work)

    return made_once(target, make)


def _environment(prefix: Path | None) -> dict[str, str]:
    """make reads each variable, and then a shell does."""
    env = dict(os.environ)
    if prefix is not None:
        if not (prefix / "include" / "openssl" / "core_dispatch.h").is_file():
            raise ToolError(f"{prefix} does not have the headers of OpenSSL 3 or later in include/")
        folders = [prefix / name for name in ("lib64", "lib")]
        linking = [x for each in folders for x in (f"-L{each}", "-Xlinker", f"-rpath={each}")]
        for name, words in (("CPPFLAGS", [f"-I{prefix / 'include'}"]), ("LDFLAGS", linking)):
            env[name] = f"{shlex.join(words).replace('$', '$$')} {env.get(name, '')}"
    return env
