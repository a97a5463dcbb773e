# SPDX-License-Identifier: MPL-2.0
"""NIST CAVP's files: CDH, key agreement, KeyPair, PKV, SigGen and SigVer."""

import hashlib
import re
from collections.abc import Iterator

from ecfast._catalogue import CurveParams
from ecfast.kat._cases import Case, Encoding, Flaw, case, verdict
from ecfast.kat._records import Damaged, Found, Lines, Record, curve_named, hash_named, paragraphs

_MESSAGE_BYTES = 128

_CURVE_SECTION = re.compile(r"\[([\w-]{3,})(?:, ?(\S+))?\]")
# Key-agreement files give each parameter set a curve at the top, and name sections after the sets.
_SET = re.compile(r"\[(E[A-E])( - .*)?\]")
_SET_CURVE = re.compile(r"\[Curve selected:\s*(\S+)\]")


def read(lines: Lines) -> Found:
    first: Record | None = None
    for curve, hash, record in _records(lines):
        # A lost line must not turn a record into one of another kind.
        first = first or record
        record.require(*first.fields)
        first.require(*record.fields)
        for each in _cases(curve, hash, record):
            yield curve, each


def _records(lines: Lines) -> Iterator[tuple[CurveParams, str, Record]]:
    # FIPS 186-2's files name no hash.
    curve, hash, latest_set = None, "sha1", ""
    sets: dict[str, CurveParams] = {}
    for paragraph in paragraphs(lines):
        for line, text in paragraph:
            if found := _SET.fullmatch(text):
                latest_set, curve = found[1], sets.get(found[1])
            elif found := _SET_CURVE.fullmatch(text):
                sets[latest_set] = curve_named(line, found[1])
            elif found := _CURVE_SECTION.fullmatch(text):
                curve, hash = curve_named(line, found[1]), hash_named(line, found[2] or "sha1")
            elif text.startswith("[") and not re.match(r"\[(B\.4\.|SHA|H?MAC|CCM|CMAC)", text):
                raise Damaged(line, f"unknown heading {text!r:.60}")
        # `N = 10` is the number of key pairs.
        fields = [each for each in paragraph if not re.match(r"\[|N\s*=", each[1])]
        if fields:
            record = Record.of(fields)
            if curve is None:
                raise Damaged(record.line, "no heading such as [P-256] comes before this record")
            yield curve, hash, record


def _failure(record: Record) -> str | None:
    """The reason that the file gives for a record to fail."""
    line, result = record["Result"]
    if not re.fullmatch(r"[PF]( ?\(.*\))?", result):
        raise Damaged(line, f"a Result is P or F with a reason in brackets, not {result!r:.60}")
    return result if result.startswith("F") else None


def _cases(curve: CurveParams, hash: str, record: Record) -> Iterator[Case]:
    name, hex = f"line {record.line}", Encoding(curve)

    def point(prefix: str) -> str:
        return hex.point(*record.numbers(f"{prefix}x", f"{prefix}y"))

    def scalars(*names: str) -> str:
        return hex.scalars(*record.numbers(*names))

    def agreement(key: str, own: str, peer: str, secret: str) -> Iterator[Case]:
        output = hex.elements(*record.numbers(secret))
        yield case(name, "public-key", scalars(key), output=point(own))
        yield case(name, "ecdh-cofactor", scalars(key), point(peer), output=output)

    flaw: Flaw | None
    if "dIUT" in record:
        yield from agreement("dIUT", "QIUT", "QCAVS", "ZIUT")
    elif "dsIUT" in record:
        if failure := _failure(record):
            # A changed key or secret has no known answer, but the public keys still have theirs.
            for owner in ("CAVS", "IUT"):
                flaw = "point" if f"{owner}'s Static public key" in failure else None
                yield verdict(name, "validate", point(f"Qs{owner}"), flaw=flaw)
        else:
            yield from agreement("dsIUT", "QsIUT", "QsCAVS", "Z")
    elif "Msg" in record:
        digest, signature = _digest(hash, record), scalars("R", "S")
        if "k" in record:
            yield case(name, "ecdsa-sign", scalars("d"), digest, scalars("k"), output=signature)
        flaw = "signature" if "Result" in record and _failure(record) else None
        yield verdict(name, "ecdsa-verify", point("Q"), digest, signature, flaw=flaw)
    elif "d" in record:
        yield case(name, "public-key", scalars("d"), output=point("Q"))
    elif "Qx" in record:
        failure = _failure(record)
        # Only on the Koblitz curves is NIST's "Added PT of order 2" on the curve at all.
        flaw = (
            None if not failure else "subgroup" if "order" in failure and curve.b == 1 else "point"
        )
        yield verdict(name, "validate", point("Q"), flaw=flaw)
    else:
        raise Damaged(record.line, "this is no CDH, static key-agreement, key or ECDSA record")


def _digest(hash: str, record: Record) -> str:
    message = record.data("Msg")
    # This also stops a SigGenComponent file, whose messages are digests already.
    if len(message) != _MESSAGE_BYTES:
        raise Damaged(record["Msg"][0], f"Msg has {len(message)} bytes, not {_MESSAGE_BYTES}")
    return hashlib.new(hash, message).hexdigest()
