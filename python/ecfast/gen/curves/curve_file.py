# SPDX-License-Identifier: MPL-2.0
"""A curve as a user gives it: a catalogue name, a JSON description or an OpenSSL parameter file."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from ecfast import _catalogue
from ecfast._base.errors import Error
from ecfast._catalogue import CurveParams, cofactor_of
from ecfast._formats.text import MAX_BYTES, as_text, limited
from ecfast._toolbox.files import as_path
from ecfast.gen.curves.forms import COEFFICIENTS, is_same
from ecfast.gen.curves.validate import generator_y, validate

FORMAT = 1

Source: TypeAlias = str | bytes | os.PathLike[str] | Mapping[str, Any]

_NUMBERS = ("a", "b", "gx", "gy", "order")
_NUMBER = re.compile(r"(-?)(?:0[xX]([0-9a-fA-F]+)|([0-9]{1,400}))")
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9 _.+-]{0,63}")
_OID = re.compile(r"[012](\.(0|[1-9][0-9]{0,39})){1,39}")
_SEED = re.compile(r"(?:[0-9a-fA-F]{2})+")
_PATH = re.compile(r"[/\\]|\.[a-z]+$")
_TEXT = re.compile(r"\A\W*\{\s*\"|-----BEGIN|\A\W*(?:```|~~~)")
_FENCED = re.compile(r"(```|~~~)\w{0,16}\s{0,64}([{\[][^`~]*)")


def read(source: Source) -> CurveParams:
    """As `read_any`, for a caller that needs a curve in Weierstrass form."""
    params = read_any(source)
    if params.form != "weierstrass":
        raise Error(
            f"{params.name} is in {params.form.title()} form, and this needs Weierstrass form. "
            "ecfast.xdh and ecfast.eddsa have the standard curves of that form, and `ecfast gen` "
            "writes a C library for any"
        )
    return params


def read_any(source: Source) -> CurveParams:
    """Returns parameters that are the catalogue's or have been checked, or raises Error.

    A str is the text of a file, a name in the catalogue, or else a path.
    """
    if isinstance(source, Mapping):
        return _checked(_from_record(source))
    if isinstance(source, str) and not _TEXT.search(source):
        # The catalogue ignores punctuation, so it would take "./P-256" for a name.
        is_name = not _PATH.search(source)
        if is_name and (_catalogue.find(source) or not os.path.exists(source)):  # noqa: PTH110
            return _catalogue.find_montgomery(source) or _catalogue.require(source)
        source = Path(source)
    if not isinstance(source, os.PathLike):
        return _checked(_from_content(limited(source)))
    with as_path(source).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    try:
        return read_any(content)
    except Error as error:
        raise type(error)(f"{os.fspath(source)}: {error}") from None


def record(params: CurveParams) -> dict[str, Any]:
    """The JSON description. A curve of the catalogue gets its seed from there."""
    field = {"p": hex(params.p)} if params.p else {"polynomial": list(params.polynomial or ())}
    numbers = {key: hex(getattr(params, key)) for key in (*_NUMBERS, "cofactor")}
    if params.form != "weierstrass":
        spelled = dict(zip("ab", COEFFICIENTS[params.form], strict=True))
        numbers = {"form": params.form, **{spelled.get(key, key): x for key, x in numbers.items()}}
    described = {"format": FORMAT, "name": params.name, "oid": params.oid, **field, **numbers}
    if params.seed and params not in _catalogue.entries():
        described["x962_seed"] = params.seed.hex()
    return described


def parse_json(content: bytes) -> Any:
    try:
        return json.loads(as_text(content))
    except (ValueError, RecursionError) as error:
        raise Error(f"the description is not valid JSON: {error}") from None


def _from_content(content: bytes) -> CurveParams:
    if as_text(content).lstrip().startswith(("{", "[")):
        return _from_record(parse_json(content))
    if fenced := _FENCED.search(as_text(content)):  # as Markdown has it
        return _from_record(parse_json(fenced[2].encode()))

    from ecfast._formats import parameters  # The build has no ASN.1 library.

    params = parameters.read_file(limited(content), generator_y)
    return replace(params, name="") if params.name == parameters.UNNAMED else params


def _number(key: str, value: object) -> int:
    if type(value) is int:
        return value
    found = isinstance(value, str) and _NUMBER.fullmatch(re.sub(r"[\s_:]", "", value))
    if not found:
        raise Error(f"{key} must be a whole number, or a string of one: decimal, or hex after 0x")
    return int(found[1] + found[2], 16) if found[2] else int(found[1] + found[3])


def _from_record(given: object) -> CurveParams:
    if not isinstance(given, Mapping):
        raise Error("a description is one JSON object")
    given = {key: value for key, value in given.items() if value is not None}
    if given.get("format", FORMAT) != FORMAT:
        raise Error(f"this version of ecfast reads only descriptions of format {FORMAT}")
    if ("p" in given) == ("polynomial" in given):
        raise Error("a description needs either p or polynomial")
    form = given.get("form", "weierstrass")
    if form not in ("montgomery", "edwards"):
        if isinstance(form, str) and form.lower() in ("montgomery", "edwards") and "b" not in given:
            raise Error(f"form must be in lower case: {form.lower()}")
        form = "weierstrass"  # a description may have members that ecfast does not know
    keys = (*COEFFICIENTS[form], *_NUMBERS[2:])
    if missing := [key for key in keys if key not in given]:
        raise Error(f"the description has no {' or '.join(missing)}")
    for key, pattern, rule in (
        ("name", _NAME, "up to 64 letters, digits, spaces and _.+-, the first a letter or digit"),
        ("oid", _OID, "numbers with dots between them"),
        ("x962_seed", _SEED, "a string of bytes in hex"),
    ):
        if key in given and not (isinstance(given[key], str) and pattern.fullmatch(given[key])):
            raise Error(f"{key} must be {rule}")

    a, b, gx, gy, order = (_number(key, given[key]) for key in keys)
    p, polynomial = None, None
    if "p" in given:
        size = p = _number("p", given["p"])
        a, b = (each + p if each < 0 else each for each in (a, b))
    else:
        polynomial = _exponents(given["polynomial"])
        size = 1 << min(polynomial[0], MAX_BYTES)
    cofactor = _number("cofactor", given.get("cofactor", cofactor_of(size, max(order, 1))))
    name, oid = given.get("name", ""), given.get("oid")
    seed = bytes.fromhex(given.get("x962_seed", "")) or None
    return CurveParams(name, (), oid, p, polynomial, a, b, gx, gy, order, cofactor, seed, form)


def _exponents(value: object) -> tuple[int, ...]:
    exponents = list(value) if isinstance(value, list | tuple) else []
    natural = all(type(each) is int and each >= 0 for each in exponents)
    if not (natural and 0 < len(set(exponents)) == len(exponents)):
        raise Error("polynomial must list distinct exponents, such as [233, 74, 0]")
    return tuple(sorted(exponents, reverse=True))


def _checked(params: CurveParams) -> CurveParams:
    """A curve of the catalogue keeps its identity, and no other may take its name or OID."""
    weierstrass = params.form == "weierstrass"
    finders = [_catalogue.find, *[_catalogue.find_montgomery] * (not weierstrass)]
    labels = params.name, params.oid or ""
    claimed = [known for each in labels for find in finders if (known := find(each))]
    for known in claimed:
        if not is_same(known, params):
            validate(params)
            raise Error(f"this has the name or OID of {known.name}, but other parameters")
    if claimed:
        return claimed[0]
    if not (params.name or params.oid):
        for known in (*_catalogue.entries(), *_catalogue.montgomery_entries()):
            if is_same(known, params):
                return known
    validate(params)
    digest = hashlib.sha256(json.dumps(record(params.but_for_seed)).encode()).hexdigest()
    return replace(params, name=params.name or f"curve-{digest[:8]}")
