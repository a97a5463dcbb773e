# SPDX-License-Identifier: MPL-2.0
"""Has an assembler make a target's object file, and reads its code, constants and unwind data."""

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
from ecfast.prove.readers.unwind_dwarf import read_eh_frame, read_mach_o_unwinding
from ecfast.prove.readers.unwind_rules import Cursor, Entry, by_start
from ecfast.prove.readers.unwind_windows import read_arm64, read_x64
from ecfast.prove.targets import Target

lief.logging.disable()

_MACH_O_SIGNED = 0x1D  # X86_64_RELOC_SIGNED: to a symbol, of 4 bytes, from the program counter
_MACH_O_BRANCH = 0x2D  # X86_64_RELOC_BRANCH: the same, for a call
_MACH_O_ADD, _MACH_O_ADD_SECTION = 0x0E, 0x06  # *_RELOC_UNSIGNED, of 8 bytes: a symbol, or nothing
_MACH_O_SUBTRACT = {"x86_64": 0x5E, "aarch64": 0x1E}  # *_RELOC_SUBTRACTOR: a symbol, of 8 bytes

# Where ELF's and COFF's unwind data is taken to be linked. The code is at 0.
_UNWIND_ADDRESS = 1 << 30


@dataclass(frozen=True)
class Object:
    target: Target
    code: bytes
    functions: dict[str, int]  # where each symbol that other files can see is in the code
    constants: bytes
    # For each place in the code that a linker fills with a distance of 4 bytes: where in the
    # constants that leads, if it ends its instruction.
    references: dict[int, int]
    unwinding: dict[int, Entry]  # by where its function starts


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
        return read_object(Path(scratch, "unit.o"), target)


def read_object(path: Path, target: Target) -> Object:
    read = {"ELF": _read_elf, "COFF": _read_coff, "MACH_O": _read_mach_o}[target.format.name]
    return read(str(path), target)


def _content(binary: Any, name: str) -> bytes:
    return b"".join(bytes(each.content) for each in binary.sections if each.name == name)


def _stored_addend(code: bytes, place: int) -> int:
    return int.from_bytes(code[place : place + 4], "little", signed=True)


def _require_constant(holds: bool) -> None:
    require(holds, "the code refers to something other than its constants")


def _require_code(holds: bool) -> None:
    require(holds, "the unwind data refers to something other than the code")


def _add(data: bytearray, place: int, size: int, amount: int) -> None:
    """As a linker does, to a number of `size` bytes."""
    total = int.from_bytes(data[place : place + size], "little") + amount
    data[place : place + size] = (total % 256**size).to_bytes(size, "little")


def _read_elf(path: str, target: Target) -> Object:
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
    code, constants = _content(binary, ".text"), _content(binary, ".rodata")
    return Object(target, code, functions, constants, references, _elf_unwinding(binary, target))


def _elf_unwinding(binary: Any, target: Target) -> dict[int, Entry]:
    data, names = bytearray(_content(binary, ".eh_frame")), [x.name for x in binary.sections]
    for each in (each for each in binary.relocations if each.section.name == ".eh_frame"):
        is_distance = each.type in (each.TYPE.X86_64_PC32, each.TYPE.AARCH64_PREL32)
        _require_code(is_distance and names[each.symbol.shndx] == ".text")
        distance = each.symbol.value + each.addend - _UNWIND_ADDRESS - each.address
        struct.pack_into("<i", data, each.address, distance)
    return read_eh_frame(Cursor(bytes(data), _UNWIND_ADDRESS), target.cpu)


def _read_coff(path: str, target: Target) -> Object:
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
    constants = _content(binary, ".rdata")
    return Object(target, code, functions, constants, references, _coff_unwinding(binary, target))


def _coff_unwinding(binary: Any, target: Target) -> dict[int, Entry]:
    pdata, names = bytearray(_content(binary, ".pdata")), ["", *(x.name for x in binary.sections)]
    addresses = {".text": 0, ".xdata": _UNWIND_ADDRESS}
    relocations = [y for x in binary.sections if x.name == ".pdata" for y in x.relocations]
    for each in relocations:
        section = names[each.symbol.section_idx]
        is_address = each.type in (each.TYPE.AMD64_ADDR32NB, each.TYPE.ARM64_ADDR32NB)
        _require_code(is_address and section in addresses)
        _add(pdata, each.address, 4, addresses[section] + each.symbol.value)
    read = read_x64 if target.unwinding == "windows-x64" else read_arm64
    xdata = Cursor(_content(binary, ".xdata"), _UNWIND_ADDRESS)
    return by_start(read(Cursor(bytes(pdata)), xdata))


def _read_mach_o(path: str, target: Target) -> Object:
    """Its symbols hold addresses, and the code comes first."""
    binary: Any = lief.parse(path)
    code, names = _content(binary, "__text"), ["", *(each.name for each in binary.sections)]
    exported = [each for each in binary.symbols if each.raw_type & 1]  # N_EXT
    in_code = all(each.numberof_sections == 1 for each in exported)
    require(in_code and names[1] == "__text", "a symbol is not in the code")

    symbols, file, references = list(binary.symbols), Path(path).read_bytes(), {}
    for place, info in _mach_o_relocations(file, binary.sections[0]):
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
    compact, eh_frame = (
        _mach_o_linked(file, binary, name, target) for name in ("__compact_unwind", "__eh_frame")
    )
    unwinding = read_mach_o_unwinding(compact, eh_frame, target.cpu)
    return Object(target, code, functions, _content(binary, "__const"), references, unwinding)


def _mach_o_relocations(file: bytes, section: Any) -> list[tuple[int, int]]:
    """LIEF loses the symbol of a relocation if it is the first in the table, so read them here."""
    table = file[section.relocation_offset :][: 8 * section.numberof_relocations]
    return list(struct.iter_unpack("<iI", table))


def _mach_o_linked(file: bytes, binary: Any, name: str, target: Target) -> Cursor:
    """A section of unwind data, with every section at the address that the object gives it."""
    if not binary.has_section(name):
        return Cursor(b"")
    section, symbols = binary.get_section(name), list(binary.symbols)
    data, signs = bytearray(section.content), {_MACH_O_ADD: 1, _MACH_O_SUBTRACT[target.cpu]: -1}
    for place, info in _mach_o_relocations(file, section):
        kind, index = divmod(info, 1 << 24)
        if (kind, index) != (_MACH_O_ADD_SECTION, 1):  # else the code's address is already there
            _require_code(kind in signs)
            _add(data, place, 8, signs[kind] * symbols[index].value)
    return Cursor(bytes(data), section.virtual_address)
