# SPDX-License-Identifier: MPL-2.0
"""Picks one key of a JWK set or of a COSE_KeySet."""

from collections.abc import Mapping, Sequence
from typing import Any

from ecfast._errors import InvalidKey
from ecfast._values import KeyId

_MOST_NAMED = 5


def choose(
    entries: Sequence[object],
    kid: KeyId,
    kind: str,
    members: tuple[object, object],
    types: Sequence[object],
) -> Mapping[Any, object]:
    """`members` are the names of an entry's kid and type, and `types` are those that we read.

    RFC 7517 lets keys of different types share a kid.
    """
    id_member, type_member = members
    keys = [each for each in entries if isinstance(each, Mapping)]
    ids = [each[id_member] for each in keys if isinstance(each.get(id_member), str | bytes)]
    named = ", ".join(repr(each[:60]) for each in ids[:_MOST_NAMED])
    named += " and more" * (len(ids) > _MOST_NAMED)
    if kid is None:
        if len(entries) == len(keys) == 1:
            return keys[0]
        choice = f", or choose one by its kid: {named}" if ids else ""
        raise InvalidKey(
            f"this {kind} set has {len(entries)} entries; pass just one of its keys{choice}"
        )
    found = [each for each in keys if _as_bytes(each.get(id_member)) == _as_bytes(kid)]
    found = [each for each in found if each.get(type_member) in types] or found
    if not found:
        others = f"there are {named}" if ids else "no key has one"
        raise InvalidKey(f"no {kind} here has the kid {kid[:60]!r}; {others}")
    if len(found) > 1:
        raise InvalidKey(f"{len(found)} keys of this set have the kid {kid[:60]!r}")
    return found[0]


def _as_bytes(kid: object) -> object:
    return kid.encode(errors="surrogatepass") if isinstance(kid, str) else kid
