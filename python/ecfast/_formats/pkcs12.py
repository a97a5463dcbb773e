# SPDX-License-Identifier: MPL-2.0
"""Takes the private key out of PKCS #12 (RFC 7292, RFC 9579), whatever its curve.

Writers put keys in a part of their own that is not encrypted as a whole. The encrypted parts hold
the certificates, so they stay closed, and their cipher does not matter.
"""

import hmac
import re
from collections.abc import Callable

from ecfast._errors import Error
from ecfast._formats import asn1, derivation, encryption
from ecfast._formats.derivation import Spelling
from ecfast._values import Password

_WHAT = "the PKCS #12 file"
_START = re.compile(rb"\x30(.|\x81.|\x82..|\x83...)\x02\x01\x03\x30", re.DOTALL)
_DATA = "1.2.840.113549.1.7.1"
_PLAIN_KEY, _ENCRYPTED_KEY = "1.2.840.113549.1.12.10.1.1", "1.2.840.113549.1.12.10.1.2"
_PBMAC1 = "1.2.840.113549.1.5.14"


def is_pfx(data: bytes) -> bool:
    return bool(_START.match(data))


def read_private(data: bytes, ask_password: Callable[[], Password]) -> bytes:
    """Return PKCS #8. No password is asked for if the file has the empty one."""
    pfx = asn1.read_ber(data, asn1.PFX, _WHAT)
    content = _data_of(pfx["content"])
    if content is None:
        raise Error("this PKCS #12 file is signed, and only one under a password can be read")
    parts = filter(None, map(_data_of, asn1.read_ber(content, asn1.SAFES, _WHAT)))
    bags = [bag for part in parts for bag in asn1.read_ber(part, asn1.BAGS, _WHAT)]
    keys = [bag for bag in bags if bag["oid"] in (_PLAIN_KEY, _ENCRYPTED_KEY)]
    if not keys:
        raise Error(
            "this PKCS #12 file shows no private key; `openssl pkcs12 -nokeys` takes out its "
            "certificates, which ecfast reads"
        )
    if len(keys) > 1:
        raise Error(f"this file has {len(keys)} private keys; give just one")
    password = None
    if mac := pfx.get("mac"):
        password = _accepted("", content, mac) or _accepted(ask_password(), content, mac)
        if password is None:
            raise Error("the password is wrong, or the PKCS #12 file is damaged")
    der: bytes = keys[0]["value"]
    if keys[0]["oid"] == _PLAIN_KEY:
        return der
    return encryption.decrypt(
        asn1.read_ber(der, asn1.ENCRYPTED_KEY, _WHAT), password or ask_password()
    )


def _data_of(content: asn1.Record) -> bytes | None:
    return asn1.read_ber(content["value"], asn1.OCTETS, _WHAT) if content["oid"] == _DATA else None


def _accepted(password: Password, content: bytes, mac: asn1.Record) -> Spelling | None:
    """Return the spelling of the password under which the file's MAC is right."""
    algorithm, stated = mac["digest"]["algorithm"], mac["digest"]["value"]
    for spelling in derivation.spellings(password):
        if algorithm["oid"] == _PBMAC1:
            scheme = asn1.read_ber(algorithm.get("parameters", b""), asn1.PBES2, _WHAT)
            hash = derivation.hash_named(scheme["cipher"]["oid"])
            key = derivation.of_pbes2(scheme["derivation"], spelling.plain, len(stated))
        else:
            hash = derivation.hash_named(algorithm["oid"])
            key = derivation.of_pkcs12(hash, 3, spelling.bmp, mac, min(len(stated), 64))
        if hmac.compare_digest(hmac.digest(key, content, hash), stated):
            return spelling
    return None
