# SPDX-License-Identifier: MPL-2.0
"""The keys of `ecfast.xdh`."""

from __future__ import annotations

from ecfast._base.errors import InvalidKey, InvalidPoint
from ecfast._base.values import BytesLike, type_name
from ecfast._keys.octets import OctetPrivateKey, OctetPublicKey


class PublicKey(OctetPublicKey):
    """A u coordinate. Any 32 bytes are one for X25519, and any 56 for X448."""

    __slots__ = ()
    __module__ = "ecfast.xdh"
    _MODULE = "xdh"


class PrivateKey(OctetPrivateKey):
    """A key for X25519 or X448. It lives in C memory, and is wiped when it is freed."""

    __slots__ = ()
    __module__ = "ecfast.xdh"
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
