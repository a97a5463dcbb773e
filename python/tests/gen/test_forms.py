# SPDX-License-Identifier: MPL-2.0
"""Montgomery and twisted Edwards curves as users give them, and the libraries that they get."""

import json
import subprocess

import pytest

import ecfast
from ecfast import _catalogue, gen
from ecfast.cli import main
from ecfast.gen.curves import curve_file
from ecfast.gen.curves.validate import validate
from gen.form_toys import FORM_TOYS
from gen.native import CC
from gen.published_forms import PUBLISHED
from gen.test_library import TEXTBOOK, make
from manual import example

EDWARDS, MONTGOMERY = (toy.description for toy in FORM_TOYS[:2])
CURVE25519 = {
    "form": "montgomery",
    "p": 2**255 - 19,
    "A": 486662,
    "B": 1,
    "gx": 9,
    "gy": 0x20AE19A1B8A086B4E01EDD2C7748D14C923D4D7E6D7C61B229E9C5A27ECED3D9,
    "order": 2**252 + 0x14DEF9DEA2F79CD65812631A5CF5D3ED,
}
COFACTOR_12 = {
    "form": "montgomery",
    "p": 2411,
    "A": 11,
    "B": 2,
    "gx": 1791,
    "gy": 313,
    "order": 199,
}
THREE_OF_ORDER_2 = {
    "form": "montgomery",
    "p": 509,
    "A": 20,
    "B": 1,
    "gx": 495,
    "gy": 497,
    "order": 131,
}


def test_the_catalogue_is_valid_and_reads_back_as_itself():
    assert len(_catalogue.montgomery_entries()) == 3
    for params in _catalogue.montgomery_entries():
        validate(params)
        record = curve_file.record(params)
        assert curve_file.read_any(json.dumps(record)) == params
        assert curve_file.read_any(record | {"name": None}) == params


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("Curve25519", ["curve25519", "X25519", "Ed25519", "edwards25519", "ed-25519"]),
        ("Curve448", ["Curve448", "x448"]),
        ("edwards448", ["Edwards448", "Ed448"]),
    ],
)
def test_names_and_aliases(name, spellings):
    assert {curve_file.read_any(each).name for each in spellings} == {name}


@pytest.mark.parametrize("description", [EDWARDS, MONTGOMERY])
def test_a_description_reads_back_in_its_own_form(description):
    params = curve_file.read_any(description)
    record = curve_file.record(params)
    assert (params.form, params.cofactor) == (description["form"], 4)
    assert record.keys() == {*description, "format", "oid", "cofactor"}
    assert curve_file.read_any(json.dumps(record)) == params


def test_coefficients_may_be_negative():
    negative = {key: EDWARDS[key] - EDWARDS["p"] for key in "ad"}
    assert curve_file.read_any(EDWARDS | negative) == curve_file.read_any(EDWARDS)


@pytest.mark.parametrize("name", [None, "Curve25519", "X25519"])
def test_curve25519_is_known_in_montgomery_form(name):
    assert curve_file.read_any(CURVE25519 | {"name": name}) == curve_file.read_any("Ed25519")


def test_a_weierstrass_curve_may_still_be_named_curve25519():
    twin = curve_file.record(_catalogue.require("Wei25519")) | {"name": "Curve25519", "oid": None}
    for description in (twin, TEXTBOOK | {"name": "Curve25519"}):
        params = curve_file.read(description)
        assert (params.name, params.form) == ("Curve25519", "weierstrass")


@pytest.mark.parametrize(
    ("description", "reason"),
    [
        (EDWARDS | {"d": None, "b": 2}, "has no d"),
        (MONTGOMERY | {"A": None, "B": None, "a": 8, "b": 1}, "has no A or B"),
        (MONTGOMERY | {"B": "one"}, "B must be a whole number"),
        (MONTGOMERY | {"A": 503}, "^A is not an element"),
        (MONTGOMERY | {"B": 503}, "^B is not an element"),
        (EDWARDS | {"d": 283}, "^d is not an element"),
        (EDWARDS | {"p": 285}, "modulus is composite"),
        (EDWARDS | {"p": None, "polynomial": [9, 1, 0]}, "Edwards form needs p"),
        *((EDWARDS | change, "singular") for change in ({"a": 0}, {"d": 0}, {"d": EDWARDS["a"]})),
        *((MONTGOMERY | change, "singular") for change in ({"B": 0}, {"A": 2}, {"A": -2})),
        (EDWARDS | {"gx": 0, "gy": 1}, "an order of 1 or 2"),
        (EDWARDS | {"gx": 0, "gy": 282}, "an order of 1 or 2"),
        (MONTGOMERY | {"gx": 0, "gy": 0}, "does not have the stated order"),
        *((each | {"gx": each["gx"] + 1}, "not on the curve") for each in (EDWARDS, MONTGOMERY)),
        (EDWARDS | {"gx": 283 - EDWARDS["gx"], "gy": 283 - EDWARDS["gy"]}, "the stated order"),
        (EDWARDS | {"order": 2 * EDWARDS["order"]}, "order is composite"),
        (EDWARDS | {"cofactor": 8}, "cofactor is wrong: it must be 4"),
        (COFACTOR_12, "cofactor must be a power of two: give the curve in Weierstrass form"),
        (THREE_OF_ORDER_2, "points at infinity: give it in Weierstrass form"),
        (EDWARDS | {"name": "Ed25519"}, "name or OID of Curve25519, but other parameters"),
        (MONTGOMERY | {"name": "P-256"}, "name or OID of secp256r1, but other parameters"),
        (CURVE25519 | {"name": "X25519", "gy": 1}, "not on the curve"),
        (CURVE25519 | {"name": "X448"}, "name or OID of Curve448, but other parameters"),
    ],
)
def test_a_refusal_gives_its_reason(description, reason):
    with pytest.raises(ecfast.Error, match=reason):
        curve_file.read_any(description)


@pytest.mark.parametrize("curve", ["X25519", "Curve448", EDWARDS, MONTGOMERY])
def test_load_says_where_to_turn(curve):
    with pytest.raises(ecfast.Error, match=r"needs Weierstrass form\. ecfast\.xdh .* `ecfast gen`"):
        gen.load(curve)


def test_one_name_cannot_stand_for_a_curve_of_each_form(tmp_path):
    with pytest.raises(ecfast.Error, match="needs another name"):
        gen.write_library(tmp_path, [TEXTBOOK | {"name": "Curve25519"}, "X25519"], proofs=False)


def generated_library(folder, descriptions, *options):
    paths = [folder / f"{index}.json" for index in range(len(descriptions))]
    for path, description in zip(paths, descriptions, strict=True):
        path.write_text(json.dumps(description))
    assert main(["gen", *map(str, paths), *options, "--out", str(folder / "lib")]) == 0
    result = make(folder / "lib", "check")
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count(": passed") == 2 * len(descriptions)
    return folder / "lib"


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """The Weierstrass curve is not first, though its known answers must be."""
    curves = [MONTGOMERY, TEXTBOOK | {"name": "Curve25519"}]
    return generated_library(tmp_path_factory.mktemp("mixed"), curves, "--no-proofs")


def test_a_mixed_library_is_proved_from_its_own_descriptions(mixed, capsys):
    assert main(["prove", "--generated", str(mixed)]) == 0
    count = len(list((mixed / "generated").glob("*.[chS]"))) + 1  # and the core
    assert capsys.readouterr().out.endswith(f"{count} of {count} files proved\n")


@pytest.mark.parametrize("position", range(7))
def test_the_self_test_reads_every_known_answer(mixed, position):
    first, second = (mixed / "known_answers.txt").read_text().splitlines()
    values = second.split()
    values[position] = f"{int(values[position][:2], 16) ^ 0x10:02x}{values[position][2:]}"
    answers = f"{first}\n{' '.join(values)}\n"
    result = subprocess.run(mixed / "self_test", input=answers, capture_output=True, text=True)
    assert (result.returncode, result.stdout.count("FAILED")) == (1, 2)


def test_the_manual_s_description():
    params = curve_file.read_any(example("generator.md", "json"))
    assert params == curve_file.read_any(PUBLISHED[0])


def test_the_manual_s_program(tmp_path):
    library = gen.write_library(tmp_path, ["Curve25519"], proofs=False)
    (library / "example.c").write_text(example("generator.md", "c"))
    assert make(library, "libecfast.a", "CFLAGS=-O0").returncode == 0
    command = [*CC, "-Wall", "-Werror", "-Iinclude", "example.c", "libecfast.a", "-o", "example"]
    subprocess.run(command, cwd=library, check=True)
    assert subprocess.check_output(library / "example") == b"agreed and verified\n"


@pytest.mark.long
@pytest.mark.parametrize("description", PUBLISHED, ids=lambda each: each["name"])
def test_a_published_curve_is_proved_and_passes_its_self_test(description, tmp_path):
    report = (generated_library(tmp_path, [description]) / "proofs.txt").read_text()
    proved, _, files, *_ = report.splitlines()[-1].split()
    assert proved == files
