# SPDX-License-Identifier: MPL-2.0
"""The files that the series adds to NSS, by kind and by their paths there."""

import functools
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ecfast._base.sources import included, needed_files, source_dir
from ecfast._toolbox.files import read_folder
from ecfast.nss._curves import glue_header

_HOME = "lib/freebl/ecl/ecfast/"
_LIST_COLUMNS = 116
_LICENCE = "SPDX-License-Identifier: MPL-2.0"


@dataclass(frozen=True)
class Contents:
    """What some patches bring to NSS."""

    curves: tuple[str, ...] = ()
    schemes: tuple[str, ...] = ()
    """The sources of the core that define what the glue calls."""
    glue: tuple[str, ...] = ()
    """Sources in `hosts/nss/`, or in the generation's folder there."""
    gtests: tuple[str, ...] = ()
    """Files in `gtests/freebl_gtest/`."""


@dataclass(frozen=True, kw_only=True)
class Needs(Contents):
    """What decides which files there are."""

    generation: str


@functools.cache
def _generated(curves: tuple[str, ...]) -> Mapping[str, bytes]:
    """This takes most of the time of a build that has nothing to do, so a process does it once."""
    from ecfast import gen  # a stock build has no use for the generator
    from ecfast.gen.output.digests import generated_and_proved

    files = generated_and_proved(gen._read_all(curves))
    return {f"generated/{name}": files[name] for name in sorted(files)}


def _core(needs: Needs) -> dict[str, bytes]:
    """Return what the schemes and the generated code reach, in as few folders as Make wants."""
    texts = _generated(needs.curves).values()
    roots = [*needs.schemes, *(name for text in texts for name in included(text.decode()))]
    return {
        f"{'include' if path.parent.name == 'include' else 'src'}/{name}": path.read_bytes()
        for name, path in needed_files(roots).items()
    }


def _glue(needs: Needs) -> dict[str, bytes]:
    """Return the glue, and the rules by which NSS builds it and the rest."""
    folder = source_dir("freebl_ecl") / "hosts" / "nss"
    every = sorted((*folder.glob("*.*"), *folder.glob(f"{needs.generation}/*.*")))
    # A header goes with its source.
    unused = {path.stem for path in every if path.suffix == ".c" and path.name not in needs.glue}
    files = {f"nss/{path.name}": path.read_bytes() for path in every if path.stem not in unused}
    files["nss/sources.gypi"] = _source_list(needs.glue)
    files["nss/ecfast_nss_curves.h"] = glue_header(needs.curves).encode()
    return files


def _build_lists(needs: Needs) -> dict[str, bytes]:
    """Return the list of the core and the generated code, and the wrappers that Windows builds.

    These go with the generated code, whose list of curves links only if each curve is built.
    """
    paths = (*_core(needs), *_generated(needs.curves))
    sources = [path for path in paths if path.endswith((".c", ".S"))]
    wrappers = {
        f"windows/{Path(path).stem}.c": f'#include "../{path}" /* {_LICENCE} */\n'.encode()
        for path in sources
        if path.endswith(".S")
    }
    return {**wrappers, "sources.gypi": _source_list((*sources, *wrappers))}


def _gtests(needs: Needs) -> dict[str, bytes]:
    folder = source_dir("gtests") / "freebl_gtest"
    files = {name: (folder / name).read_bytes() for name in needs.gtests}
    files["ecfast_sources.gypi"] = _source_list(n for n in needs.gtests if n.endswith(".cc"))
    return {f"gtests/freebl_gtest/{name}": text for name, text in files.items()}


def _source_list(paths: Iterable[str]) -> bytes:
    """Return a file for gyp to include."""
    lines = [f"# {_LICENCE}", "# Written by ecfast.", "{", "  'sources': ["]
    names = " ".join(f"{path!r}," for path in sorted(paths))
    lines += [f"    {line}" for line in textwrap.wrap(names, _LIST_COLUMNS)]
    return "\n".join([*lines, "  ],", "}", ""]).encode()


def _at_home(files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {_HOME + path: content for path, content in files.items()}


def _ecperf(_: Needs) -> dict[str, bytes]:
    found = read_folder(source_dir("cmd_ecperf"))
    return {"cmd/ecperf/" + path.removeprefix("measure/"): text for path, text in found.items()}


KINDS: Mapping[str, Callable[[Needs], Mapping[str, bytes]]] = {
    "core": lambda needs: _at_home(_core(needs)),
    "generated": lambda needs: _at_home({**_generated(needs.curves), **_build_lists(needs)}),
    "glue": lambda needs: _at_home(_glue(needs)),
    "gtests": _gtests,
    "ecperf": _ecperf,
}
