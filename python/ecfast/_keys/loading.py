# SPDX-License-Identifier: MPL-2.0
"""The loaders of key files. `_formats` gives them a record, and they make its key."""

from __future__ import annotations

from typing import Any, TypeAlias, overload

from ecfast import _curve, _formats
from ecfast._base import algorithms
from ecfast._base.algorithms import Algorithm, Module
from ecfast._base.errors import InvalidKey
from ecfast._base.values import KeyData, KeyId, Password
from ecfast._curve import Curve
from ecfast._formats.records import Request
from ecfast._keys import PublicKey, eddsa, xdh
from ecfast._keys.octets import algorithm_of
from ecfast._keys.private import PrivateKey

AnyPrivateKey: TypeAlias = PrivateKey | eddsa.PrivateKey | xdh.PrivateKey
AnyPublicKey: TypeAlias = PublicKey | eddsa.PublicKey | xdh.PublicKey

_PUBLIC, _PRIVATE = Request(("public",), bare="public"), Request(("private",))
_SCHEMES = {"xdh": "X25519 or X448", "eddsa": "Ed25519 or Ed448"}


@overload
def load_private_key(
    data: KeyData, password: Password | None = None, *, curve: Curve, kid: KeyId = None
) -> PrivateKey: ...
@overload
def load_private_key(
    data: KeyData, password: Password | None = None, *, curve: str | None = None, kid: KeyId = None
) -> AnyPrivateKey: ...
def load_private_key(
    data: KeyData,
    password: Password | None = None,
    *,
    curve: Curve | str | None = None,
    kid: KeyId = None,
) -> AnyPrivateKey:
    """Read the content of a file: PKCS #8, SEC 1, PKCS #12, OpenSSH, a JWK or a COSE_Key.

    The key may be one of `ecfast.eddsa` or `ecfast.xdh`. With `curve`, which may also be a name
    like "Ed25519", it must be on that curve. `kid` picks one key of a set, or an alias of PKCS #12.
    """
    request = _PRIVATE if password is None else Request(("private",), password=password)
    key: AnyPrivateKey = load(data, request, None if curve is None else _named(curve), kid)
    return key


@overload
def load_public_key(data: KeyData, *, curve: Curve, kid: KeyId = None) -> PublicKey: ...
@overload
def load_public_key(
    data: KeyData, *, curve: str | None = None, kid: KeyId = None
) -> AnyPublicKey: ...
def load_public_key(
    data: KeyData, *, curve: Curve | str | None = None, kid: KeyId = None
) -> AnyPublicKey:
    """Read the content of a file: a public key in any of those forms, a certificate or a request.

    Nothing about a certificate is checked. The options are as for `load_private_key`, and with
    `curve`, this also reads a bare public key.
    """
    key: AnyPublicKey = load(data, _PUBLIC, None if curve is None else _named(curve), kid)
    return key


def private_key_of(
    module: Module, data: KeyData, password: Password | None, name: str | None, kid: KeyId
) -> Any:
    wanted = None if name is None else algorithm_of(name, module)
    return _narrowed(load(data, Request(("private",), password=password), wanted, kid), module)


def public_key_of(module: Module, data: KeyData, name: str | None, kid: KeyId) -> Any:
    wanted = None if name is None else algorithm_of(name, module)
    return _narrowed(load(data, _PUBLIC, wanted, kid), module)


def load(data: KeyData, request: Request, wanted: Curve | Algorithm | None, kid: KeyId) -> Any:
    """Return the key that a file holds for this request, which as yet names no curve or kid."""
    if wanted is not None or kid is not None:
        if not isinstance(kid, str | bytes | None):
            raise TypeError(f"a kid is a str or bytes, not {type(kid).__name__}")
        request = request._replace(
            kid=kid, wanted=wanted._params if isinstance(wanted, Curve) else wanted
        )
    record = _formats.reading.read(data, request)
    found, is_public = record.curve, record.private is None
    if wanted and found is not request.wanted and found != request.wanted:
        raise InvalidKey(f"the key's curve is {found.name}, not {wanted.name}")
    if isinstance(found, Algorithm):
        home = xdh if found.module == "xdh" else eddsa
        return (home.PublicKey if is_public else home.PrivateKey)._from_record(record)
    curve = wanted if isinstance(wanted, Curve) else None
    return (PublicKey if is_public else PrivateKey)._from_record(record, curve)


def _named(curve: Curve | str) -> Curve | Algorithm:
    return (isinstance(curve, str) and algorithms.find(curve)) or _curve.curve(curve)


def _narrowed(key: Any, module: Module) -> Any:
    if getattr(key, "_MODULE", None) == module:
        return key
    found = f"ECDSA or ECDH on {key.curve.name}" if hasattr(key, "curve") else key.algorithm
    half = "private" if hasattr(key, "public_key") else "public"
    raise InvalidKey(
        f"this is a key for {found}, not for {_SCHEMES[module]}: "
        f"read it with ecfast.load_{half}_key"
    )
