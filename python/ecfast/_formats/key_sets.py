# SPDX-License-Identifier: MPL-2.0
"""Picks one key by its name: from a set of JWKs or COSE keys, or from a key store."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ecfast._base.errors import InvalidKey, advised
from ecfast._base.values import KeyId

_Key = TypeVar("_Key")

_MOST_NAMED = 5


def choose(
    named: Sequence[tuple[object, _Key]],
    kid: KeyId,
    kind: str,
    term: str = "kid",
    is_ours: Callable[[_Key], bool] = bool,
) -> _Key:
    """`term` is the format's word for a key's name. RFC 7517 lets keys of two types share one."""
    if kid is None and len(named) == 1:
        return named[0][1]
    names = [name for name, _ in named if isinstance(name, str | bytes)]
    shown = ", ".join(repr(each[:60]) for each in names[:_MOST_NAMED])
    shown += " and more" * (len(names) > _MOST_NAMED)
    if kid is None:
        cause = f"this file has {len(named)} {kind}s"
        if not names:
            raise InvalidKey(f"{cause}; give just one")
        choice = f"choose one by its {term}, among {shown}, with"
        raise advised(cause, f"{choice} `kid`", f"{choice} --kid, or for a peer --peer-kid")
    wanted = _as_bytes(kid)
    found = [key for name, key in named if _as_bytes(name) == wanted]
    found = list(filter(is_ours, found)) or found
    if not found:
        others = f"there are {shown}" if names else "no key has one"
        raise InvalidKey(f"no {kind} here has the {term} {kid[:60]!r}; {others}")
    if len(found) > 1:
        raise InvalidKey(f"{len(found)} keys here have the {term} {kid[:60]!r}")
    return found[0]


def _as_bytes(kid: object) -> object:
    return kid.encode(errors="surrogatepass") if isinstance(kid, str) else kid
