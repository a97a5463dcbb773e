# SPDX-License-Identifier: MPL-2.0
"""COSE_Key and COSE_KeySet of RFC 9052 and RFC 9053, and WebAuthn's structures that hold one."""

import io
import operator
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import cbor2

from ecfast import _catalogue
from ecfast._base import algorithms
from ecfast._base.algorithms import Algorithm
from ecfast._base.errors import Error, InvalidKey
from ecfast._base.values import KeyId
from ecfast._formats import key_sets
from ecfast._formats.records import Record, from_numbers

# The labels, key types and curves of IANA's COSE registry.
_TYPE, _KID, _ALGORITHM, _CURVE, _X, _Y, _D = 1, 2, 3, -1, -2, -3, -4
_OKP, _EC2, _RSA = 1, 2, 3
_CURVES = {
    _OKP: {4: "X25519", 5: "X448", 6: "Ed25519", 7: "Ed448"},
    _EC2: {1: "secp256r1", 2: "secp384r1", 3: "secp521r1", 8: "secp256k1"}
    | {256 + at: f"brainpoolP{bits}r1" for at, bits in enumerate((256, 320, 384, 512))},
}
_MAX_DEPTH = 8
# A map whose keys all have one hash costs cbor2 quadratic time, which this keeps short.
MAX_BYTES = 1 << 15
# A key has its type first, unless its writer did not sort it; an attestation has its format first.
_SURE_START = re.compile(rb"(?s)(?:[\x81-\x97]|\x98.)?[\xa3-\xaa]\x01[\x01-\x04]|\xa3\x63fmt")
_POSSIBLE_START = re.compile(rb"(?:[\x81-\x97\x9f]|\x98.|\x99..)?[\xa1-\xb7\xbf]", re.DOTALL)
# In WebAuthn's authenticator data: its flags, and the length of a new credential's id.
_FLAGS_AT, _HAS_CREDENTIAL, _HAS_EXTENSIONS = 32, 0x40, 0x80
_ID_LENGTH_AT, _LONGEST_ID = 53, 1023


def write(key: Record, algorithm: int | None) -> bytes:
    kind, name = _OKP if isinstance(key.curve, Algorithm) else _EC2, key.curve.name
    curves = {each: number for number, each in _CURVES[kind].items()}
    if name not in curves:
        raise Error(f"COSE has no number for {name}, only for {', '.join(curves)}")
    algorithm = None if algorithm is None else operator.index(algorithm)
    if not -(1 << 63) <= (algorithm or 0) < 1 << 63:
        raise Error("the number of a COSE algorithm has at most 64 bits")
    labels, values = (_TYPE, _ALGORITHM, _CURVE, _X, _Y, _D), (kind, algorithm, curves[name])
    members = zip(labels, values + key.numbers(), strict=True)
    return cbor2.dumps({label: each for label, each in members if each is not None}, canonical=True)


def is_key(value: object) -> bool:
    return isinstance(value, Mapping) and _TYPE in value and _CURVE in value


def is_whole(data: bytes) -> bool:
    if not _POSSIBLE_START.match(data):
        return False
    value, rest = _first_item(data)
    keys = value if isinstance(value, list) else [value]
    return (any(map(is_key, keys)) or _attested(value) is not None) and not rest.strip(b"\r\n")


def keys_of(data: bytes) -> Sequence[object]:
    """Return the keys of a set, or the one key of anything else. CBOR not of ours has none."""
    if not (_SURE_START.match(data) or is_whole(data)):
        return []
    value, rest = _first_item(data)
    if value is None and len(data) > MAX_BYTES:
        raise InvalidKey(f"this CBOR is over the limit of {MAX_BYTES >> 10} KB")
    if value is None:
        raise InvalidKey("this COSE key is damaged or cut short, or has a tag or a label twice")
    if rest.strip(b"\r\n"):
        raise InvalidKey("other data follows the CBOR of this COSE key")
    if (attested := _attested(value)) is not None and (value := credential(attested)) is None:
        raise InvalidKey("this WebAuthn attestation holds no COSE key")
    return value if isinstance(value, list) else [value]


def _attested(value: object) -> bytes | None:
    data = value.get("authData") if isinstance(value, Mapping) and not is_key(value) else None
    return data if isinstance(data, bytes) else None


def credential(authenticator_data: bytes) -> object:
    """Return the key, or None. Extensions follow it just if a flag says so."""
    start = _ID_LENGTH_AT + 2
    flags = authenticator_data[_FLAGS_AT] if len(authenticator_data) > start else 0
    length = int.from_bytes(authenticator_data[_ID_LENGTH_AT:start], "big")
    if not flags & _HAS_CREDENTIAL or length > _LONGEST_ID:
        return None
    value, rest = _first_item(authenticator_data[start + length :])
    if flags & _HAS_EXTENSIONS:
        extensions, rest = _first_item(rest)
        value = value if isinstance(extensions, Mapping) else None
    return value if is_key(value) and not rest.strip(b"\r\n") else None


def _refuse_tag(*_: object) -> NoReturn:
    """No key has a tag, and for some of them cbor2 would compile patterns or divide numbers."""
    raise cbor2.CBORDecodeError


def _first_item(data: bytes) -> tuple[object, bytes]:
    stream = io.BytesIO(data[:MAX_BYTES])
    no_tags: Any = defaultdict(lambda: _refuse_tag)
    try:
        value = cbor2.CBORDecoder(
            stream, semantic_decoders=no_tags, max_depth=_MAX_DEPTH, allow_duplicate_keys=False
        ).decode()
    except cbor2.CBORError:
        return None, b""
    return value, data[stream.tell() :]


def read(keys: Sequence[object], kid: KeyId) -> Record:
    named = [(each.get(_KID), each) for each in keys if isinstance(each, Mapping)]
    members = key_sets.choose(named, kid, "COSE key", "kid", lambda x: x.get(_TYPE) in (_OKP, _EC2))
    kind, number, y = members.get(_TYPE), members.get(_CURVE), members.get(_Y)
    if not isinstance(kind, int) or not (names := _CURVES.get(kind)):
        found = "an RSA key" if kind == _RSA else "of neither of the types EC2 and OKP"
        raise InvalidKey(f"this COSE key is {found}")
    if not isinstance(number, int) or number not in names:
        raise InvalidKey(f"the curve of this COSE key is none of {', '.join(names.values())}")
    curve = algorithms.find(names[number]) or _catalogue.require(names[number])
    d = _string(members, _D, "d") if _D in members else None
    if d is not None and _X not in members:  # a private key may leave out its public half
        return Record(curve, (), d)
    x = _string(members, _X, "x")
    if isinstance(curve, Algorithm):
        return Record(curve, (x,), d)
    return from_numbers(curve, x, y if isinstance(y, bool) else _string(members, _Y, "y"), d)


def _string(members: Mapping[Any, object], label: int, name: str) -> bytes:
    if not isinstance(value := members.get(label), bytes):
        raise InvalidKey(f"this is not a whole COSE key: it has no usable {name} (label {label})")
    return value
