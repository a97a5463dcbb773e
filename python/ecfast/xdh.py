# SPDX-License-Identifier: MPL-2.0
"""X25519 and X448: the key agreement of RFC 7748."""

from __future__ import annotations

from ecfast._base.errors import InvalidKey, InvalidPoint
from ecfast._base.values import BytesLike, KeyData, KeyId, Password, type_name
from ecfast._keys import loading
from ecfast._keys.octets import OctetPrivateKey, OctetPublicKey

__all__ = ["PrivateKey", "PublicKey", "load_private_key", "load_public_key"]


class PublicKey(OctetPublicKey):
    """A u coordinate. Any 32 bytes are one for X25519, and any 56 for X448."""

    __slots__ = ()
    _MODULE = "xdh"


class PrivateKey(OctetPrivateKey):
    """A key for X25519 or X448. It lives in C memory, and is wiped when it is freed."""

    __slots__ = ()
    _MODULE = "xdh"

    def _derive(self) -> None:
        self._public = self._core.xdh_public_key(self._secret)

    @classmethod
    def from_bytes(cls, name: str, data: BytesLike) -> PrivateKey:
        """Use any 32 bytes for X25519, or any 56 for X448. They need not be clamped."""
        return cls._from_bytes(name, data)

    def public_key(self) -> PublicKey:
        return PublicKey._of(self._algorithm, self._core, self._public)

    def exchange(self, peer_public: PublicKey) -> bytes:
        """Return the shared secret. One of all zeros raises InvalidPoint."""
        if not isinstance(peer_public, PublicKey):
            raise TypeError(
                f"the peer must be an ecfast.xdh.PublicKey, not {type_name(peer_public)}"
            )
        if peer_public._algorithm is not self._algorithm:
            raise InvalidKey(f"the peer's key is for {peer_public.algorithm}, not {self.algorithm}")
        shared = self._core.xdh(self._secret, peer_public._public)
        if shared is None:
            raise InvalidPoint("the secret would be all zeros, as it is for a peer of small order")
        return shared


def load_private_key(
    data: KeyData,
    password: Password | None = None,
    *,
    algorithm: str | None = None,
    kid: KeyId = None,
) -> PrivateKey:
    """As `ecfast.load_private_key`, but only for a key of this module, or of that `algorithm`."""
    key: PrivateKey = loading.private_key_of("xdh", data, password, algorithm, kid)
    return key


def load_public_key(data: KeyData, *, algorithm: str | None = None, kid: KeyId = None) -> PublicKey:
    """As `ecfast.load_public_key`, but only for a key of this module, or of that `algorithm`."""
    key: PublicKey = loading.public_key_of("xdh", data, algorithm, kid)
    return key
