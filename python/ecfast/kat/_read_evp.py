# SPDX-License-Identifier: MPL-2.0
"""RFC 6979's vectors as OpenSSL and the cryptography-vectors package hold them, for evp_test."""

import hashlib
import re

from ecfast._base.errors import Error, InvalidSignature
from ecfast._catalogue import CurveParams
from ecfast._formats.lines import parts_of, why_none
from ecfast._schemes import signature_forms
from ecfast.kat import _der
from ecfast.kat._cases import Case, Encoding, Flaw, case, verdict
from ecfast.kat._records import Damaged, Found, Lines, Record, hash_named, paragraphs

_KEY_READERS = {"PrivateKey": _der.read_private_key, "PublicKey": _der.read_public_key}


class _Keys:
    """The keys that the file has given so far."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[CurveParams, str]] = {}

    def add(self, heading: Record, pem: str) -> None:
        (kind,) = heading.fields
        try:
            if not (parts := parts_of(pem)):
                raise Error(why_none(pem))
            key = _KEY_READERS[kind](parts[0].content)
        except Error as error:
            raise Damaged(heading.line, str(error)) from None
        self._known[kind, heading[kind][1]] = key

    def get(self, kind: str, line: int, name: str) -> tuple[CurveParams, str]:
        if (kind, name) not in self._known:
            raise Damaged(line, f"no {kind} called {name!r:.60} comes before this line")
        return self._known[kind, name]


def read(lines: Lines) -> Found:
    keys = _Keys()
    for paragraph in paragraphs(lines):
        heading = Record.of(paragraph[:1])
        if heading.fields.keys() & _KEY_READERS:
            keys.add(heading, "\n".join(text for _, text in paragraph[1:]))
        elif "Title" not in heading or len(paragraph) > 1:
            yield _test(keys, Record.of(paragraph))


def _test(keys: _Keys, record: Record) -> tuple[CurveParams, Case]:
    name = f"line {record.line}"
    if "PrivPubKeyPair" in record and "Result" not in record:
        line, pair = record["PrivPubKeyPair"]
        private, _, public = pair.partition(":")
        curve, key = keys.get("PrivateKey", line, private)
        return curve, case(name, "public-key", key, output=keys.get("PublicKey", line, public)[1])

    signing = "DigestSign" in record and record["NonceType"][1] == "deterministic"
    if not signing and "DigestVerify" not in record:
        raise Damaged(record.line, "this is no key pair, deterministic DigestSign or DigestVerify")
    curve, key = keys.get("PrivateKey" if signing else "PublicKey", *record["Key"])
    hash = hash_named(*record["DigestSign" if signing else "DigestVerify"])
    quoted = re.fullmatch(r'"(.*)"', record["Input"][1])
    message = quoted[1].encode() if quoted else record.data("Input")
    try:
        der = record.data("Output")
        signature = signature_forms.decode(der, "der", Encoding(curve).order_bytes).hex()
    except InvalidSignature:
        raise Damaged(record["Output"][0], "Output is not the DER of a signature") from None
    if signing:
        return curve, case(name, "ecdsa-sign-rfc6979", key, hash, message.hex(), output=signature)
    flaw: Flaw | None = "signature" if "Result" in record else None
    digest = hashlib.new(hash, message).hexdigest()
    return curve, verdict(name, "ecdsa-verify", key, digest, signature, flaw=flaw)
