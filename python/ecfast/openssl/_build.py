# SPDX-License-Identifier: MPL-2.0
"""Generates, proves and compiles the provider.

The core takes a minute and knows no OpenSSL, so it has a folder of its own in the cache. The glue
takes seconds, and is compiled for each OpenSSL and each file of settings.
"""

import os
import platform
import shutil
from collections.abc import Sequence
from pathlib import Path

from ecfast import _catalogue, gen
from ecfast._base import sources
from ecfast._base.errors import Error
from ecfast._catalogue import CurveParams
from ecfast._toolbox import files, inventory
from ecfast._toolbox.cache import beside, cache_dir, made_once
from ecfast._toolbox.steps import run_step, step
from ecfast.gen.curves.curve_file import Source
from ecfast.gen.output import library
from ecfast.openssl import _files, _library, _settings
from ecfast.openssl._library import GLUE, Effect, Library, PathName

GATE = "ecfast-gate.so"
MODULES = ("ecfast.so", GATE)

_VARIABLES = ("CC", "CPPFLAGS", "CFLAGS", "LDFLAGS")
_MAKE = ("make", f"-j{os.cpu_count() or 1}")


def build(
    curves: Sequence[Source] | None = None,
    *,
    prefix: PathName | None = None,
    config: PathName | None = None,
) -> Path:
    """Return a folder with the provider, and an `openssl.cnf` that adds it to OpenSSL's settings.

    `curves` are as for `ecfast.gen`, and by default are the built-in ones. Any other set is proved
    first, which needs the `prove` extra. `prefix` is where the OpenSSL to build for is installed;
    by default that is the one which the C compiler finds. `config` is the file of settings to add
    to; by default that is the one which this OpenSSL would read. Raises `ecfast.Error` if those
    settings turn FIPS on, or could not all be kept.
    """
    with _library.find(prefix) as openssl:
        original = _settings.original_of(openssl.file_of(config))
        return build_for(curves, openssl, openssl.effect_of(original))


def build_for(curves: Sequence[Source] | None, openssl: Library, effect: Effect) -> Path:
    """As `build`, for settings that have been read."""
    chosen = _servable(curves)
    _settings.require_room(effect)
    core = _core(chosen)
    glue = files.read_folder(GLUE) | {"built_for.c": _files.built_for(openssl).encode()}

    def settings(folder: Path) -> bytes:
        return _settings.additions_to(effect, folder / GATE).around(effect.file)

    target = _folder_for("openssl", core, glue, openssl.flags, settings(Path()))

    def make(folder: Path) -> None:
        work = folder / "work"
        files.write_all({work / name: content for name, content in glue.items()}, flush=False)
        (work / "core").symlink_to(core)
        env = dict(os.environ)
        for name, words in openssl.flags.items():  # make reads each variable, and then a shell does
            env[name] = f"{words.replace('$', '$$')} {env.get(name, '')}"
        command = [*_MAKE, "-f", "provider.mk"]
        run_step("Compiling the provider", command, cwd=work, log=beside(target, ".log"), env=env)
        for name in MODULES:
            (work / name).rename(folder / name)
        files.remove_folder(work)
        files.write(folder / "openssl.cnf", settings(target))

    made_once(target, make)
    _settings.require_kept(effect, openssl.effect_of(target / "openssl.cnf"))
    return target


def _servable(curves: Sequence[Source] | None) -> list[CurveParams]:
    chosen = gen._read_all(gen._IN_THE_PACKAGE if curves is None else curves)
    if not chosen:
        raise Error("there are no curves to build a provider for")
    for curve in chosen:
        if curve.form != "weierstrass" and curve not in _catalogue.montgomery_entries():
            raise Error(f"OpenSSL has no type of key for {curve.name}: give it in Weierstrass form")
    return chosen


def _core(curves: Sequence[CurveParams]) -> Path:
    """Generating takes seconds, so the folder is named for the generator and not for its output."""
    generator = Path(gen.__file__).parent
    inputs = [path for path in generator.rglob("*") if "__pycache__" not in path.parts]
    inputs += [path for each in sources.core_folders(library=True) for path in each.iterdir()]
    inputs += [Path(each.__file__ or "") for each in (_catalogue, _files, sources)]
    target = _folder_for("openssl-core", curves, list(map(inventory.file_digest, sorted(inputs))))

    def make(folder: Path) -> None:
        work = folder / "work"
        with step("Generating the code"):
            texts = library.library_files(curves)
            files.write(folder / "served_curves.c", _files.served_curves(curves).encode())
        library.write_new(work, texts, proofs=not library.is_proved(texts))
        flags = f"{os.environ.get('CFLAGS', '-O2')} -fvisibility=hidden"
        env = {**os.environ, "CFLAGS": flags}
        log = beside(target, ".log")
        run_step("Compiling the curves", [*_MAKE, "check"], cwd=work, log=log, env=env)
        for name in ("include", "libecfast.a"):
            shutil.move(work / name, folder / name)
        files.remove_folder(work)

    return made_once(target, make)


def _folder_for(part: str, *inputs: object) -> Path:
    cache = cache_dir(part)
    facts = [inputs, [os.environ.get(name) for name in _VARIABLES], platform.machine(), cache]
    return cache / inventory.digest(ascii(facts).encode())[:16]
