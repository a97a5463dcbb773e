# SPDX-License-Identifier: MPL-2.0
"""Keys of the `cryptography` package, which cross over as DER."""

from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, x448, x25519

from ecfast._base.errors import UnknownCurve
from ecfast._formats import key_info
from ecfast._formats.encryption import plain_pkcs8
from ecfast._formats.records import Half, Record

# By the module that has such keys here, with None for the package itself.
_FAMILIES = {
    None: {"EllipticCurve": ec},
    "xdh": {"X25519": x25519, "X448": x448},
    "eddsa": {"Ed25519": ed25519, "Ed448": ed448},
}


def from_key(key: Any, half: Half, module: str | None = None) -> Record:
    """Return the record of a key that must be one for that module."""
    homes = {f"{name}{half.title()}Key": home for name, home in _FAMILIES[module].items()}
    if not any(isinstance(key, getattr(home, name)) for name, home in homes.items()):
        raise TypeError(f"expected an {' or '.join(homes)}, not {type(key).__name__}")
    if half == "private":
        return key_info.pkcs8(plain_pkcs8(key))
    form = serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
    return key_info.public_key(key.public_bytes(*form), None)


def to_key(der: bytes, curve_name: str, *, private: bool) -> Any:
    """`cryptography` knows each curve by its usual OID alone, which `der` must have."""
    try:
        if private:
            return serialization.load_der_private_key(der, None)
        return serialization.load_der_public_key(der)
    except (UnsupportedAlgorithm, ValueError) as error:
        raise UnknownCurve(f"`cryptography` does not support {curve_name}") from error
