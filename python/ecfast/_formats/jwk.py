# SPDX-License-Identifier: MPL-2.0
"""JSON Web Keys: RFC 7517, RFC 7518, RFC 8037 and RFC 8812."""

import base64
import json
from collections.abc import Mapping

from ecfast import _catalogue
from ecfast._base import algorithms
from ecfast._base.algorithms import Algorithm
from ecfast._base.errors import Error, InvalidKey
from ecfast._formats import key_sets
from ecfast._formats.records import Record, Request, from_numbers
from ecfast._formats.text import MAX_BYTES, from_base64

# Azure Key Vault adds the suffix for a key that stays in its hardware.
_TYPES = ("EC", "OKP", "EC-HSM", "OKP-HSM")
_KEY_MEMBERS = ("kty", "crv", "x", "y", "d", "kid")
_NAMES = {f"secp{bits}r1": f"P-{bits}" for bits in (256, 384, 521)} | {"secp256k1": "secp256k1"}


def write(key: Record) -> dict[str, str]:
    is_okp, name = isinstance(key.curve, Algorithm), key.curve.name
    if not (is_okp or name in _NAMES):
        raise Error(f"JWK has no name for {name}, only {', '.join(_NAMES.values())}")
    return {"kty": "OKP" if is_okp else "EC", "crv": _NAMES.get(name, name)} | {
        member: base64.urlsafe_b64encode(number).decode().rstrip("=")
        for member, number in zip("xyd", key.numbers(), strict=True)
        if number
    }


def parse(text: str) -> Mapping[str, object]:
    """Read a text that starts with a brace or a bracket. An array stands for a set."""
    try:
        members: dict[str, object] | list[object] = json.loads(text, object_pairs_hook=_distinct)
    except json.JSONDecodeError as error:
        problem = f"{error.msg} at line {error.lineno}"
    except InvalidKey:
        raise
    except (ValueError, RecursionError):
        problem = "a number is too long, or the nesting too deep"
    else:
        return {"keys": members} if isinstance(members, list) else members
    raise InvalidKey(f"this is not valid JSON: {problem}")


def _distinct(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Readers differ on which of two members with one name counts."""
    members = dict(pairs)
    if any(members[name] != value for name, value in pairs if name in _KEY_MEMBERS):
        raise InvalidKey("this JWK gives one of its members twice")
    return members


def read(members: Mapping[str, object], request: Request) -> Record:
    """Read a key, or one of a set. Azure and ACME have theirs in the member "key" or "jwk"."""
    entries = members.get("keys")
    if not isinstance(entries, list):
        inner = None if "kty" in members else members.get("key", members.get("jwk"))
        entries = [inner if isinstance(inner, Mapping) else members]
    named = [(each.get("kid"), each) for each in entries if isinstance(each, Mapping)]
    members = key_sets.choose(named, request.kid, "JWK", is_ours=lambda x: x.get("kty") in _TYPES)
    if (kind := _text(members, "kty")) not in _TYPES:
        found = "an RSA key" if "RSA" in kind else "no key for ECDSA or ECDH, nor for EdDSA or XDH"
        raise InvalidKey(f"this JWK is {found}: its 'kty' is {kind[:20]!r}, not 'EC' or 'OKP'")
    name, wanted = _text(members, "crv")[:80], request.curve
    d = _number(members, "d") if "d" in members else None
    if kind.startswith("EC"):
        curve = wanted if wanted and name == wanted.name else _catalogue.require(name)
        return from_numbers(curve, _number(members, "x"), _number(members, "y"), d)
    if (algorithm := algorithms.find(name)) is None:
        known = ", ".join(each.name for each in algorithms.ALGORITHMS)
        raise InvalidKey(f"the 'crv' of this OKP key is {name!r}, and none of {known}")
    return Record(algorithm, (_number(members, "x"),), d)


def _text(members: Mapping[str, object], name: str) -> str:
    if not isinstance(value := members.get(name), str) or len(value) > MAX_BYTES:
        raise InvalidKey(f"this is not a whole JWK: it has no usable {name!r}")
    return value


def _number(members: Mapping[str, object], name: str) -> bytes:
    if (number := from_base64(_text(members, name))) is None:
        raise InvalidKey(f"the {name!r} of this JWK is not valid base64")
    return number
