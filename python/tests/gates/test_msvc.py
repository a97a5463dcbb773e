# SPDX-License-Identifier: MPL-2.0
"""The portable C of the NSS curves needs nothing that Microsoft's compiler lacks.

Clang 19 stands in for it, without the macros that announce GNU extensions and 128-bit integers. It
compiles the core for Windows as strict C99, and builds it for this machine to run known answers.
"""

import re
import subprocess

import pytest

from ecfast import gen, nss
from ecfast._base.sources import core_folders
from gates.cross import Target, build, check_answers
from gates.known_answers import cases
from platforms.triples import STRING_H
from scope import sampled

CLANG = "clang-19"
pytestmark = pytest.mark.needs(CLANG)

CURVES = sampled(nss.CURVES)
PLAIN = ("-U__GNUC__", "-U__clang__", "-U__SIZEOF_INT128__")
STRICT = ("-std=c99", "-pedantic", "-Wall", "-Wshadow", "-Wvla", "-Werror", "-ffreestanding")


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    return gen.write_core(tmp_path_factory.mktemp("generated"), CURVES)


def with_extensions(cpu, flags, generated, scratch):
    """The files in which LLVM's text has inline assembly or a 128-bit type."""
    (scratch / "string.h").write_text(STRING_H)
    folders = (*core_folders(), generated[0].parent)
    sources = [path for folder in folders for path in folder.glob("*.c")]
    command = [CLANG, f"--target={cpu}-pc-windows-msvc", *flags, *STRICT, "-S", "-emit-llvm"]
    command += ["-Wno-empty-translation-unit", "-Wno-language-extension-token"]
    command += [f"-I{folder}" for folder in (*folders, scratch)]
    subprocess.run([*command, *sources], cwd=scratch, check=True)
    texts = {path.name: (scratch / f"{path.stem}.ll").read_text() for path in sources}
    code = {name: re.sub(r"target datalayout.*", "", text) for name, text in texts.items()}
    return [name for name, text in code.items() if re.search(r"\bi128\b| asm ", text)]


@pytest.mark.over(cpu=["x86_64", "i686", "aarch64"])
def test_it_compiles_with_no_assembly_or_wide_type(generated, cpu, tmp_path):
    assert with_extensions(cpu, PLAIN, generated, tmp_path) == []


def test_they_show_where_clang_owns_up_to_them(generated, tmp_path):
    assert with_extensions("i686", (), generated, tmp_path)


def test_known_answers_hold(generated, tmp_path):
    driver = build(Target(" ".join([CLANG, *PLAIN]), "", ("portable32",) * 3), generated, tmp_path)
    check_answers([driver], lambda _: "portable32", [x for curve in CURVES for x in cases(curve)])
