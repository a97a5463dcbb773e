# SPDX-License-Identifier: MPL-2.0
"""Has an assembler make the object file for a target, and reads its code and constants."""

import struct
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import lief

from ecfast._base.sources import core_files
from ecfast._toolbox.files import write_all
from ecfast.prove.failure import require
from ecfast.prove.targets import Target

lief.logging.disable()

_MACH_O_SIGNED = 0x1D  # X86_64_RELOC_SIGNED: to a symbol, of 4 bytes, from the program counter
_MACH_O_BRANCH = 0x2D  # X86_64_RELOC_BRANCH: the same, for a call


@dataclass(frozen=True)
class Object:
    code: bytes
    functions: dict[str, int]  # where each symbol that other files can see is in the code
    constants: bytes
    # For each place in the code that a linker fills with a distance of 4 bytes: where in the
    # constants that leads, if it ends its instruction.
    references: dict[int, int]


def llvm_assembler(target: Target) -> list[str]:
    """Zig's compiler holds all of clang, for every target."""
    return [str(package_files("ziglang") / "zig"), "clang", f"--target={target.triple}"]


def assemble(
    source: str, headers: Mapping[str, str], target: Target, command: Sequence[str]
) -> Object:
    platform = core_files()["ecfast_platform.h"].parent
    with tempfile.TemporaryDirectory() as scratch:
        texts = {"unit.S": source, **headers}
        write_all({Path(scratch, name): text.encode() for name, text in texts.items()}, flush=False)
        arguments = [*command, f"-I{platform}", "-c", "unit.S", "-o", "unit.o"]
        result = subprocess.run(arguments, cwd=scratch, capture_output=True, text=True)
        complaint = result.stderr.strip().partition("\n")[0]
        require(not (result.returncode or complaint), f"the assembler says: {complaint}")
        read = {"ELF": _read_elf, "COFF": _read_coff, "MACH_O": _read_mach_o}[target.format.name]
        return read(str(Path(scratch, "unit.o")))


def _content(binary: Any, name: str) -> bytes:
    return b"".join(bytes(each.content) for each in binary.sections if each.name == name)


def _stored_addend(code: bytes, place: int) -> int:
    return int.from_bytes(code[place : place + 4], "little", signed=True)


def _require_constant(holds: bool) -> None:
    require(holds, "the code refers to something other than its constants")


def _read_elf(path: str) -> Object:
    binary: Any = lief.ELF.parse(path)
    names = [each.name for each in binary.sections]
    exported = [each for each in binary.symbols if each.binding != each.BINDING.LOCAL]
    require(all(names[each.shndx] == ".text" for each in exported), "a symbol is not in the code")
    references = {}
    for each in (each for each in binary.relocations if each.section.name == ".text"):
        _require_constant(
            each.type == each.TYPE.X86_64_PC32 and names[each.symbol.shndx] == ".rodata"
        )
        references[each.address] = each.symbol.value + each.addend + 4
    functions = {each.name: each.value for each in exported}
    return Object(_content(binary, ".text"), functions, _content(binary, ".rodata"), references)


def _read_coff(path: str) -> Object:
    binary: Any = lief.COFF.parse(path)
    code, names = _content(binary, ".text"), ["", *(each.name for each in binary.sections)]
    exported = [each for each in binary.symbols if each.is_external]
    in_code = all(names[each.section_idx] == ".text" for each in exported)
    require(in_code, "a symbol is not in the code")
    references = {}
    for each in binary.sections[names.index(".text") - 1].relocations:
        _require_constant(
            each.type == each.TYPE.AMD64_REL32 and names[each.symbol.section_idx] == ".rdata"
        )
        references[each.address] = each.symbol.value + _stored_addend(code, each.address)
    functions = {each.name: each.value for each in exported}
    return Object(code, functions, _content(binary, ".rdata"), references)


def _read_mach_o(path: str) -> Object:
    """Its symbols hold addresses, and the code comes first."""
    binary: Any = lief.parse(path)
    code, names = _content(binary, "__text"), ["", *(each.name for each in binary.sections)]
    exported = [each for each in binary.symbols if each.raw_type & 1]  # N_EXT
    in_code = all(each.numberof_sections == 1 for each in exported)
    require(in_code and names[1] == "__text", "a symbol is not in the code")

    # LIEF loses the symbol of a relocation if it is the first in the table, so read them here.
    symbols, text, references = list(binary.symbols), binary.sections[0], {}
    table = Path(path).read_bytes()[text.relocation_offset :][: 8 * text.numberof_relocations]
    for place, info in struct.iter_unpack("<iI", table):
        symbol = symbols[info & 0xFFFFFF]
        if info >> 24 == _MACH_O_BRANCH and symbol.numberof_sections == 1:
            distance = symbol.value + _stored_addend(code, place) - place - 4  # as the linker would
            code = code[:place] + struct.pack("<i", distance) + code[place + 4 :]
            continue
        _require_constant(
            info >> 24 == _MACH_O_SIGNED and names[symbol.numberof_sections] == "__const"
        )
        start = binary.get_section("__const").virtual_address
        references[place] = symbol.value - start + _stored_addend(code, place)
    functions = {each.name: each.value for each in exported}
    return Object(code, functions, _content(binary, "__const"), references)
