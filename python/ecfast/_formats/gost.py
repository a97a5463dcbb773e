# SPDX-License-Identifier: MPL-2.0
"""How GOST keys differ in PKCS #8 and SubjectPublicKeyInfo: RFC 4491 and RFC 9215."""

from ecfast._base.errors import InvalidKey, InvalidPoint
from ecfast._base.values import reverse_each_half
from ecfast._catalogue import CurveParams
from ecfast._formats import asn1
from ecfast._formats.records import Identifiers

_GOST_2001 = "1.2.643.2.2.19"
_GOST_2012 = {32: "1.2.643.7.1.1.1.1", 64: "1.2.643.7.1.1.1.2"}
_CRYPTOPRO = [f"1.2.643.2.2.35.{n}" for n in (1, 2, 3)]
_XCH_A, _XCH_B = "1.2.643.2.2.36.0", "1.2.643.2.2.36.1"
# With the older sets, the GOST engine also names Streebog of their size.
_HASHES = dict.fromkeys([*_CRYPTOPRO, _XCH_A, _XCH_B], "1.2.643.7.1.1.2.2") | dict.fromkeys(
    ["1.2.643.7.1.2.1.2.1", "1.2.643.7.1.2.1.2.2"], "1.2.643.7.1.1.2.3"
)
_FOR_AGREEMENT = "1.2.643.2.2.98", "1.2.643.7.1.1.6.1", "1.2.643.7.1.1.6.2"

ALGORITHMS = (_GOST_2001, *_GOST_2012.values(), *_FOR_AGREEMENT)


def algorithm_of(curve: CurveParams, named: Identifiers | None) -> bytes | None:
    """Return the AlgorithmIdentifier of a key that is to be written in GOST's form."""
    usual = _GOST_2012.get(curve.field_bytes) if curve.national_scheme == "gost" else None
    named = named or Identifiers()
    algorithm, oid = named.algorithm or usual, named.curve or curve.oid
    if algorithm not in ALGORITHMS or oid is None:
        return None
    hash = asn1.write(asn1.Oid(_HASHES[oid])) if oid in _HASHES else b""
    return asn1.identifier(algorithm, named.gost_parameters or asn1.identifier(oid, hash))


def read_scalar(key: bytes, curve: CurveParams) -> bytes:
    """Return the big-endian scalar of a key in any of the forms that the GOST engine reads.

    The usual one is little-endian. CryptoPro's is masked: it is the product of several numbers.
    """
    size = curve.order_bytes
    if len(key) % size:
        number = asn1.match(int, key)
        if number is not None and 0 < number < curve.order:
            return int.to_bytes(number, size, "big")
        pair = asn1.match(asn1.GOST_KEY_PAIR, key)
        key = pair.masked if pair else asn1.match(bytes, key) or b""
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
    xy, length = asn1.read(bytes, der, "the public key"), 2 * curve.field_bytes
    if len(xy) != length:
        raise InvalidPoint(f"a GOST public key on {curve.name} has {length} bytes, not {len(xy)}")
    return b"\x04" + reverse_each_half(xy)
