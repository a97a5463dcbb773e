# SPDX-License-Identifier: MPL-2.0
"""Takes a private key out of PKCS #12 (RFC 7292, RFC 9579), whatever its curve.

Writers put keys in a part of their own that is not encrypted as a whole. The encrypted parts hold
the certificates, so they stay closed, and their cipher does not matter.
"""

import hashlib
import hmac
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ecfast._base.errors import Error
from ecfast._base.values import Password
from ecfast._formats import asn1, encryption, key_sets
from ecfast._formats.budget import ELEMENTS, Budget
from ecfast._formats.ciphers import WrongPassword
from ecfast._formats.derivation import bmp_spellings, hash_named, of_pbes2, of_pkcs12
from ecfast._formats.records import Request

_WHAT = "the PKCS #12 file"
_DATA = "1.2.840.113549.1.7.1"
_PLAIN_KEY, _ENCRYPTED_KEY = "1.2.840.113549.1.12.10.1.1", "1.2.840.113549.1.12.10.1.2"
_FRIENDLY_NAME = "1.2.840.113549.1.9.20"
_PBMAC1 = "1.2.840.113549.1.5.14"
_SHORTEST_MAC_KEY = 20  # RFC 9579 wants the length stated, and OpenSSL refuses less than this


def read_private(data: bytes, request: Request) -> bytes:
    """Return PKCS #8. No password is asked for if the file has the empty one."""
    budget = Budget()
    pfx = asn1.read(asn1.PFX, data, _WHAT, budget, is_last=False)
    if (content := _data_of(pfx.content, budget)) is None:
        raise Error("this PKCS #12 file is signed, and only one under a password can be read")
    if not (keys := list(_keys(content, budget))):
        raise Error(
            "this PKCS #12 file shows no private key; `openssl pkcs12 -nokeys` takes out its "
            "certificates, which ecfast reads"
        )
    # keytool keeps an alias in lower case, whatever was typed.
    kid = request.kid.lower() if request.kid else request.kid
    oid, key = key_sets.choose(keys, kid, "private key", "alias")

    failure = "the password is wrong, or the PKCS #12 file is damaged"
    for password in _passwords(request):
        if pfx.mac is None or _has_mac(content, pfx.mac, password, budget):
            if oid == _PLAIN_KEY:
                return key
            with suppress(WrongPassword):
                return encryption.decrypt(key, password, budget)
            if pfx.mac:
                failure = (
                    "the password opens this PKCS #12 file, but its key has another one; "
                    "take the key out with `openssl pkcs12 -twopass -nocerts`"
                )
    raise Error(failure)


def _passwords(request: Request) -> Iterator[Password]:
    if request.password is None:
        yield ""
    yield request.some_password()


def _elements(der: bytes, budget: Budget) -> Iterator[list[asn1.TLV]]:
    """Return the fields of each member. Few writers sort a SET, so it is read as a SEQUENCE."""
    for each in asn1.read(asn1.RECORDS, asn1.sequence(b"\x30", der[1:]), _WHAT, budget).all:
        budget.spend(ELEMENTS)
        yield each


def _oid_and_value(fields: list[asn1.TLV]) -> tuple[str, bytes]:
    """For a ContentInfo, a bag or an attribute. The value is inside a tag or a SET."""
    return asn1.identified(fields[:1], _WHAT)[0], b"".join(each.data for each in fields[1:2])


def _data_of(fields: list[asn1.TLV], budget: Budget) -> bytes | None:
    oid, value = _oid_and_value(fields)
    return asn1.read(bytes, value, _WHAT, budget) if oid == _DATA else None


def _keys(content: bytes, budget: Budget) -> Iterator[tuple[str | None, tuple[str, bytes]]]:
    """Return the alias of each, and its bag's OID and value."""
    for bags in filter(None, (_data_of(safe, budget) for safe in _elements(content, budget))):
        for fields in _elements(bags, budget):
            oid, value = _oid_and_value(fields)
            if oid in (_PLAIN_KEY, _ENCRYPTED_KEY):
                attributes = _elements(asn1.der_of(fields[2]), budget) if fields[2:] else ()
                name = dict(map(_oid_and_value, attributes)).get(_FRIENDLY_NAME)
                wide = name and bytes(asn1.read(asn1.TLV, name, _WHAT, budget).data)
                yield wide.decode("utf-16-be", "replace").lower() if wide else None, (oid, value)


def _has_mac(content: bytes, mac: Any, password: Password, budget: Budget) -> bool:
    oid, parameters = asn1.identified(mac.digest.algorithm, _WHAT)
    scheme = asn1.read(asn1.SCHEME, parameters, _WHAT) if oid == _PBMAC1 else None
    hash = hash_named(asn1.identified(scheme.use, _WHAT)[0] if scheme else oid)
    if len(tag := mac.digest.value) != (size := hashlib.new(hash).digest_size):
        raise Error(f"this PKCS #12 file is damaged: its MAC by {hash} does not have {size} bytes")
    if scheme is None:
        costs = mac.salt, 1 if mac.iterations is None else mac.iterations, size, budget
        keys = (of_pkcs12(hash, 3, each, *costs) for each in bmp_spellings(password))
        return any(hmac.compare_digest(hmac.digest(k, content, hash), tag) for k in keys)
    key = of_pbes2(*asn1.identified(scheme.derivation, _WHAT), password, None, budget)
    if len(key) < _SHORTEST_MAC_KEY:
        raise Error(f"this file's MAC has a key of under {_SHORTEST_MAC_KEY} bytes")
    return hmac.compare_digest(hmac.digest(key, content, hash), tag)
