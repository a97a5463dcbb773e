# SPDX-License-Identifier: MPL-2.0
"""Our own format, which holds all that a suite has."""

import dataclasses
import json
import re
from collections.abc import Sequence
from typing import Any, get_args

from ecfast._base.errors import Error
from ecfast.gen.curves import curve_file
from ecfast.kat._cases import HASHES, OPERATIONS, Case, Flaw, Suite
from ecfast.kat._records import Damaged

_FORMAT, _VERSION = "ecfast-kat", 1
_BYTES = re.compile(r"(?:[0-9a-f]{2}){0,4096}")


def write(suites: Sequence[Suite]) -> str:
    records = [
        {"curve": curve_file.record(suite.curve), "cases": [*map(dataclasses.asdict, suite.cases)]}
        for suite in suites
    ]
    return json.dumps({"format": _FORMAT, "version": _VERSION, "suites": records}, indent=1) + "\n"


def read(text: str) -> list[Suite]:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise Damaged(error.lineno, f"damaged JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise Error("the JSON has a number or a nesting that is too large") from None
    if document.get("format") != _FORMAT:
        raise Error(f'this JSON is not a file of vectors: its "format" is not "{_FORMAT}"')
    if (version := document.get("version")) != _VERSION:
        raise Error(f"the file has version {version!r:.20}; this ecfast reads version {_VERSION}")
    return [_suite(number, each) for number, each in enumerate(_get(document, "suites", list), 1)]


def _get(record: object, name: str, kind: Any) -> Any:
    if not isinstance(record, dict) or name not in record or not isinstance(record[name], kind):
        raise Error(f'"{name}" is missing or has the wrong type')
    return record[name]


def _suite(number: int, record: object) -> Suite:
    place, cases = f"suite {number}", []
    try:
        curve = curve_file.read_any(_get(record, "curve", dict))
        for index, each in enumerate(_get(record, "cases", list), 1):
            place = f"suite {number}, case {index}"
            cases.append(_case(each))
    except Error as error:
        raise Error(f"{place}: {error}") from None
    return Suite(curve, tuple(cases))


def _case(record: object) -> Case:
    operation, flaw = _get(record, "operation", str), _get(record, "flaw", str | None)
    if operation not in OPERATIONS:
        raise Error(f"unknown operation {operation!r:.60}")
    inputs = {name: _get(_get(record, "inputs", dict), name, str) for name in OPERATIONS[operation]}
    output = _get(record, "output", str | None)
    for name, value in (inputs | {"output": output or ""}).items():
        if name == "hash" and value not in HASHES:
            raise Error(f'"hash" is none of {", ".join(HASHES)}')
        if name != "hash" and not _BYTES.fullmatch(value):
            raise Error(f'"{name}" is not up to 4096 bytes in lower-case hex')
    if flaw not in get_args(Flaw) and (flaw is not None or output is None):
        raise Error(f'"flaw" is none of {", ".join(get_args(Flaw))}')
    return Case(_get(record, "name", str), operation, inputs, output, flaw)
