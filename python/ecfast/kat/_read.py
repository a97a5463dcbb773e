# SPDX-License-Identifier: MPL-2.0
"""Reads a file of vectors in whichever format it has."""

import os
import re

from ecfast._base.errors import Error
from ecfast._catalogue import CurveParams
from ecfast._formats.text import as_text
from ecfast._toolbox.files import as_path
from ecfast.kat import _json, _read_cavp, _read_evp, _read_rfc6979
from ecfast.kat._cases import Case, Suite
from ecfast.kat._records import Damaged

_MAX_MEGABYTES = 64


def read_suites(path: str | os.PathLike[str]) -> list[Suite]:
    with as_path(path).open("rb") as file:
        data = file.read((_MAX_MEGABYTES << 20) + 1)
    if len(data) > _MAX_MEGABYTES << 20:
        raise Error(f"{path}: the file is over the limit of {_MAX_MEGABYTES} MB")
    try:
        text = as_text(data).replace("\xa0", " ")
        suites = _json.read(text) if text.lstrip().startswith("{") else _read_lines(text)
    except Error as error:
        raise Error(f"{path}: {error}") from None
    if not any(suite.cases for suite in suites):
        raise Error(f"{path}: the file holds no vectors")
    return suites


def _read_lines(text: str) -> list[Suite]:
    # Not splitlines(), which would count the form feeds between an RFC's pages.
    lines = [line.strip() for line in re.split(r"\r\r\n|\r\n?|\n", text)]
    stripped = "\n".join(lines)
    reader = _read_cavp.read
    if re.search(r"^curve: NIST ", stripped, re.MULTILINE):
        reader = _read_rfc6979.read
    elif re.search(r"^(PrivateKey|DigestSign) *=", stripped, re.MULTILINE):
        reader = _read_evp.read
    cases: dict[CurveParams, list[Case]] = {}
    for curve, case in reader(enumerate(lines, 1)):
        cases.setdefault(curve, []).append(case)

    # CAVP's numbers have no fixed length, so only the missing line end shows a cut in the last.
    last = re.fullmatch(r"\w+ *= *([0-9a-fA-F]+)", lines[-1])
    if last and cases and len(last[1]) < (curve.order.bit_length() + 3) // 4:
        raise Damaged(len(lines), "the file seems cut short; if this number is whole, end its line")
    return [Suite(curve, tuple(each)) for curve, each in cases.items()]
