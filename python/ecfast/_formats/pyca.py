# SPDX-License-Identifier: MPL-2.0
"""Keys of the optional `cryptography` package, which cross over as DER."""

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

from ecfast._errors import UnknownCurve
from ecfast._keys import PrivateKey, PublicKey
from ecfast._loading import load_private_key, load_public_key

_DER = serialization.Encoding.DER


def from_private(key: object) -> PrivateKey:
    if not isinstance(key, ec.EllipticCurvePrivateKey):
        raise TypeError(f"expected an EllipticCurvePrivateKey, not {type(key).__name__}")
    plain = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return load_private_key(key.private_bytes(_DER, *plain))


def from_public(key: object) -> PublicKey:
    if not isinstance(key, ec.EllipticCurvePublicKey):
        raise TypeError(f"expected an EllipticCurvePublicKey, not {type(key).__name__}")
    return load_public_key(key.public_bytes(_DER, serialization.PublicFormat.SubjectPublicKeyInfo))


def to_private(key: PrivateKey) -> ec.EllipticCurvePrivateKey:
    to_public(key.public_key())
    converted = serialization.load_der_private_key(key.to_der(), None)
    assert isinstance(converted, ec.EllipticCurvePrivateKey)
    return converted


def to_public(key: PublicKey) -> ec.EllipticCurvePublicKey:
    try:
        converted = serialization.load_der_public_key(key.to_der())
    except (UnsupportedAlgorithm, ValueError) as error:
        raise UnknownCurve(f"`cryptography` does not support {key.curve.name}") from error
    assert isinstance(converted, ec.EllipticCurvePublicKey)
    return converted
