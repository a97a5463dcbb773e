# SPDX-License-Identifier: MPL-2.0
"""A whole generated library compiles for each system, with that CPU's tuned back ends."""

import re
import subprocess

import lief
import pytest

from ecfast._base.sources import declarations
from ecfast.gen.backends.table import BACKENDS
from platforms.triples import CLANG, TRIPLES, compile_library

# Compilers call these of their own accord.
RUN_TIME = {
    "__memcpy_chk",
    "memcpy",
    "memset",
    "bzero",
    "__chkstk",
    "__chkstk_darwin",
    "_GLOBAL_OFFSET_TABLE_",
}


def symbols(path):
    """The global names in an object file: each is "wanted", "hidden" or "exported"."""
    if lief.is_elf(str(path)):
        binary = lief.ELF.parse(path)
        return {
            each.name: _kind(each.shndx != 0, each.visibility == each.VISIBILITY.HIDDEN)
            for each in binary.symbols
            if each.binding != each.BINDING.LOCAL
        }
    if lief.is_macho(str(path)):
        external, defined, private = 0x01, 0x0E, 0x10
        binaries = lief.MachO.parse(path)
        return {
            each.name.removeprefix("_"): _kind(each.raw_type & defined, each.raw_type & private)
            for each in binaries.at(0).symbols
            if each.raw_type & external
        }
    binary = lief.COFF.parse(path)
    return {
        each.name.removeprefix("__imp_"): _kind(each.section_idx > 0, hidden=True)
        for each in binary.symbols
        if each.storage_class == each.STORAGE_CLASS.EXTERNAL
    }


def _kind(defined, hidden):
    return "wanted" if not defined else "hidden" if hidden else "exported"


@pytest.mark.parametrize("name", TRIPLES)
def test_the_library_is_whole_and_tuned(library, name, tmp_path):
    triple = TRIPLES[name]
    objects = compile_library(library, triple, tmp_path / "objects")
    found = {(symbol, kind) for path in objects for symbol, kind in symbols(path).items()}
    wanted, hidden, exported = (
        {symbol for symbol, its in found if its == kind}
        for kind in ("wanted", "hidden", "exported")
    )
    assert wanted - hidden - exported - RUN_TIME == triple.calls

    used = {each.name for each in BACKENDS if any(f"{each.identifier}_lookup" in s for s in wanted)}
    assert used == {"portable64", *(each.name for each in BACKENDS if triple.cpu in each.name)}

    if "windows" not in name:  # where nothing is exported unless the linker is told to
        headers = declarations() + (library / "include/ecfast_curves.h").read_text()
        assert exported <= set(re.findall(r"ecfast_\w+", headers))


@pytest.mark.parametrize(
    ("name", "bits"),
    [
        ("riscv64-linux-gnu", 64),
        ("powerpc64le-linux-gnu", 64),
        ("aarch64_be-linux-gnu", 64),
        ("arm64ec-pc-windows-msvc", 64),
        ("i686-pc-windows-msvc", 32),
    ],
)
def test_a_target_with_no_assembly_gets_c_of_its_own_width(library, name, bits):
    probe = '#include "ecfast_platform.h"\nECFAST_WORD_BITS ECFAST_X86_64 ECFAST_AARCH64'
    command = [*CLANG, f"--target={name}", f"-I{library}/src", "-E", "-P", "-"]
    assert subprocess.check_output(command, input=probe, text=True).split() == [str(bits), "0", "0"]
