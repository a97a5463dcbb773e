# SPDX-License-Identifier: MPL-2.0
"""`ecfast prove` on whole folders: sound ones, damaged ones, and those with a core beside them."""

import re
import shutil
from dataclasses import replace

import pytest

from ecfast import _catalogue, gen, prove
from ecfast.cli import main
from ecfast.gen.curves.curve_file import read_any
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import write_files
from ecfast.gen.output.curve_list import emit_header, emit_list
from gen.proving import edited, files_of
from scope import long_except

NAME = "secp112r1"
CURVE = f"ecfast_{NAME}.c"
ASSEMBLY = f"ecfast_{NAME}_field_x86_64_adx.S"
PORTABLE = f"ecfast_{NAME}_field_portable64.c"
TABLES = f"ecfast_{NAME}_tables64.c"


@pytest.fixture
def refusal(capsys):
    def run(folder):
        assert main(["prove", "--generated", str(folder)]) == 1
        return re.search("^NOT PROVED  (.*)", capsys.readouterr().out, re.M)[1]

    return run


@pytest.fixture(scope="module")
def sound_library(tmp_path_factory):
    return gen.write_library(tmp_path_factory.mktemp("library"), ["sect113r1"], proofs=False)


@pytest.fixture
def library(sound_library, tmp_path):
    return shutil.copytree(sound_library, tmp_path / "library")


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


FILE_COUNTS = {"sect113r1": 12, "brainpoolP160r1": 19, "secp128r2": 15, "c2pnb176v1": 12}


@pytest.mark.parametrize("name", long_except(FILE_COUNTS, "sect113r1"))
def test_curves_that_are_not_built_in_need_no_further_work(name, capsys):
    assert main(["prove", "--curves", name]) == 0
    count = FILE_COUNTS[name]
    assert f"{count} of {count} files proved" in capsys.readouterr().out.splitlines()


def test_a_folder_with_windows_line_ends_and_one_fault_fails_only_there(tmp_path, capsys):
    files = edited(files_of(NAME), ASSEMBLY, "adc    ", "add    ")
    write_files(tmp_path, {name: text.replace("\n", "\r\n") for name, text in files.items()})
    assert main(["prove", "--generated", str(tmp_path)]) == 1
    output = capsys.readouterr().out
    assert f"NOT PROVED  {ASSEMBLY}: fe_ab: " in output
    assert output.endswith("14 of 15 files proved\n")


@pytest.mark.parametrize("file_name", files_of(NAME))
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_truncated_file_is_not_proved(file_name, kept):
    text = files_of(NAME)[file_name]
    files = files_of(NAME) | {file_name: text[: int(kept * len(text))]}
    with pytest.raises(prove.NotProved, match=file_name):  # noqa: PT012
        tasks = prove.tasks([_catalogue.require(NAME)], files)
        next(task for task in tasks if task.file_name == file_name).run()


@pytest.mark.parametrize("name", ["extra.c", "ecfast_word.h", "ecfast_curves.h.gch", ".hidden.S"])
def test_a_stray_file_is_refused(name, tmp_path, refusal):
    write_files(tmp_path, files_of(NAME) | {name: "\n"})
    assert refusal(tmp_path) == f"{name}: no curve uses it"


@pytest.mark.parametrize("name", [CURVE, PORTABLE, TABLES, "ecfast_targets_aarch64.h"])
def test_a_missing_file_is_named(name, tmp_path, refusal):
    write_files(tmp_path, files_of(NAME))
    (tmp_path / name).unlink()
    assert refusal(tmp_path) == f"{name}: it is missing"


def test_a_curve_cannot_hide_behind_another_name_of_a_proved_one(tmp_path, refusal):
    files = dict(files_of("secp256r1"))
    for name, text in files_of("secp256r1").items():
        if "secp256r1" in name:
            files[name.replace("secp256r1", "prime256v1")] = text.replace("secp256r1", "prime256v1")
    curve = curve_of(read_any("secp256r1"))
    both = [curve, curve_of(replace(curve.params, name="prime256v1"))]
    files |= {"ecfast_curves.c": emit_list(both), "ecfast_curves.h": emit_header(both, 40, 32)}
    write_files(tmp_path, files)
    assert "usual name" in refusal(tmp_path)


def test_a_nested_copy_is_not_proved_in_place_of_the_folder(library, refusal):
    shutil.copytree(library / "generated", library / "copy")
    (library / "copy").rename(library / "generated/generated")
    assert refusal(library / "generated") == "generated: no curve uses it"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("include/ecfast_curves.h", "FIELD_BYTES 15", "FIELD_BYTES 14"),
        ("include/ecfast_curves.h", "ORDER_BYTES 15", "ORDER_BYTES 14"),
        ("include/ecfast_curves.h", "ELEMENT_BYTES 16", "ELEMENT_BYTES 8"),
        ("src/ecfast_limits.h", "MAX_WINDOW 5", "MAX_WINDOW 3"),
        ("src/ecfast_word.h", "#endif", "#define word_add word_sub\n#endif"),
    ],
)
def test_an_edited_copy_of_the_core_is_refused(path, old, new, library):
    replace_in(library / path, old, new)
    files = {each.name: each.read_text() for each in library.glob("generated/*.[chS]")}
    copies = {path: (library / path).read_text()}
    with pytest.raises(prove.NotProved, match=f"{path} is not the one"):
        all(task.run() for task in prove.tasks([], files, copies))


def test_a_core_is_checked_however_its_files_are_placed(library, refusal):
    (library / "src/ecfast_curve.h").rename(library / "include/ecfast_curve.h")
    (library / "include/ecfast.h").rename(library / "src/ecfast.h")
    (library / "generated").rename(library.parent / "elsewhere")
    (library / "generated").symlink_to(library.parent / "elsewhere")
    (library / "include/stdint.h").write_text("\n")
    assert refusal(library) == "the core: include/stdint.h is not a file of the core"


def test_descriptions_of_other_curves_are_refused(library, refusal):
    replace_in(library / "generated/curves.json", "sect113r1", "sect113r2")
    assert refusal(library) == "curves.json has other curves than the code"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--curves", "P-255"], "unknown curve 'P-255'; did you mean"),
        (["--generated", "."], "not a folder of generated code"),
        (["--generated", "absent"], "No such file"),
    ],
)
def test_bad_arguments(arguments, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["prove", *arguments]) == 2
    assert message in capsys.readouterr().err
