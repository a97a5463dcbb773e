# SPDX-License-Identifier: MPL-2.0
"""The Schnorr signatures of BIP 340, with ordinary keys on secp256k1."""

import os

from ecfast import _curve
from ecfast._base.errors import Error, InvalidKey, InvalidPoint, InvalidSignature
from ecfast._base.threads import on_message
from ecfast._base.values import BytesLike, as_bytes, as_message
from ecfast._core import Core
from ecfast._keys import PublicKey
from ecfast._keys.private import PrivateKey, expect

__all__ = ["decode_public_key", "encode_public_key", "sign", "verify"]

_CURVE = "secp256k1"
_SIZE = 32


def sign(key: PrivateKey, message: BytesLike, aux: BytesLike | None = None) -> bytes:
    """Return the 64 bytes that sign a message of any length, which is not hashed first.

    `aux` is the 32 bytes that the BIP mixes into the nonce. Without it they are fresh and random.
    """
    core, message = _core_of(expect(PrivateKey, key)), as_message(message)
    aux = os.urandom(_SIZE) if aux is None else as_bytes(aux)
    if len(aux) != _SIZE:
        raise Error(f"aux has {_SIZE} bytes, not {len(aux)}")
    signature = on_message(message, core.schnorr_sign, key._secret, key._xy, message, aux)
    assert signature is not None  # The nonce is zero with negligible probability.
    return signature


def verify(public: PublicKey | BytesLike, signature: BytesLike, message: BytesLike) -> None:
    """Raise InvalidSignature unless this key, a PublicKey or the BIP's x, signed the message."""
    signature, message = as_bytes(signature), as_message(message)
    if not isinstance(public, PublicKey):
        x = _checked_x(public)
        try:
            public = decode_public_key(x)
        except InvalidPoint as error:
            raise InvalidSignature(f"no signature is valid for this key: {error}") from None
    core = _core_of(public)
    if len(signature) != 2 * _SIZE:
        raise InvalidSignature(f"a BIP 340 signature has {2 * _SIZE} bytes, not {len(signature)}")
    if not on_message(message, core.schnorr_verify, signature, public._xy, message):
        raise InvalidSignature("the signature does not match this key and message")


def encode_public_key(public: PublicKey) -> bytes:
    """Return the BIP's form of a key, which is its x coordinate alone."""
    _core_of(expect(PublicKey, public))
    return public._xy[:_SIZE]


def decode_public_key(data: BytesLike) -> PublicKey:
    """Return the key that has this x and an even y, or raise InvalidPoint."""
    return PublicKey._from_sec1(_curve.curve(_CURVE), b"\x02" + _checked_x(data))


def _checked_x(data: BytesLike) -> bytes:
    x = as_bytes(data)
    if len(x) != _SIZE:
        raise InvalidPoint(f"a BIP 340 public key is an x of {_SIZE} bytes, not {len(x)}")
    return x


def _core_of(key: PrivateKey | PublicKey) -> Core:
    core = key._curve._core
    if core.name != _CURVE:
        raise InvalidKey(f"BIP 340 is for keys on {_CURVE}, not on {core.name}")
    return core
