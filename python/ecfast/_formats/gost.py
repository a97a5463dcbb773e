# SPDX-License-Identifier: MPL-2.0
"""How GOST keys differ in PKCS #8 and SubjectPublicKeyInfo: RFC 4491 and RFC 9215."""

from ecfast._curve import Curve
from ecfast._errors import InvalidKey
from ecfast._formats import asn1

_ARC = "1.2.643."
_GOST_2001 = "1.2.643.2.2.19"
_GOST_2012 = {32: "1.2.643.7.1.1.1.1", 64: "1.2.643.7.1.1.1.2"}
_CRYPTOPRO_A, _CRYPTOPRO_B, _CRYPTOPRO_C = _CRYPTOPRO = [f"1.2.643.2.2.35.{n}" for n in (1, 2, 3)]
# With the older sets, the GOST engine also names Streebog of their size.
_HASHES = dict.fromkeys(_CRYPTOPRO, "1.2.643.7.1.1.2.2") | dict.fromkeys(
    ["1.2.643.7.1.2.1.2.1", "1.2.643.7.1.2.1.2.2"], "1.2.643.7.1.1.2.3"
)
# CryptoPro's XchA and XchB, and TC 26's B, C and D, are these curves under other OIDs.
_SAME_CURVE = {
    "1.2.643.2.2.36.0": _CRYPTOPRO_A,
    "1.2.643.2.2.36.1": _CRYPTOPRO_C,
    "1.2.643.7.1.2.1.1.2": _CRYPTOPRO_A,
    "1.2.643.7.1.2.1.1.3": _CRYPTOPRO_B,
    "1.2.643.7.1.2.1.1.4": _CRYPTOPRO_C,
}

ALGORITHMS = (_GOST_2001, *_GOST_2012.values())


def algorithm_of(curve: Curve) -> asn1.Record | None:
    """Return the AlgorithmIdentifier of a key on this curve, if it is one of GOST's."""
    oid = _GOST_2012.get(curve._core.field_bytes)
    if oid is None or not (curve.oid or "").startswith(_ARC):
        return None
    fields = {"curve": curve.oid, "hash": _HASHES.get(curve.oid or "")}
    return {"oid": oid, "parameters": asn1.write(fields, asn1.GOST_PARAMETERS)}


def ec_parameters(der: bytes) -> bytes:
    """Translate the parameters of a GOST algorithm into SEC 1's."""
    oid = asn1.read(der, asn1.GOST_PARAMETERS, "the GOST key's parameters")["curve"]
    return asn1.write(_SAME_CURVE.get(oid, oid), asn1.OID)


def scalar(key: bytes, size: int) -> bytes:
    """Return the big-endian scalar of a little-endian key, which older engines wrap once more."""
    inner: bytes | None = key if len(key) == size else asn1.match(key, asn1.OCTETS)
    if inner is None or len(inner) != size:
        raise InvalidKey("this GOST key is masked or damaged: it is not one little-endian number")
    return inner[::-1]
