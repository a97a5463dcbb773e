# SPDX-License-Identifier: MPL-2.0
"""Writes keys as SEC 1, PKCS #8 and SubjectPublicKeyInfo, byte for byte as OpenSSL does.

For one curve, the DER around a key is always the same, so it is made once, around zeros. With `pem`
false, each function returns DER.
"""

import functools
from dataclasses import replace

from ecfast._base.algorithms import Algorithm
from ecfast._base.der import element
from ecfast._base.errors import Error, quoted
from ecfast._base.values import Password, reverse_each_half
from ecfast._catalogue import CurveParams
from ecfast._formats import asn1, encryption, gost, parameters
from ecfast._formats.records import Group, Identifiers, Record
from ecfast._formats.text import write_pem


def key_info(algorithm: bytes, point: bytes) -> bytes:
    return asn1.sequence(algorithm, asn1.write(asn1.BitString(point, 0)))


def pkcs8(algorithm: bytes, inner: bytes) -> bytes:
    """Without the public key: OpenSSL 3.0 cannot read the version that has room for it."""
    return asn1.sequence(asn1.write(0), algorithm, asn1.write(inner))


def public_key(key: Record, pem: bool, explicit: bool = False) -> bytes:
    point = key.publics[0]
    start, has_gost_form = public_start(key.curve, key.identifiers, explicit, len(point))
    der = start + (reverse_each_half(point[1:]) if has_gost_form else point)
    return write_pem(b"PUBLIC KEY", der) if pem else der


def private_key(
    key: Record, pem: bool, password: Password | None, format: str = "pkcs8", explicit: bool = False
) -> bytes:
    """A point must be uncompressed."""
    if format not in ("pkcs8", "sec1"):
        raise Error(f"unknown key format {quoted(format)}; use 'pkcs8' or 'sec1'")
    assert key.private is not None
    start, step, middle = _private_frame(key.curve, key.identifiers, explicit, format == "sec1")
    der = start + key.private[::step] + (middle and middle + key.publics[0])
    label = b"EC PRIVATE KEY" if format == "sec1" else b"PRIVATE KEY"
    if password is not None:
        if format == "sec1":
            raise Error("only the format 'pkcs8' takes a password")
        der, label = encryption.encrypt(der, password), b"ENCRYPTED PRIVATE KEY"
    return write_pem(label, der) if pem else der


@functools.lru_cache(maxsize=128)
def public_start(
    curve: Group, named: Identifiers | None, explicit: bool, size: int
) -> tuple[bytes, bool]:
    """Also say if it has GOST's form, which has room for no compressed point or explicit curve."""
    if isinstance(curve, Algorithm):
        return key_info(asn1.identifier(curve.oid), bytes(size))[:-size], False
    if size > 1 + curve.field_bytes and not explicit and (own := gost.algorithm_of(curve, named)):
        return key_info(own, asn1.write(bytes(size - 1)))[: 1 - size], True
    algorithm = asn1.identifier(asn1.EC_ALGORITHM, _stated(curve, named, explicit))
    return key_info(algorithm, bytes(size))[:-size], False


@functools.lru_cache(maxsize=128)
def _private_frame(
    curve: Group, named: Identifiers | None, explicit: bool, is_sec1: bool
) -> tuple[bytes, int, bytes]:
    """Return what precedes the key, the order of its bytes, and what leads to a point after it."""
    size = curve.key_bytes if isinstance(curve, Algorithm) else curve.order_bytes
    if isinstance(curve, Algorithm):
        return pkcs8(asn1.identifier(curve.oid), asn1.write(bytes(size)))[:-size], 1, b""
    if not (is_sec1 or explicit) and (own := gost.algorithm_of(curve, named)):
        return pkcs8(own, bytes(size))[:-size], -1, b""
    stated, point = _stated(curve, named, explicit), bytes(1 + 2 * curve.field_bytes)
    after = element(0xA0, stated) if is_sec1 else b""
    after += element(0xA1, asn1.write(asn1.BitString(point, 0)))
    der = asn1.sequence(asn1.write(1), asn1.write(bytes(size)), after)
    der = der if is_sec1 else pkcs8(asn1.identifier(asn1.EC_ALGORITHM, stated), der)
    return der[: -len(after) - size], 1, after[: -len(point)]


def _stated(curve: CurveParams, named: Identifiers | None, explicit: bool) -> bytes:
    oid = (named and named.curve) or curve.oid
    return parameters.encode(replace(curve, oid=oid), explicit=explicit)
