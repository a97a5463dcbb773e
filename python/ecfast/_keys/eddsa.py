# SPDX-License-Identifier: MPL-2.0
"""The keys of `ecfast.eddsa`."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable

from ecfast import _formats
from ecfast._base.errors import Error, InvalidPoint, InvalidSignature
from ecfast._base.threads import on_message
from ecfast._base.values import BytesLike, Password, as_bytes, as_message, pieces
from ecfast._core import Secret
from ecfast._keys.octets import OctetPrivateKey, OctetPublicKey

_DIGEST_BYTES = 64
_MAX_CONTEXT_BYTES = 255


def prehash_of(algorithm: str, message: Iterable[BytesLike]) -> bytes:
    """RFC 8032's PH, of a message in pieces."""
    if algorithm == "Ed25519":
        sha512 = hashlib.sha512()
        for piece in message:
            sha512.update(piece)
        return sha512.digest()
    shake = hashlib.shake_256()
    for piece in message:
        shake.update(piece)
    return shake.digest(_DIGEST_BYTES)


def _checked_digest(digest: BytesLike) -> bytes:
    digest = as_bytes(digest)
    if len(digest) != _DIGEST_BYTES:
        raise Error(
            f"the digest has {len(digest)} bytes; it must be {_DIGEST_BYTES} bytes "
            "of SHA-512 for Ed25519, or of SHAKE256 for Ed448"
        )
    return digest


def checked_context(context: BytesLike) -> bytes:
    context = as_bytes(context)
    if len(context) > _MAX_CONTEXT_BYTES:
        raise Error(f"a context has at most {_MAX_CONTEXT_BYTES} bytes, not {len(context)}")
    return context


class PublicKey(OctetPublicKey):
    """The canonical encoding of a point on the curve that is not of small order."""

    __slots__ = ()
    __module__ = "ecfast.eddsa"
    _MODULE = "eddsa"

    def _check(self) -> None:
        if self._core.is_eddsa_point(self._public):
            return
        if self._core.is_point_of_any_order(self._public):
            raise InvalidPoint(
                f"this {self.algorithm} key is a point of small order, so anyone could sign for it"
            )
        raise InvalidPoint(f"this is not the canonical encoding of an {self.algorithm} point")

    def to_openssh(self) -> bytes:
        """Return a line for `authorized_keys`. OpenSSH has Ed25519, but not Ed448."""
        return _formats.openssh.write_public(self._record())

    def verify(
        self,
        signature: BytesLike,
        message: BytesLike,
        *,
        context: BytesLike = b"",
        prehash: bool = False,
    ) -> None:
        """Raise InvalidSignature unless this key signed the message, with the same options.

        R must be canonical and S below the order. The equation is not multiplied by the cofactor.
        """
        if prehash:
            self._verify(signature, prehash_of(self.algorithm, pieces(message)), context, True)
        else:
            self._verify(signature, as_message(message), context, False)

    def verify_digest(
        self, signature: BytesLike, digest: BytesLike, *, context: BytesLike = b""
    ) -> None:
        """Like `verify` with `prehash`, for a message that the caller has hashed."""
        self._verify(signature, _checked_digest(digest), context, True)

    def _verify(
        self, signature: BytesLike, message: bytes, context: BytesLike, prehashed: bool
    ) -> None:
        signature, length = as_bytes(signature), 2 * len(self._public)
        inputs = signature, self._public, message, checked_context(context), prehashed
        if len(signature) != length:
            raise InvalidSignature(
                f"an {self.algorithm} signature has {length} bytes, not {len(signature)}"
            )
        if not on_message(message, self._core.eddsa_verify, *inputs):
            raise InvalidSignature("the signature does not match this key and message")


class PrivateKey(OctetPrivateKey):
    """A seed and its expansion. Both live in C memory, and are wiped when the key is freed."""

    __slots__ = ("_prepared",)
    __module__ = "ecfast.eddsa"
    _MODULE = "eddsa"
    _prepared: Secret

    def _derive(self) -> None:
        self._prepared, self._public = self._core.eddsa_prepare(self._secret)

    @classmethod
    def from_bytes(cls, name: str, seed: BytesLike) -> PrivateKey:
        """Use any 32 bytes for Ed25519, or any 57 for Ed448."""
        return cls._from_bytes(name, seed)

    def public_key(self) -> PublicKey:
        return PublicKey._of(self._algorithm, self._core, self._public)

    def to_openssh(self, *, password: Password | None = None) -> bytes:
        """Return OpenSSH's private key file, which a password encrypts."""
        return _formats.openssh.write_private(self._record(), password)

    def sign(self, message: BytesLike, *, context: BytesLike = b"", prehash: bool = False) -> bytes:
        """Return R and S. The same key, message and options give the same signature.

        `prehash` selects Ed25519ph or Ed448ph. Without it, a context that is not empty turns
        Ed25519 into Ed25519ctx.
        """
        if prehash:
            return self.sign_digest(prehash_of(self.algorithm, pieces(message)), context=context)
        inputs = self._prepared, as_message(message), checked_context(context), False
        return on_message(inputs[1], self._core.eddsa_sign, *inputs)

    def sign_digest(self, digest: BytesLike, *, context: BytesLike = b"") -> bytes:
        """Like `sign` with `prehash`, for a message that the caller has hashed.

        The digest is SHA-512's for Ed25519, and 64 bytes of SHAKE256 for Ed448.
        """
        digest, context = _checked_digest(digest), checked_context(context)
        return self._core.eddsa_sign(self._prepared, digest, context, True)
