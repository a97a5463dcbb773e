# SPDX-License-Identifier: MPL-2.0
"""The ECDSA vectors of RFC 6979's appendix A.2, from the RFC's own text."""

import hashlib
import re
from collections.abc import Iterator

from ecfast.kat._cases import Encoding, case, verdict
from ecfast.kat._records import FIELD, HEX, Damaged, Found, Lines, Record, curve_named, hash_named

_SECTION = re.compile(r"A\.\d+\.(\d+\.)?\s+(\S+).*")
_SIGNATURE = re.compile(r'With (\S+), message = "(.*)":')
_PROSE = re.compile(
    r"|Key pair:|\(qlen = .*|private key:|public key: U = xG|Signatures:|RFC 6979 .*|.*\[Page \d+\]"
)


def read(lines: Lines) -> Found:
    key = None
    for heading, record in _records(lines):
        if heading.startswith("curve:"):
            curve = curve_named(record.line, heading.removeprefix("curve:").strip())
            hex = Encoding(curve)
            key = hex.scalars(*_numbers(record, "x", bits=curve.order.bit_length()))
            public = hex.point(*_numbers(record, "Ux", "Uy", bits=hex.field_bits))
            yield curve, case(f"line {record.line}", "public-key", key, output=public)
            continue
        found = _SIGNATURE.fullmatch(heading)
        if key is None or found is None:
            raise Damaged(record.line, "this is no signature's heading under a `curve:` line")
        name, hash = f"line {record.line}", hash_named(record.line, found[1])
        message = found[2].encode()
        k, r, s = _numbers(record, "k", "r", "s", bits=curve.order.bit_length())
        digest, signature = hashlib.new(hash, message).hexdigest(), hex.scalars(r, s)
        yield curve, case(name, "ecdsa-sign-rfc6979", key, hash, message.hex(), output=signature)
        yield curve, case(name, "ecdsa-sign", key, digest, hex.scalars(k), output=signature)
        yield curve, verdict(name, "ecdsa-verify", public, digest, signature, flaw=None)


def _numbers(record: Record, *names: str, bits: int) -> list[int]:
    """The RFC gives each number all its digits, so one that has fewer has lost a line."""
    for name in names:
        if (found := len(record.digits(name))) != (bits + 3) // 4:
            raise Damaged(record[name][0], f"{name} has {found} digits, not {(bits + 3) // 4}")
    return record.numbers(*names)


def _records(lines: Lines) -> list[tuple[str, Record]]:
    """Each key and signature, under its first line. A number may run over lines and pages."""
    records: list[tuple[str, Record]] = []
    for line, text in _ecdsa_sections(lines):
        if text.startswith(("curve:", "With ")):
            records.append((text, Record(line)))
        elif records and FIELD.fullmatch(text):
            records[-1][1].add(line, text)
        elif records and HEX.fullmatch(text) and (fields := records[-1][1].fields):
            name, (start, digits) = fields.popitem()
            fields[name] = start, digits + text
        elif not _PROSE.fullmatch(text):
            raise Damaged(line, f"{text!r:.60} does not belong among the RFC's vectors")
    return records


def _ecdsa_sections(lines: Lines) -> Iterator[tuple[int, str]]:
    inside = False
    for line, text in lines:
        if section := _SECTION.fullmatch(text):
            # The table of contents has the same words, and then a page number.
            inside = section[2] == "ECDSA," and text.endswith(")")
        elif inside := inside or text.startswith("curve:"):
            yield line, text
