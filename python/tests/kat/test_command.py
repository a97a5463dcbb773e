# SPDX-License-Identifier: MPL-2.0
"""`ecfast kat`, and the examples of its manual."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import manual
from ecfast import kat
from ecfast.cli import main
from ecfast.gen.curves import curve_file
from kat.libraries import made
from kat.published import RFC_6979, published


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def output(capfd):
    def run(*arguments):
        assert main(["kat", *map(str, arguments)]) == 0
        return capfd.readouterr().out

    return run


def test_a_name_a_description_and_a_parameter_file_give_the_same(output):
    suite = made("secp112r2")
    unnamed = curve_file.record(suite.curve) | {"name": None, "oid": None}
    Path("curve.json").write_text(json.dumps(unnamed))
    command = "openssl ecparam -name secp112r2 -param_enc explicit -out curve.pem"
    subprocess.run(command.split(), check=True)
    for source in ("SECP112R2", "curve.json", "curve.pem"):
        assert output(source) == kat.write([suite])
    assert output("secp112r2", "--seed", 5) == kat.write([kat.make("secp112r2", seed=5)])


def test_curves_choose_among_the_cases_of_a_file(output):
    output("P-256", "--read", published(RFC_6979), "-o", "out.json")
    (suite,) = kat.read("out.json")
    assert (suite.curve.name, len(suite.cases)) == ("secp256r1", 31)
    output("P-384", "--read", published(RFC_6979), "-o", "out.json", "--force")
    assert [suite.curve.name for suite in kat.read("out.json")] == ["secp384r1"]


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["P-255"], "did you mean"),
        (["--read", "absent.rsp"], "absent.rsp"),
        (["--read", "kept", "-o", "kept"], "kept is also an input"),
        (["P-256", "-o", "kept"], "kept exists; to replace it, add --force"),
        (["-", "-"], "only one input can come from stdin"),
        (["SM2", "--read", str(published(RFC_6979)), "-o", "kept", "--force"], "no vectors for"),
    ],
)
def test_a_refusal_is_one_line_and_loses_nothing(capfd, arguments, problem):
    Path("kept").write_text("old")
    assert main(["kat", *arguments]) == 2
    printed = capfd.readouterr()
    assert (printed.out, printed.err.count("\n"), problem in printed.err) == ("", 1, True)
    assert Path("kept").read_text() == "old"


def test_another_process_with_no_core_writes_the_same():
    code = """
import sys
sys.modules["ecfast._native"] = None
from ecfast.cli import main
sys.exit(main(["kat", "secp112r2", "--format", "evp"]))
"""
    written = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert written == kat.write([made("secp112r2")], "evp")


def test_the_manuals_file_and_dialogue():
    Path("example.json").write_text(manual.example("vectors.md", "json"))
    (example,) = kat.read("example.json")
    assert example.curve == made("secp112r2").curve
    assert all(case in made("secp112r2").cases for case in example.cases)
    script = kat.write([made("secp112r2")], "tap")
    for request, reply in re.findall(r"> (.*)\n< (.*)", manual.example("vectors.md", "text")):
        assert f"\t{request}\t{reply}\n" in script
