# SPDX-License-Identifier: MPL-2.0
"""COSE_Key and COSE_KeySet of RFC 9052 and RFC 9053, and WebAuthn's structures that hold one."""

import io
import operator
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import cbor2

from ecfast import _algorithms, _catalogue
from ecfast._algorithms import Algorithm
from ecfast._catalogue import CurveParams
from ecfast._errors import Error, InvalidKey
from ecfast._formats import key_sets
from ecfast._formats.records import (
    AnyRecord,
    OctetPrivateRecord,
    OctetPublicRecord,
    PrivateRecord,
    PublicRecord,
    check_curve,
    from_coordinates,
)
from ecfast._values import KeyId

# The labels, key types and curves of IANA's COSE registry.
_TYPE, _KID, _ALGORITHM, _CURVE, _X, _Y, _D = 1, 2, 3, -1, -2, -3, -4
_OKP, _EC2, _RSA = 1, 2, 3
_CURVES = {
    _OKP: {4: "X25519", 5: "X448", 6: "Ed25519", 7: "Ed448"},
    _EC2: {
        1: "secp256r1",
        2: "secp384r1",
        3: "secp521r1",
        8: "secp256k1",
        256: "brainpoolP256r1",
        257: "brainpoolP320r1",
        258: "brainpoolP384r1",
        259: "brainpoolP512r1",
    },
}
_MAX_DEPTH = 8
# In WebAuthn's authenticator data: the flag of a new credential, and where its id's length is.
_FLAGS_AT, _HAS_CREDENTIAL, _ID_LENGTH_AT = 32, 0x40, 53


def write(key: PublicRecord, scalar: bytes | None, algorithm: int | None) -> bytes:
    """The point must be uncompressed."""
    size = key.curve.field_bytes
    numbers = {_X: key.point[1 : 1 + size], _Y: key.point[1 + size :], _D: scalar}
    return _encoded(_EC2, key.curve.name, algorithm, numbers)


def write_octets(
    scheme: Algorithm, public: bytes, private: bytes | None, algorithm: int | None
) -> bytes:
    return _encoded(_OKP, scheme.name, algorithm, {_X: public, _D: private})


def _encoded(
    kind: int, name: str, algorithm: int | None, numbers: Mapping[int, bytes | None]
) -> bytes:
    curves = {each: number for number, each in _CURVES[kind].items()}
    if name not in curves:
        raise Error(f"COSE has no number for {name}, only for {', '.join(curves)}")
    if (
        algorithm is not None
        and not -(1 << 63) <= (algorithm := operator.index(algorithm)) < 1 << 63
    ):
        raise Error("the number of a COSE algorithm has at most 64 bits")
    members = {_TYPE: kind, _ALGORITHM: algorithm, _CURVE: curves[name], **numbers}
    return cbor2.dumps(
        {label: each for label, each in members.items() if each is not None}, canonical=True
    )


def is_key(value: object) -> bool:
    return isinstance(value, Mapping) and _TYPE in value and _CURVE in value


def parse(data: bytes) -> Sequence[object] | None:
    """Return the keys of this CBOR, or None if it is something else."""
    value, rest = _first_item(data)
    if isinstance(value, Mapping) and isinstance(attested := value.get("authData"), bytes):
        value = _credential(attested)
        if value is None:
            raise InvalidKey("this WebAuthn attestation holds no COSE key")
    elif not is_key(value) and not (isinstance(value, list) and any(map(is_key, value))):
        value, rest = _credential(data), b""
        if (
            value is None
            and len(data) > 2
            and 0xA3 <= data[0] <= 0xA8
            and data[1:3] in (b"\1\1", b"\1\2")
        ):
            raise InvalidKey("this COSE key is damaged or cut short")
    if value is not None and rest.strip(b"\r\n"):
        raise InvalidKey("other data follows the CBOR of this COSE key")
    return value if value is None or isinstance(value, list) else [value]


def _credential(authenticator_data: bytes) -> object:
    """Extensions may follow the key."""
    start = _ID_LENGTH_AT + 2
    if len(authenticator_data) < start or not authenticator_data[_FLAGS_AT] & _HAS_CREDENTIAL:
        return None
    start += int.from_bytes(authenticator_data[_ID_LENGTH_AT:start], "big")
    value, _ = _first_item(authenticator_data[start:])
    return value if is_key(value) else None


def _refuse_tag(*_: object) -> NoReturn:
    """No key has a tag, and for some of them cbor2 would compile patterns or divide numbers."""
    raise cbor2.CBORDecodeError


def _first_item(data: bytes) -> tuple[object, bytes]:
    stream = io.BytesIO(data)
    no_tags: Any = defaultdict(lambda: _refuse_tag)
    try:
        value = cbor2.CBORDecoder(
            stream, semantic_decoders=no_tags, max_depth=_MAX_DEPTH, allow_duplicate_keys=False
        ).decode()
    except cbor2.CBORError:
        return None, b""
    return value, stream.read()


def read(keys: Sequence[object], wanted: CurveParams | None, kid: KeyId) -> AnyRecord:
    members = key_sets.choose(keys, kid, "COSE key", (_KID, _TYPE), list(_CURVES))
    kind, number = members.get(_TYPE), members.get(_CURVE)
    if not isinstance(kind, int) or kind not in _CURVES:
        found = "an RSA key" if kind == _RSA else "of neither of the types EC2 and OKP"
        raise InvalidKey(f"this COSE key is {found}")
    name = _CURVES[kind].get(number) if isinstance(number, int) else None
    if name is None:
        raise InvalidKey(
            f"the curve of this COSE key is none of {', '.join(_CURVES[kind].values())}"
        )
    secret = _string(members, _D, "d") if _D in members else None
    # A private key may leave out its public half.
    x = _string(members, _X, "x") if secret is None or _X in members else None
    if algorithm := _algorithms.find(name):
        if secret is None:
            return OctetPublicRecord(algorithm, x or b"")
        return OctetPrivateRecord(algorithm, secret, x)
    curve, y = _catalogue.require(name), members.get(_Y)
    check_curve(curve, wanted)
    if x is None:
        return PrivateRecord(curve, secret or b"", ())
    return from_coordinates(
        curve, x, y if isinstance(y, bool) else _string(members, _Y, "y"), secret
    )


def _string(members: Mapping[Any, object], label: int, name: str) -> bytes:
    value = members.get(label)
    if not isinstance(value, bytes):
        raise InvalidKey(f"this is not a whole COSE key: it has no usable {name} (label {label})")
    return value
