# SPDX-License-Identifier: MPL-2.0
"""The oblivious pseudorandom function of RFC 9497, with the suite P256-SHA256.

A client learns a keyed hash of its input. The server holds the key, and learns neither.
"""

import hashlib

import ecfast
from ecfast import Point, Scalar

CURVE = ecfast.curve("P-256")
CONTEXT = b"OPRFV1-\x00-P256-SHA256"


def with_length(data: bytes) -> bytes:
    return len(data).to_bytes(2, "big") + data


def derive_key(seed: bytes, info: bytes) -> Scalar:
    inputs = (seed + with_length(info) + bytes([counter]) for counter in range(256))
    keys = (CURVE.hash_to_scalar(each, dst=b"DeriveKeyPair" + CONTEXT) for each in inputs)
    return next(key for key in keys if key)


def received(data: bytes) -> Point:
    """Going through PublicKey refuses the identity, as the RFC asks."""
    return ecfast.PublicKey.from_bytes(CURVE, data).point


def blind(secret: bytes, mask: Scalar) -> bytes:
    point = CURVE.hash_to_curve(secret, dst=b"HashToGroup-" + CONTEXT)
    return (mask * point).to_bytes(compressed=True)


def evaluate(key: Scalar, blinded: bytes) -> bytes:
    return (key * received(blinded)).to_bytes(compressed=True)


def finalize(secret: bytes, mask: Scalar, evaluated: bytes) -> bytes:
    point = (mask.inverse() * received(evaluated)).to_bytes(compressed=True)
    return hashlib.sha256(with_length(secret) + with_length(point) + b"Finalize").digest()


if __name__ == "__main__":
    server_key, client_mask = derive_key(b"\xa3" * 32, b"test key"), CURVE.random_scalar()
    answer = evaluate(server_key, blind(b"\0", client_mask))
    print(finalize(b"\0", client_mask, answer).hex())
