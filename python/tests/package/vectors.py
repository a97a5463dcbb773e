# SPDX-License-Identifier: MPL-2.0
"""Readers for the NIST CAVP and RFC 6979 files of the cryptography-vectors package."""

import base64
import functools
import re

import cryptography_vectors
from pyasn1.codec.der import decoder

from ecfast import _catalogue

_FIELD = re.compile(r"^(\w+) = (.*)$", re.MULTILINE)


def _text(path):
    with cryptography_vectors.open_vector_file(f"asymmetric/{path}", "r") as file:
        return file.read()


def _catalogue_name(name):
    return _catalogue.find("secp256k1" if name == "K-256" else name).name


@functools.cache
def cavp(path):
    """Each record's fields, with the `curve` and `hash` of the section that holds it."""
    text = _text(path)
    # Key-agreement files name a section after a parameter set, and give its curve at the top.
    for label, name in re.findall(r"\[(E[A-E])\]\s+\[Curve selected: +(\S+)\]", text):
        text = text.replace(f"[{label} - ", f"[{name},")
    _, *parts = re.split(r"^\[([PKB]-\d+)(?:,(\S+))?\]$", text, flags=re.MULTILINE)
    return [
        {"curve": _catalogue_name(name), "hash": hash, **fields}
        for name, hash, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
        for block in body.split("\n\n")
        if len(fields := dict(_FIELD.findall(block))) > 1
    ]


@functools.cache
def rfc6979():
    """The signatures of the RFC's appendix A.2, each with its `curve` and its private key `d`."""
    text = _text("ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt")
    keys = {}
    for name, body in re.findall(r"PrivateKey=(\S+)_PRIV\n-----.*\n([^-]+)", text):
        pkcs8, _ = decoder.decode(base64.b64decode(body))
        private_key, _ = decoder.decode(bytes(pkcs8[2]))
        keys[f"{name}_PRIV"] = {"curve": _catalogue_name(name), "d": bytes(private_key[1]).hex()}
    records = (dict(_FIELD.findall(block)) for block in text.split("\n\n"))
    return [record | keys[record["Key"]] for record in records if "DigestSign" in record]
