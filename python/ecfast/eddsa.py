# SPDX-License-Identifier: MPL-2.0
"""Ed25519 and Ed448: the signatures of RFC 8032, with its contexts and prehashing."""

from ecfast._base.values import KeyData, KeyId, Password
from ecfast._keys import loading
from ecfast._keys.eddsa import PrivateKey, PublicKey

__all__ = ["PrivateKey", "PublicKey", "load_private_key", "load_public_key"]


def load_private_key(
    data: KeyData,
    password: Password | None = None,
    *,
    algorithm: str | None = None,
    kid: KeyId = None,
) -> PrivateKey:
    """As `ecfast.load_private_key`, but only for a key of this module, or of that `algorithm`."""
    key: PrivateKey = loading.private_key_of("eddsa", data, password, algorithm, kid)
    return key


def load_public_key(data: KeyData, *, algorithm: str | None = None, kid: KeyId = None) -> PublicKey:
    """As `ecfast.load_public_key`, but only for a key of this module, or of that `algorithm`."""
    key: PublicKey = loading.public_key_of("eddsa", data, algorithm, kid)
    return key
