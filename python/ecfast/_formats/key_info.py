# SPDX-License-Identifier: MPL-2.0
"""Reads keys from the DER of SEC 1, PKCS #8, SubjectPublicKeyInfo and certificates."""

from ecfast import _catalogue
from ecfast._catalogue import CurveParams, same_curve
from ecfast._errors import InvalidKey, UnknownCurve
from ecfast._formats import asn1, gost, parameters, rfc8410
from ecfast._formats.records import (
    AnyPrivateRecord,
    AnyPublicRecord,
    Identifiers,
    PrivateRecord,
    PublicRecord,
)

_EC_ALGORITHMS = (
    asn1.EC_ALGORITHM,
    "1.3.132.1.12",  # RFC 5480's id-ecDH
    "1.3.132.1.13",  # and id-ecMQV
    *(f"1.2.156.10197.1.301.{use}" for use in (1, 2, 3)),  # SM2's three schemes, as in Botan
)
_OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.113549.1.1.10": "RSA-PSS",
    "1.2.840.10040.4.1": "DSA",
    "1.2.840.113549.1.3.1": "finite-field Diffie-Hellman",
    "1.2.840.10046.2.1": "finite-field Diffie-Hellman",
    # Their public keys are not the scalar's multiple of the base point, but its inverse's.
    "1.3.36.3.3.2.5.2.1": "ECGDSA",
    "1.0.14888.3.0.5": "ECKCDSA",
}


def private_key(
    der: bytes, wanted: CurveParams | None = None, beside: bytes | None = None
) -> AnyPrivateRecord:
    """Read PKCS #8 or SEC 1. `beside` is a curve from the same file, for a key that has none."""
    outer = asn1.match(der, asn1.PKCS8_KEY) or {}
    algorithm = outer.get("algorithm")
    if algorithm and (octets := rfc8410.algorithm_of(algorithm)):
        return rfc8410.private_key(octets, outer)
    if algorithm and gost.is_only_in_name(algorithm):
        algorithm = algorithm | {"oid": asn1.EC_ALGORITHM}
    stated = [_ec_parameters(algorithm)] if algorithm else []
    if algorithm and algorithm["oid"] in gost.ALGORITHMS:
        curve = _find_curve(stated[0], wanted)
        scalar = gost.read_scalar(outer["key"], curve)
        return PrivateRecord(curve, scalar, (), _identifiers(curve, algorithm, stated[0]))

    # Hedera has the scalar alone where SEC 1's structure belongs.
    scalar = asn1.match(outer.get("key", b""), asn1.OCTETS)
    inner = (
        {"scalar": scalar}
        if scalar
        else asn1.read(outer.get("key", der), asn1.SEC1_KEY, "the private key")
    )
    stated = [each for each in (*stated, inner.get("parameters")) if each] or [beside]
    curve, *others = {_find_curve(each, wanted) for each in stated}
    if others:
        raise InvalidKey("the key names two different curves")
    points = tuple(record["point"] for record in (inner, outer) if "point" in record)
    return PrivateRecord(curve, inner["scalar"], points, _identifiers(curve, algorithm, stated[0]))


def certified(der: bytes) -> bytes:
    """Return the key of a certificate or a request. OpenSSL may append its trust settings."""
    content = asn1.read(asn1.split(der)[0], asn1.SIGNED, "the certificate")["content"]
    record = asn1.match(content, asn1.REQUEST_CONTENT) or asn1.read(
        content, asn1.CERTIFICATE_CONTENT, "the certificate"
    )
    key: bytes = record["public_key"]
    return key


def public_key(der: bytes, wanted: CurveParams | None = None) -> AnyPublicRecord:
    """Read a SubjectPublicKeyInfo."""
    record = asn1.read(der, asn1.PUBLIC_KEY, "the public key")
    algorithm, point = record["algorithm"], record["point"]
    if octets := rfc8410.algorithm_of(algorithm):
        return rfc8410.public_key(octets, point, der)
    stated = _ec_parameters(algorithm)
    curve = _find_curve(stated, wanted)
    if algorithm["oid"] in gost.ALGORITHMS:
        point = gost.read_point(point, curve)
    return PublicRecord(curve, point, _identifiers(curve, algorithm, stated))


def _identifiers(
    curve: CurveParams, algorithm: asn1.Record | None, stated: bytes | None
) -> Identifiers | None:
    """Return what must be kept to write the key as it was named. `stated` is its ECParameters."""
    oid = asn1.match(stated or b"", asn1.OID)
    if algorithm and algorithm["oid"] in gost.ALGORITHMS:
        return Identifiers(algorithm["oid"], oid, algorithm["parameters"] if oid else None)
    if algorithm and oid and curve.national_scheme == "gost":
        return Identifiers(asn1.EC_ALGORITHM, oid)
    return None if oid in (None, curve.oid) else Identifiers(curve=oid)


def _ec_parameters(algorithm: asn1.Record) -> bytes | None:
    oid, der = algorithm["oid"], algorithm.get("parameters")
    # Hedera, and some releases of OpenSSL for SM2, give the curve's OID as the algorithm.
    if _catalogue.find(oid):
        return asn1.write(oid, asn1.OID) if der in (None, asn1.NULL) else der
    if oid not in (*_EC_ALGORITHMS, *gost.ALGORITHMS):
        name = _OTHER_ALGORITHMS.get(oid, oid)
        raise InvalidKey(
            f"this is a key for {name:.80}, not for ECDSA or ECDH, nor for EdDSA or XDH"
        )
    if der in (None, asn1.NULL):
        return None
    return gost.ec_parameters(der) if oid in gost.ALGORITHMS else der


def _find_curve(der: bytes | None, wanted: CurveParams | None) -> CurveParams:
    if der is None:
        if wanted is None:
            raise InvalidKey("the key does not name its curve, so the caller must")
        return wanted
    if wanted and wanted.oid and asn1.match(der, asn1.OID) == wanted.oid:
        return wanted
    params = parameters.canonical(parameters.decode(der))
    if wanted:
        if not same_curve(params, wanted):
            raise InvalidKey(f"the key's curve is {params.name}, not {wanted.name}")
        return wanted
    if params.name == parameters.UNNAMED:
        raise UnknownCurve("the key has explicit parameters that equal those of no named curve")
    return params
