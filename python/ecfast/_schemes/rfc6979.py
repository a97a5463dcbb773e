# SPDX-License-Identifier: MPL-2.0
"""Deterministic nonces: RFC 6979, section 3.2.

The core derives them for SHA-1, SHA-2 and SHA-3, and wipes all that it used. hashlib may have any
other function too, so for those the same steps are here in Python, where nothing can be wiped.
"""

import os
from typing import TypeAlias

from ecfast._base.values import BytesLike, as_operand
from ecfast._core import Core, Secret, Signer
from ecfast._schemes.hashes import Hash, digest_to_scalar

ExtraEntropy: TypeAlias = BytesLike | bool

_ENTROPY_BYTES = 32


def sign(
    core: Core,
    order: int,
    key: Secret,
    digest: bytes,
    hash: Hash,
    scheme: Signer = "ecdsa",
    first_key: bytes = b"",
    extra_entropy: ExtraEntropy = False,
) -> bytes:
    """Return the raw signature, made with the first candidate that the core accepts.

    `first_key` replaces the zeros that K starts as, to give another scheme nonces of its own.
    `extra_entropy` is the k' of section 3.6, and True draws it from the operating system.
    """
    if extra_entropy is False:
        extra = b""
    elif extra_entropy is True:
        extra = os.urandom(_ENTROPY_BYTES)
    else:
        extra = as_operand(extra_entropy, "extra_entropy")
    if hash.name not in core.hashes:
        return _sign_with_hashlib(core, key, digest, scheme, order, hash, first_key, extra)
    return core.sign_rfc6979(key, digest, scheme, hash.name, first_key, extra)


def _sign_with_hashlib(
    core: Core,
    key: Secret,
    digest: bytes,
    scheme: Signer,
    order: int,
    hash: Hash,
    first_key: bytes,
    extra: bytes,
) -> bytes:
    """The key and the nonce are only ever bytes here, and go nowhere but to the hash function.

    The core shifts each candidate and judges its range. HMAC is spelled out as its two hashes: the
    `hmac` module sets up a context for each of the five, which takes as long as the signature.
    """
    size, new, scalar = core.order_bytes, hash.new, key.view
    seed = digest_to_scalar(digest, order).to_bytes(size, "big") + extra
    inner, outer = hash.hmac_blocks(first_key) if first_key else hash.hmac_zero_blocks
    v = b"\x01" * hash.size
    for separator in (b"\x00", b"\x01"):
        # Fed in pieces, so that the hash reads the key where it lies and leaves no copy in Python.
        state = new(inner + v + separator)
        state.update(scalar)
        state.update(seed)
        inner, outer = hash.hmac_blocks(new(outer + state.digest()).digest())
        v = new(outer + new(inner + v).digest()).digest()

    while True:
        candidate = b""
        while len(candidate) < size:
            v = new(outer + new(inner + v).digest()).digest()
            candidate += v
        signature = core.sign(key, candidate[:size], 8 * size - order.bit_length(), digest, scheme)
        if signature is not None:
            return signature
        inner, outer = hash.hmac_blocks(new(outer + new(inner + v + b"\x00").digest()).digest())
        v = new(outer + new(inner + v).digest()).digest()
