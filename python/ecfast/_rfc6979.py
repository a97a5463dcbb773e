# SPDX-License-Identifier: MPL-2.0
"""Deterministic nonces: RFC 6979, section 3.2.

The key and the nonce are only ever bytes here, and go nowhere but to HMAC. The core shifts each
candidate and judges its range.
"""

import hmac

from ecfast._core import Core, Scheme, Secret
from ecfast._hashes import Hash, digest_to_scalar


def sign(
    core: Core,
    order: int,
    key: Secret,
    digest: bytes,
    hash: Hash,
    scheme: Scheme = "ecdsa",
    first_key: bytes = b"",
) -> bytes:
    """Return the raw signature, made with the first candidate that the core accepts.

    `first_key` replaces the zeros that K starts as, to give another scheme nonces of its own.
    """
    size, name = core.order_bytes, hash.name
    reduced_digest = digest_to_scalar(digest, order).to_bytes(size, "big")

    k, v = first_key or bytes(hash.size), b"\x01" * hash.size
    for separator in (b"\x00", b"\x01"):
        # Fed in pieces, so that HMAC reads the key where it lies and leaves no copy in Python.
        mac = hmac.new(k, v + separator, name)
        mac.update(key.view)
        mac.update(reduced_digest)
        k = mac.digest()
        v = hmac.digest(k, v, name)

    while True:
        candidate = b""
        while len(candidate) < size:
            v = hmac.digest(k, v, name)
            candidate += v
        signature = core.sign(key, candidate[:size], 8 * size - order.bit_length(), digest, scheme)
        if signature is not None:
            return signature
        k = hmac.digest(k, v + b"\x00", name)
        v = hmac.digest(k, v, name)
