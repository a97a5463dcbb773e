# SPDX-License-Identifier: MPL-2.0
"""Reads keys from SEC 1, PKCS #8, SubjectPublicKeyInfo, certificates and requests."""

import functools
from typing import Any, NamedTuple

from ecfast import _catalogue
from ecfast._base import algorithms
from ecfast._base.algorithms import Algorithm
from ecfast._base.errors import Error, UnknownCurve, advised
from ecfast._catalogue import CurveParams, same_curve
from ecfast._formats import asn1, gost, parameters, writing
from ecfast._formats.records import Identifiers, Record

_EC_ALGORITHMS = (
    asn1.EC_ALGORITHM,
    "1.3.132.1.12",  # RFC 5480's id-ecDH
    "1.3.132.1.13",  # and id-ecMQV
    *(f"1.2.156.10197.1.301.{use}" for use in (1, 2, 3)),  # SM2's three schemes, as in Botan
    *gost.ALGORITHMS,
)
_OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.113549.1.1.10": "RSA-PSS",
    "1.2.840.10040.4.1": "DSA",
    **dict.fromkeys(["1.2.840.113549.1.3.1", "1.2.840.10046.2.1"], "finite-field Diffie-Hellman"),
    "1.2.643.2.2.20": "GOST R 34.10-94, which has no curve",
    **{f"2.16.840.1.101.3.4.3.{number}": "ML-DSA" for number in range(17, 20)},
    **{f"2.16.840.1.101.3.4.3.{number}": "SLH-DSA" for number in range(20, 32)},
    **{f"2.16.840.1.101.3.4.4.{number}": "ML-KEM" for number in range(1, 4)},
    # Their public keys are not the scalar's multiple of the base point, but its inverse's.
    "1.3.36.3.3.2.5.2.1": "ECGDSA",
    "1.0.14888.3.0.5": "ECKCDSA",
}
# In DER, a public key of RFC 8410 has just one way to start.
_OCTET_FORMS = {
    (writing.public_start(each, None, False, each.key_bytes)[0], each.key_bytes): each
    for each in algorithms.ALGORITHMS
}
(_START,) = {len(start) for start, _ in _OCTET_FORMS}
_PRIVATE = "the private key"


class _Named(NamedTuple):
    """What an AlgorithmIdentifier says. The curve is None if it leaves that to the key."""

    curve: Any = None
    identifiers: Identifiers | None = None
    has_gost_form: bool = False


def signed(der: bytes, wanted: CurveParams | None, format: str) -> Record:
    """Read a certificate or a request. A chain may follow it, or OpenSSL's settings of trust."""
    fields = asn1.read(asn1.SIGNED, der, what := f"the {format}", is_last=False).fields
    # Before a request's key are its version and subject. A certificate has four fields more, but
    # may leave out its version.
    at = 2 if format == "request" else 6 if fields and fields[0].tag_bytes == b"\xa0" else 5
    if len(fields) <= at:
        raise asn1.malformed(what)
    return public_key(asn1.der_of(fields[at]), wanted, what)


def public_key(der: bytes, wanted: CurveParams | None, what: str = "the public key") -> Record:
    if algorithm := _OCTET_FORMS.get((der[:_START], len(der) - _START)):
        return Record(algorithm, (der[_START:],))
    info = asn1.read(asn1.PUBLIC_KEY, der, what)
    curve, identifiers, has_gost_form = _named(asn1.der_of(info.algorithm), wanted)
    curve, point = curve or _given(wanted), asn1.whole_bytes(info.point)
    point = gost.read_point(point, curve) if has_gost_form else point
    return Record(curve, (point,), None, identifiers)


def pkcs8(der: bytes, wanted: CurveParams | None = None, beside: bytes = b"") -> Record:
    """`beside` is a curve from the same file, for a key that has none."""
    outer = asn1.read(asn1.PKCS8_KEY, der, _PRIVATE)
    named, key = _named(asn1.der_of(outer.algorithm), wanted), outer.key
    publics = () if outer.point is None else (asn1.whole_bytes(outer.point),)
    if named.has_gost_form:
        curve = named.curve or _given(wanted)
        return Record(curve, (), gost.read_scalar(key, curve), named.identifiers)
    is_octets = isinstance(named.curve, Algorithm)
    if is_octets and len(key) == named.curve.key_bytes:  # a writer left out the inner string
        return Record(named.curve, publics, key)
    if is_octets or key.startswith(b"\x04"):  # Hedera has the scalar alone on any curve
        key = asn1.read(bytes, key, _PRIVATE)
        return Record(named.curve or _given(wanted), publics, key, named.identifiers)
    record = sec1(key, wanted, beside, named)
    record.publics += publics
    return record


def sec1(
    der: bytes, wanted: CurveParams | None, beside: bytes, outer: _Named | None = None
) -> Record:
    key = asn1.read(asn1.SEC1_KEY, der, _PRIVATE)
    curve, identifiers, _ = outer or _Named()
    if stated := b"".join(map(asn1.der_of, key.parameters or ())) or (b"" if curve else beside):
        inner = _named_by_parameters(stated, wanted)
        if curve and curve != inner.curve:
            raise Error("the key names two different curves")
        curve, identifiers = inner.curve, identifiers if curve else inner.identifiers
    publics = () if key.point is None else (asn1.whole_bytes(key.point),)
    return Record(curve or _given(wanted), publics, key.scalar, identifiers)


# Few identifiers are in use, and to look one up costs several times what the rest of a key does.
@functools.lru_cache(maxsize=32)
def _named(identifier: bytes, wanted: CurveParams | None) -> _Named:
    oid, stated = asn1.identified(identifier, "the key's algorithm")
    stated = b"" if stated == asn1.NULL else stated
    if algorithm := algorithms.find(oid):
        if stated:
            raise Error(f"this key has parameters, and {algorithm.name} takes none")
        return _Named(algorithm)
    if _catalogue.find(oid):  # as Hedera has it, and some releases of OpenSSL for SM2
        stated = stated or asn1.write(asn1.Oid(oid))
    elif oid not in _EC_ALGORITHMS:
        name = _OTHER_ALGORITHMS.get(oid, oid)
        raise Error(f"this is a key for {name:.80}, not for ECDSA or ECDH, nor for EdDSA or XDH")
    if not stated:
        return _Named(None, Identifiers(oid), True) if oid in gost.ALGORITHMS else _Named()
    # Botan's private keys have GOST's algorithm, but the curve's bare OID and SEC 1's body.
    if (curve_oid := asn1.oid_of(stated)) is None and oid in gost.ALGORITHMS:
        set_oid = asn1.identified(stated, "the GOST key's list of parameters")[0]
        curve = _named_by_parameters(asn1.write(asn1.Oid(set_oid)), wanted).curve
        return _Named(curve, Identifiers(oid, set_oid, stated), True)
    named = _named_by_parameters(stated, wanted)
    if curve_oid and named.curve.national_scheme == "gost":
        return _Named(named.curve, Identifiers(asn1.EC_ALGORITHM, curve_oid))
    return named


@functools.lru_cache(maxsize=32)
def _named_by_parameters(der: bytes, wanted: CurveParams | None) -> _Named:
    """For SEC 1's ECParameters."""
    oid = asn1.oid_of(der)
    curve = wanted if wanted and oid and oid == wanted.oid else parameters.decode(der, wanted)
    if curve.name == parameters.UNNAMED and not wanted:
        raise UnknownCurve(parameters.NO_NAME)
    curve = wanted if wanted and same_curve(curve, wanted) else parameters.canonical(curve)
    return _Named(curve, None if oid in (None, curve.oid) else Identifiers(curve=oid))


def _given(wanted: CurveParams | None) -> CurveParams:
    if wanted is None:
        raise advised("the key does not name its curve", "pass `curve`", "add --curve")
    return wanted
