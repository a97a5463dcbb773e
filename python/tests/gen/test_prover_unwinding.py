# SPDX-License-Identifier: MPL-2.0
"""The prover on padding, and on the bytes of the unwind data, in small functions on each target."""

import contextlib
import itertools
import re
import subprocess

import lief
import pytest

from ecfast.prove import NotProved
from ecfast.prove.claims.lookups import Lookup
from ecfast.prove.failure import within
from ecfast.prove.machines.disassembly import check_object
from ecfast.prove.machines.function import run_lookup
from ecfast.prove.machines.table import CPUS
from ecfast.prove.readers.assembly import on_target, read_targets
from ecfast.prove.readers.objects import assemble, llvm_assembler, read_object
from ecfast.prove.targets import TARGETS
from gen.proving import check, edited, files_of

EVERY_TARGET = [target for targets in TARGETS.values() for target in targets]
WINDOWS_X64, WINDOWS_ARM = TARGETS["x86_64"][2], TARGETS["aarch64"][2]
# Clang cannot measure a function that has padding for Windows on Arm, and says so.
PADDED_TARGETS = [each for each in EVERY_TARGET if each != WINDOWS_ARM]
X86, ARM = "ecfast_secp112r1_order_x86_64_adx.S", "ecfast_brainpoolP256r1_order_aarch64.S"

# Each changes the registers that it saves, and goes twice round a loop.
FUNCTIONS = {
    "x86_64": "save %rbx; save %r12; open_frame 136; save_vector %xmm6, 16; end_prologue; "
    "mov %rdx, %rbx; mov %rdx, %r12; vpxor %xmm6, %xmm6, %xmm6; 1:; dec %rbx; jnz 1b; "
    "restore_vector %xmm6, 16; begin_epilogue; close_frame 136; restore %r12; restore %rbx",
    "aarch64": "save x19, x20; save x21, x22; open_frame 144; end_prologue; mov x19, x2; "
    "mov x20, x2; mov x21, x2; mov x22, x2; 1:; subs x19, x19, #1; b.ne 1b; "
    "begin_epilogue; close_frame 144; restore x21, x22; restore x19, x20",
}


def on(targets):
    return pytest.mark.parametrize("target", targets, ids=lambda target: target.triple)


def body_on(target, text=None):
    macros = read_targets(files_of("secp112r1")[f"ecfast_targets_{target.cpu}.h"], target.cpu)
    lines = ["begin_function f", *(text or FUNCTIONS[target.cpu]).split("; "), "end_function f"]
    return on_target("f", lines, target, macros[target])


def source_of(target, body, name="f"):
    opening, closing = target.format.opening, target.format.closing
    return "".join(f"{line}\n".format(name) for line in (".text", *opening, *body, *closing))


def prove(target, body, found=None):
    found = found or assemble(source_of(target, body), {}, target, llvm_assembler(target))
    function = check_object(found, {"f": body}, {}, CPUS[target.cpu])["f"]
    run_lookup(CPUS[target.cpu].function, target, function, Lookup(2, 16))
    return function


def inserted(body, place, *lines):
    return [*body[:place], *lines, *body[place:]]


def stack_moves(body):
    """Where the instructions that move the stack pointer are."""
    return [i for i, x in enumerate(body) if re.match(r"push|pop|stp|ldp|(add|sub) .*sp\b", x)]


@on(PADDED_TARGETS)
def test_padding_at_the_head_of_a_loop_has_the_rule_of_the_loop(target):
    place = body_on(target).index("1:")
    rules = prove(target, inserted(body_on(target), place, ".p2align 6")).rules
    assert len(rules[place]) == 1
    assert rules[place] == rules[place + 2]


@on(EVERY_TARGET)
def test_padding_after_any_move_of_the_stack_is_refused(target):
    body = body_on(target)
    for place in stack_moves(body):
        # Windows knows the last return by itself, so there only the rule for all padding holds.
        harmless = target == WINDOWS_X64 and body[place + 1] == "ret"
        with pytest.raises(NotProved, match=r"unwind data|assembler says" + "|loop" * harmless):
            prove(target, inserted(body, place + 1, ".p2align 6"))


@on(PADDED_TARGETS)
def test_padding_that_only_another_assembler_would_fill_is_refused(target):
    """After some of these moves the address is even, so the object is as it was."""
    body, reasons = body_on(target), []
    for place in stack_moves(body):
        with pytest.raises(NotProved) as refusal:
            prove(target, inserted(body, place + 1, ".p2align 1"))
        reasons.append(str(refusal.value))
    assert any("padding that is not at the head of a loop" in each for each in reasons)


@pytest.mark.parametrize(
    ("target", "filling"),
    [
        (TARGETS["x86_64"][0], "0xcc"),  # int3
        (TARGETS["x86_64"][1], "0xfc"),  # cld
        (TARGETS["aarch64"][0], "0x8b"),  # add x11, x28, x11, asr 34
    ],
)
@pytest.mark.parametrize("label", ["1:", "f:"], ids=["loop", "function"])
def test_padding_must_be_the_bytes_of_a_no_op(target, filling, label):
    body = inserted(body_on(target), body_on(target).index("1:"), ".p2align 6")
    damaged = re.sub(f"(?=\n_?{label})", f", {filling}", source_of(target, body))
    found = assemble(source_of(target, body, "e") + damaged, {}, target, llvm_assembler(target))
    with pytest.raises(NotProved, match=r"^f: its padding does something"):
        check_object(found, {"e": body, "f": body}, {}, CPUS[target.cpu])


@pytest.mark.parametrize(
    ("file_name", "header", "pattern", "reason"),
    [
        (X86, "x86_64", r"push   \\x\n", "linux-gnu: the unwind data has the wrong size"),
        (X86, "x86_64", r"(?=    \.seh_pushreg \\x)", "msvc: the unwind data has the wrong size"),
        (ARM, "aarch64", r"\]!\n", "linux-gnu: the unwind data has the wrong size"),
    ],
)
def test_padding_before_a_directive_in_a_macro_is_refused(file_name, header, pattern, reason):
    files = files_of(file_name.split("_")[1])
    files = edited(files, f"ecfast_targets_{header}.h", pattern, r"\g<0>.p2align 4\n")
    with pytest.raises(NotProved, match=reason):
        check(files, file_name)


@pytest.mark.parametrize(
    ("target", "line", "reason"),
    [
        (TARGETS["x86_64"][0], ".cfi_signal_frame", "augmentation"),
        (TARGETS["x86_64"][0], ".cfi_undefined %rip", "cannot read the unwind data's operation"),
        (TARGETS["x86_64"][0], ".cfi_rel_offset %rip, 8", "loses the return address"),
        (TARGETS["x86_64"][0], ".cfi_def_cfa %rbp, 8", "loses the stack pointer"),
        (TARGETS["x86_64"][0], ".cfi_escape 0x41, 0x0e, 8", "where no instruction starts"),
        (TARGETS["aarch64"][0], ".cfi_negate_ra_state", "cannot read the unwind data's operation"),
        (TARGETS["aarch64"][0], ".cfi_rel_offset x30, -8", "loses the return address"),
        (WINDOWS_X64, ".seh_handler f, @except", "has a handler"),
        (WINDOWS_ARM, ".seh_handler f, @except", "has a handler"),
    ],
)
def test_unwind_data_that_the_text_does_not_show_is_read_too(target, line, reason):
    body = body_on(target)
    source = source_of(target, inserted(body, 0, line))
    with pytest.raises(NotProved, match=reason):
        prove(target, body, assemble(source, {}, target, llvm_assembler(target)))


@on(TARGETS["x86_64"][:2])
def test_a_kernel_that_is_called_has_no_frame_in_its_unwind_data(target):
    lines = (*target.format.local_opening, ".cfi_adjust_cfa_offset 8", "ret")
    source = "".join(f"{x}\n".format("f") for x in (*lines, *target.format.local_closing))
    found = assemble(source, {}, target, llvm_assembler(target))
    with pytest.raises(NotProved, match="gives it a frame"):
        check_object(found, {"f": ["ret"]}, {}, CPUS[target.cpu], local={"f"})


@pytest.mark.parametrize("step", [-1, 1], ids=["early", "late"])
@on([each for each in EVERY_TARGET if each != WINDOWS_ARM])  # whose codes have no addresses
def test_a_directive_that_is_one_instruction_off_is_refused(target, step):
    body = body_on(target)
    places = [i + 1 for i in stack_moves(body) if body[i + 1].startswith(".")]
    assert len(places) >= 5
    for place in places:
        rest = body[:place] + body[place + 1 :]
        later = next(i for i in range(place, len(rest)) if re.match(r"[a-z]", rest[i])) + 1
        with pytest.raises(NotProved, match=r"unwind data|code after ret|assembler says"):
            prove(target, inserted(rest, later if step > 0 else place - 1, body[place]))


@pytest.mark.parametrize(
    ("cpu", "text"),
    [
        ("x86_64", "open_frame 128; end_prologue; close_frame 128"),
        ("x86_64", "open_frame 8; end_prologue; " + "mov %rdx, %rax; " * 100 + "close_frame 8"),
        ("aarch64", "end_prologue; begin_epilogue"),
        ("aarch64", "save x19, x20; end_prologue; begin_epilogue; restore x19, x20"),
        ("aarch64", "save x27, x28; end_prologue; begin_epilogue; restore x27, x28"),
        ("aarch64", "open_frame 16; end_prologue; begin_epilogue; close_frame 16"),
    ],
)
def test_each_form_of_unwind_data_gives_the_frame_that_was_asked_for(cpu, text):
    size = int(re.match(r"open_frame (\d+)", text)[1]) if "frame" in text else 16 * ("save" in text)
    for target in TARGETS[cpu]:
        depths = {x.depth for rules in prove(target, body_on(target, text)).rules for x in rules}
        assert max(depths) == size + 16 * (target == WINDOWS_X64)


def unwind_bytes(path, target):
    """The section, offset and place in the file of each, but for those that may be filling."""
    is_coff = target.format.name == "COFF"
    binary = (lief.COFF if is_coff else lief).parse(str(path))
    for section in binary.sections:
        if (name := section.name.lstrip("._")) in ("eh_frame", "compact_unwind", "pdata", "xdata"):
            start = section.pointerto_raw_data if is_coff else section.offset
            filling = {"eh_frame": 0x00, "xdata": 0xE3}.get(name)
            yield from ((name, i, start + i) for i, x in enumerate(section.content) if x != filling)


# Changes after which the data is still true.
HARMLESS = {
    "x86_64-linux-gnu": {("eh_frame", 21)},  # a number takes in the zero that follows it
    "x86_64-apple-macos11": {("eh_frame", 21)},
    "x86_64-pc-windows-msvc": {("xdata", 1)},  # the prologue ends later
    "aarch64-pc-windows-msvc": {("xdata", 2)},  # the epilogue starts one instruction later
}


@on(EVERY_TARGET)
def test_a_change_to_any_bit_of_the_unwind_data_is_refused(target, tmp_path):
    body, path = body_on(target), tmp_path / "f.o"
    command = [*llvm_assembler(target), "-x", "assembler", "-c", "-", "-o", path]
    subprocess.run(command, input=source_of(target, body), text=True, check=True)
    sound, places, survivors = path.read_bytes(), list(unwind_bytes(path, target)), set()
    prove(target, body, read_object(path, target))
    assert len(places) > 16
    for (name, offset, place), bit in itertools.product(places, range(8)):
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 1 << bit]) + sound[place + 1 :])
        with contextlib.suppress(NotProved), within("f"):
            prove(target, body, read_object(path, target))
            survivors.add((name, offset))
    assert survivors <= HARMLESS.get(target.triple, set())
