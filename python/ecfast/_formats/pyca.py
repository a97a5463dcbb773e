# SPDX-License-Identifier: MPL-2.0
"""Keys of the optional `cryptography` package, which cross over as DER or as bare bytes."""

from dataclasses import replace
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, x448, x25519

from ecfast._algorithms import ALGORITHMS, Algorithm, Module
from ecfast._errors import UnknownCurve
from ecfast._formats import key_info, writing
from ecfast._formats.extras import plain_pkcs8
from ecfast._formats.records import (
    OctetPrivateRecord,
    OctetPublicRecord,
    PrivateRecord,
    PublicRecord,
)

_PRIVATE_CLASSES: dict[str, Any] = {
    "X25519": x25519.X25519PrivateKey,
    "X448": x448.X448PrivateKey,
    "Ed25519": ed25519.Ed25519PrivateKey,
    "Ed448": ed448.Ed448PrivateKey,
}
_PUBLIC_CLASSES: dict[str, Any] = {
    "X25519": x25519.X25519PublicKey,
    "X448": x448.X448PublicKey,
    "Ed25519": ed25519.Ed25519PublicKey,
    "Ed448": ed448.Ed448PublicKey,
}


def from_private(key: object) -> PrivateRecord:
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise TypeError(f"expected an EllipticCurvePrivateKey, not {type(key).__name__}")
    record = key_info.private_key(plain_pkcs8(key))
    assert isinstance(record, PrivateRecord)
    return record


def from_public(key: object) -> PublicRecord:
    if not isinstance(key, ec.EllipticCurvePublicKey):
        raise TypeError(f"expected an EllipticCurvePublicKey, not {type(key).__name__}")
    form = serialization.PublicFormat.SubjectPublicKeyInfo
    record = key_info.public_key(key.public_bytes(serialization.Encoding.DER, form))
    assert isinstance(record, PublicRecord)
    return record


def to_private(key: PrivateRecord) -> ec.EllipticCurvePrivateKey:
    to_public(PublicRecord(key.curve, key.points[0]))
    der = writing.private_key(replace(key, identifiers=None), "pkcs8", None, explicit=False).der
    converted = serialization.load_der_private_key(der, None)
    assert isinstance(converted, ec.EllipticCurvePrivateKey)
    return converted


def to_public(key: PublicRecord) -> ec.EllipticCurvePublicKey:
    """`cryptography` knows each curve by its usual OID alone."""
    der = writing.public_key(replace(key, identifiers=None), explicit=False).der
    try:
        converted = serialization.load_der_public_key(der)
    except (UnsupportedAlgorithm, ValueError) as error:
        raise UnknownCurve(f"`cryptography` does not support {key.curve.name}") from error
    assert isinstance(converted, ec.EllipticCurvePublicKey)
    return converted


def _algorithm_of(key: object, classes: dict[str, Any], module: Module) -> Algorithm:
    allowed = [each for each in ALGORITHMS if each.module == module]
    for algorithm in allowed:
        if isinstance(key, classes[algorithm.name]):
            return algorithm
    expected = " or ".join(classes[each.name].__name__ for each in allowed)
    raise TypeError(f"expected an {expected}, not {type(key).__name__}")


def from_octet_private(key: Any, module: Module) -> OctetPrivateRecord:
    return OctetPrivateRecord(_algorithm_of(key, _PRIVATE_CLASSES, module), key.private_bytes_raw())


def from_octet_public(key: Any, module: Module) -> OctetPublicRecord:
    return OctetPublicRecord(_algorithm_of(key, _PUBLIC_CLASSES, module), key.public_bytes_raw())


def to_octet_private(key: OctetPrivateRecord) -> object:
    return _PRIVATE_CLASSES[key.algorithm.name].from_private_bytes(key.private)


def to_octet_public(key: OctetPublicRecord) -> object:
    return _PUBLIC_CLASSES[key.algorithm.name].from_public_bytes(key.public)
