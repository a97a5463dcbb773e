# SPDX-License-Identifier: MPL-2.0
"""What `write_core` promises of its output."""

import os
import subprocess
import sys

import pytest

import ecfast
import limits
from ecfast import gen
from gen.toys import TEXTBOOK
from scope import CURVES

# In these wide fields Montgomery's reduction is as long as the product, in each of a dozen kernels.
TWICE_AS_LONG = (
    "ecfast_brainpoolP384r1_field",
    "ecfast_brainpoolP512r1_field",
    "ecfast_id_tc26_gost_3410_2012_512_paramSetB_field",
)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def built_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    gen.write_core(folder, CURVES)
    return contents(folder)


@pytest.mark.long
def test_another_process_writes_the_same_bytes(built_in, tmp_path):
    script = f"import pathlib, ecfast.gen as g; g.write_core(pathlib.Path.cwd(), {CURVES})"
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, check=True)
    assert contents(tmp_path) == built_in


def test_code_files_stay_readable(built_in):
    sizes = {name: len(text) for name, text in built_in.items() if "_tables" not in name}
    for name, size in sizes.items():
        reasons = name.startswith(TWICE_AS_LONG) + name.endswith(("_avx2.S", "_ifma.S", "_neon.S"))
        assert size <= limits.GENERATED_FILE[reasons], name


def test_a_second_run_rewrites_only_what_differs(tmp_path):
    paths = gen.write_core(tmp_path, ["secp160k1"])
    first = contents(tmp_path)
    paths[0].write_text("damaged")
    for path in paths:
        os.utime(path, (0, 0))
    assert gen.write_core(tmp_path, ["secp160k1", "1.3.132.0.9"]) == paths
    assert contents(tmp_path) == first
    assert [path for path in paths if path.stat().st_mtime] == paths[:1]


def test_turning_the_endomorphism_off_changes_only_the_constants(tmp_path):
    gen.write_core(tmp_path / "on", ["secp160k1"])
    gen.write_core(tmp_path / "off", ["secp160k1"], endomorphism=False)
    on, off = contents(tmp_path / "on"), contents(tmp_path / "off")
    assert [name for name in on if on[name] != off[name]] == ["ecfast_secp160k1.c"]
    assert b"ecfast_glv_split" in on["ecfast_secp160k1.c"]
    assert b"glv" not in off["ecfast_secp160k1.c"]


@pytest.mark.parametrize(
    ("curves", "message"),
    [
        (["P-256", "P-257"], "unknown curve 'P-257'"),
        ([], "at least one curve"),
        ([TEXTBOOK, TEXTBOOK | {"name": "text-book"}], "both be ecfast_text_book"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, curves, message):
    with pytest.raises(ecfast.Error, match=message):
        gen.write_core(tmp_path, curves)
    assert contents(tmp_path) == {}
