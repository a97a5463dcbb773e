# SPDX-License-Identifier: MPL-2.0
"""Writes keys as SEC 1, PKCS #8 and SubjectPublicKeyInfo, byte for byte as OpenSSL does."""

from dataclasses import replace
from typing import NamedTuple

from ecfast._catalogue import CurveParams
from ecfast._errors import Error, quoted
from ecfast._formats import asn1, encryption, gost, parameters
from ecfast._formats.records import (
    Identifiers,
    OctetPrivateRecord,
    OctetPublicRecord,
    PrivateRecord,
    PublicRecord,
)
from ecfast._formats.text import write_pem
from ecfast._values import Password


class Encoded(NamedTuple):
    label: str
    der: bytes

    @property
    def pem(self) -> bytes:
        return write_pem(self.label, self.der)


def public_key(key: PublicRecord, explicit: bool) -> Encoded:
    """GOST's form has room for neither a compressed point nor explicit parameters."""
    named, point = key.identifiers or Identifiers(), key.point
    if point[0] == 4 and not explicit and (algorithm := gost.algorithm_of(key.curve, named)):
        point = gost.write_point(point)
    else:
        algorithm = _algorithm(key.curve, named, explicit)
    return _key_info(algorithm, point)


def octet_public_key(key: OctetPublicRecord) -> Encoded:
    return _key_info({"oid": key.algorithm.oid}, key.public)


def _key_info(algorithm: asn1.Record, point: bytes) -> Encoded:
    record = {"algorithm": algorithm, "point": point}
    return Encoded("PUBLIC KEY", asn1.write(record, asn1.PUBLIC_KEY))


def private_key(
    key: PrivateRecord, format: str, password: Password | None, explicit: bool
) -> Encoded:
    named = key.identifiers or Identifiers()
    if format == "sec1":
        if password is not None:
            raise Error("only the format 'pkcs8' takes a password")
        return Encoded("EC PRIVATE KEY", _sec1(key, _ec_parameters(key.curve, named, explicit)))
    if format != "pkcs8":
        raise Error(f"unknown key format {quoted(format)}; use 'pkcs8' or 'sec1'")
    if not explicit and (algorithm := gost.algorithm_of(key.curve, named)):
        inner = key.scalar[::-1]
    else:
        algorithm, inner = _algorithm(key.curve, named, explicit), _sec1(key, None)
    return _pkcs8(algorithm, inner, password)


def octet_private_key(key: OctetPrivateRecord, password: Password | None) -> Encoded:
    """Without the public key: OpenSSL 3.0 cannot read the version that has room for it."""
    return _pkcs8({"oid": key.algorithm.oid}, asn1.write(key.private, asn1.OCTETS), password)


def _pkcs8(algorithm: asn1.Record, inner: bytes, password: Password | None) -> Encoded:
    der = asn1.write({"version": 0, "algorithm": algorithm, "key": inner}, asn1.PKCS8_KEY)
    if password is None:
        return Encoded("PRIVATE KEY", der)
    return Encoded("ENCRYPTED PRIVATE KEY", encryption.encrypt(der, password))


def _ec_parameters(curve: CurveParams, named: Identifiers, explicit: bool) -> bytes:
    return parameters.encode(replace(curve, oid=named.curve or curve.oid), explicit=explicit)


def _algorithm(curve: CurveParams, named: Identifiers, explicit: bool) -> asn1.Record:
    return {"oid": asn1.EC_ALGORITHM, "parameters": _ec_parameters(curve, named, explicit)}


def _sec1(key: PrivateRecord, stated: bytes | None) -> bytes:
    record = {"version": 1, "scalar": key.scalar, "parameters": stated, "point": key.points[0]}
    return asn1.write(record, asn1.SEC1_KEY)
