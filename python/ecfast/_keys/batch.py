# SPDX-License-Identifier: MPL-2.0
"""Verifies many signatures, on every core."""

import operator
import os
from collections.abc import Iterable
from typing import TypeAlias

from ecfast import _schemes
from ecfast._base.errors import Error, InvalidSignature
from ecfast._base.threads import map_in_threads
from ecfast._base.values import BytesLike
from ecfast._core import Core
from ecfast._keys import PublicKey
from ecfast._schemes import SchemeChoice
from ecfast._schemes.hashes import HashChoice
from ecfast._schemes.signature_forms import SignatureFormat

_Item: TypeAlias = tuple[PublicKey, BytesLike, BytesLike]

# A thread takes the GIL once for each share, and not for each signature. Shares are small enough
# for the threads to finish together, and for an interrupt to be answered.
_LARGEST_SHARE = 64
_SHARES_PER_THREAD = 4
_MOST_THREADS = 1024
_LANES = 8  # the most that a back end has; a share is a multiple of it


def verify_many(
    items: Iterable[_Item],
    *,
    hash: HashChoice = None,
    format: SignatureFormat | None = None,
    low_s: bool = False,
    scheme: SchemeChoice = None,
    threads: int | None = None,
) -> list[bool]:
    """For each (public, signature, message), return whether `public.verify` would accept it.

    The keys may be on different curves. By default there is a thread for each usable core.
    """
    count = _usable_cores() if threads is None else operator.index(threads)
    if count < 1:
        raise Error("threads must be at least 1")
    items, count = list(items), min(count, _MOST_THREADS)
    shares = count * _SHARES_PER_THREAD if count > 1 else 1
    size = min(_LARGEST_SHARE, (len(items) // (shares * _LANES) + 1) * _LANES)

    def verify_share(start: int) -> list[bool]:
        return _verify(items[start : start + size], hash, format, low_s, scheme)

    starts = range(0, len(items), size)
    if count == 1 or len(starts) < 2:
        return [valid for start in starts for valid in verify_share(start)]
    return [valid for share in map_in_threads(verify_share, starts, count) for valid in share]


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _verify(
    items: list[_Item],
    hash: HashChoice,
    format: SignatureFormat | None,
    low_s: bool,
    choice: SchemeChoice,
) -> list[bool]:
    jobs: dict[Core, dict[int, tuple[bytes, bytes, bytes]]] = {}
    results, curve = [False] * len(items), None
    for index, item in enumerate(items):
        try:
            public, signature, message = item
        except ValueError:
            raise Error(
                "an item has three parts: a public key, a signature and a message"
            ) from None
        if not isinstance(public, PublicKey):
            raise TypeError(f"an item starts with a PublicKey, not {type(public).__name__}")
        if public._curve is not curve:
            curve = public._curve
            scheme = _schemes.chosen(curve, choice)
            function, form = (
                _schemes.hash_of(scheme, curve, hash),
                _schemes.format_of(scheme, format, low_s),
            )
            records = jobs.setdefault(curve._core, {})
        try:
            if scheme == "ecdsa":  # the one that the core does in batches
                digest = function.digest(message)
                records[index] = public._decode(signature, form, low_s), public._xy, digest
            else:
                public.verify(signature, message, hash=hash, format=form, scheme=scheme)
                results[index] = True
        except InvalidSignature:
            continue

    for core, records in jobs.items():
        verdicts = core.verify_many(records.values()) if records else []
        for index, valid in zip(records, verdicts, strict=True):
            results[index] = valid
    return results
