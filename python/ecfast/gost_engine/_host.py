# SPDX-License-Identifier: MPL-2.0
"""The GOST engine, as the code that all hosts share sees it.

test_sets.json has the two curves of the examples in GOST R 34.10-2012, which the engine also names.
"""

import functools
import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ecfast import _catalogue, gen
from ecfast._base.sources import included, needed_files, source_dir
from ecfast._hosts.host import Host, Layout, Release, Step
from ecfast._hosts.patch import Originals
from ecfast._hosts.sources import Tarball
from ecfast._toolbox.files import read_folder
from ecfast.gen.curves.curve_file import Source
from ecfast.gen.output.digests import generated_and_proved

CURVES: tuple[Source, ...] = (
    *(name for name in gen.BUILT_IN if _catalogue.require(name).national_scheme == "gost"),
    *json.loads(Path(__file__).with_name("test_sets.json").read_bytes()),
)

# Debian's archive holds the engine's submodule too, which that of its makers lacks.
_SOURCE = Tarball(
    "libengine-gost-openssl",
    "3.0.1",
    "54e103dc4a764d4f2d91632c0d93f216a8ef8671fe2609c9e8da21f2931be462",
    site=None,
)


@functools.cache
def _own_files() -> Mapping[str, bytes]:
    glue = read_folder(source_dir("freebl_ecl") / "hosts" / "gost_engine", "ecfast/")
    probes = source_dir("freebl_ecl") / "hosts" / "stack_probes.cmake"
    glue[f"ecfast/{probes.name}"] = probes.read_bytes()
    generated = generated_and_proved(gen._read_all(CURVES))
    texts = (each.decode() for each in (*glue.values(), *generated.values()))
    roots = ["ecfast_sums.c", "ecfast_group.c", *(name for x in texts for name in included(x))]
    core = {f"ecfast/src/{name}": path.read_bytes() for name, path in needed_files(roots).items()}
    return glue | core | {f"ecfast/generated/{name}": text for name, text in generated.items()}


class _GostEngine(Host):
    name = _SOURCE.project
    title = "GOST engine"
    layout = Layout(
        description="the source of the GOST engine",
        version_file="CMakeLists.txt",
        version_name="version of OpenSSL",
        version_pattern=re.compile(rb"find_package\(OpenSSL (\d{1,9}\.\d{1,9})"),
    )
    products = ("build",)
    journals = (".ninja_deps", ".ninja_log", "LastTest.log", "CTestCostData.txt")

    def releases(self) -> Sequence[Release]:
        return (Release(_SOURCE.version, "engine", _SOURCE),)

    def generation_of(self, originals: Originals) -> str:
        return "engine"

    def series(self, generation: str, variant: str) -> Sequence[Step]:
        patch = source_dir("patches") / "gost_engine" / "use-ecfast.patch"
        message = patch.read_text(encoding="utf-8").partition("\n---\n")[0]
        return [] if variant == "stock" else [Step(patch, message, _own_files)]


GOST_ENGINE: Host = _GostEngine()
