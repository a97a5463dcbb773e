# SPDX-License-Identifier: MPL-2.0
"""How GOST keys differ in PKCS #8 and SubjectPublicKeyInfo: RFC 4491 and RFC 9215."""

from ecfast._catalogue import CurveParams
from ecfast._errors import InvalidKey, InvalidPoint
from ecfast._formats import asn1
from ecfast._formats.records import Identifiers
from ecfast._values import reverse_each_half

_GOST_2001 = "1.2.643.2.2.19"
_GOST_2012 = {32: "1.2.643.7.1.1.1.1", 64: "1.2.643.7.1.1.1.2"}
_CRYPTOPRO = [f"1.2.643.2.2.35.{n}" for n in (1, 2, 3)]
_XCH_A, _XCH_B = "1.2.643.2.2.36.0", "1.2.643.2.2.36.1"
# With the older sets, the GOST engine also names Streebog of their size.
_HASHES = dict.fromkeys([*_CRYPTOPRO, _XCH_A, _XCH_B], "1.2.643.7.1.1.2.2") | dict.fromkeys(
    ["1.2.643.7.1.2.1.2.1", "1.2.643.7.1.2.1.2.2"], "1.2.643.7.1.1.2.3"
)

ALGORITHMS = (_GOST_2001, *_GOST_2012.values())


def algorithm_of(curve: CurveParams, named: Identifiers) -> asn1.Record | None:
    """Return the AlgorithmIdentifier of a key that is to be written in GOST's form."""
    usual = _GOST_2012.get(curve.field_bytes) if curve.national_scheme == "gost" else None
    algorithm, oid = named.algorithm or usual, named.curve or curve.oid
    if algorithm not in ALGORITHMS or oid is None:
        return None
    stated = named.gost_parameters or asn1.write(
        {"curve": oid, "hash": _HASHES.get(oid)}, asn1.GOST_PARAMETERS
    )
    return {"oid": algorithm, "parameters": stated}


def is_only_in_name(algorithm: asn1.Record) -> bool:
    """Botan's private keys have GOST's algorithm, but the curve's bare OID and SEC 1's body."""
    bare_oid = asn1.match(algorithm.get("parameters", b""), asn1.OID)
    return algorithm["oid"] in ALGORITHMS and bare_oid is not None


def ec_parameters(der: bytes) -> bytes:
    """Translate the parameters of a GOST algorithm into SEC 1's."""
    oid = asn1.read(der, asn1.GOST_PARAMETERS, "the GOST key's parameters")["curve"]
    return asn1.write(oid, asn1.OID)


def read_scalar(key: bytes, curve: CurveParams) -> bytes:
    """Return the big-endian scalar of a key in any of the forms that the GOST engine reads.

    The usual one is little-endian. CryptoPro's is masked: it is the product of several numbers.
    """
    size = curve.order_bytes
    if len(key) % size:
        number = asn1.match(key, asn1.INTEGER)
        if number is not None and 0 < number < curve.order:
            return int.to_bytes(number, size, "big")
        with_public_key = asn1.match(key, asn1.GOST_KEY_PAIR) or {}
        key = with_public_key.get("masked") or asn1.match(key, asn1.OCTETS) or b""
    if not key or len(key) % size:
        raise InvalidKey(f"this GOST key is damaged: it is not made of numbers of {size} bytes")
    if len(key) == size:
        return key[::-1]
    product = 1
    for start in range(0, len(key), size):
        product = product * int.from_bytes(key[start : start + size], "little") % curve.order
    return product.to_bytes(size, "big")


def read_point(der: bytes, curve: CurveParams) -> bytes:
    """Return the uncompressed SEC 1 form of a public key."""
    xy, length = asn1.read(der, asn1.OCTETS, "the public key"), 2 * curve.field_bytes
    if len(xy) != length:
        raise InvalidPoint(f"a GOST public key on {curve.name} has {length} bytes, not {len(xy)}")
    return b"\x04" + reverse_each_half(xy)


def write_point(uncompressed: bytes) -> bytes:
    return asn1.write(reverse_each_half(uncompressed[1:]), asn1.OCTETS)
