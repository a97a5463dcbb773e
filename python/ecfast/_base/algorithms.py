# SPDX-License-Identifier: MPL-2.0
"""The four algorithms of RFC 8410, whose keys are plain strings of bytes, and their names."""

import functools
from typing import Literal, NamedTuple, TypeAlias

Module: TypeAlias = Literal["xdh", "eddsa"]


class Algorithm(NamedTuple):
    name: str
    alias: str
    oid: str
    module: Module
    curve: str  # in `_catalogue.montgomery_entries`, and in the core
    key_bytes: int  # of a private key and of a public one


ALGORITHMS = (
    Algorithm("X25519", "Curve25519", "1.3.101.110", "xdh", "Curve25519", 32),
    Algorithm("X448", "Curve448", "1.3.101.111", "xdh", "Curve448", 56),
    Algorithm("Ed25519", "edwards25519", "1.3.101.112", "eddsa", "Curve25519", 32),
    Algorithm("Ed448", "edwards448", "1.3.101.113", "eddsa", "edwards448", 57),
)


@functools.lru_cache(maxsize=64)
def find(name: str) -> Algorithm | None:
    """Look up a dotted OID, or a name or alias in any case and punctuation."""
    plain = "".join(filter(str.isalnum, name.lower()))
    for algorithm in ALGORITHMS:
        if plain in (algorithm.name.lower(), algorithm.alias.lower()):
            return algorithm
        if name.strip() == algorithm.oid:
            return algorithm
    return None
