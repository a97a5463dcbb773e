# SPDX-License-Identifier: MPL-2.0
"""Tells the formats of key files apart, and picks the one key that a caller means."""

import re
from collections.abc import Callable, Mapping
from typing import NoReturn

from ecfast._algorithms import Algorithm, Module
from ecfast._catalogue import CurveParams
from ecfast._errors import Error, InvalidKey
from ecfast._formats import armor, asn1, bare, cose, encryption, jwk, key_info, openssh, pkcs12
from ecfast._formats.armor import Block
from ecfast._formats.records import (
    AnyPrivateRecord,
    AnyPublicRecord,
    AnyRecord,
    PrivateRecord,
    PublicRecord,
)
from ecfast._formats.text import as_binary, as_text, limited, unwrapped
from ecfast._values import KeyData, KeyId, Password

_SCHEMES = {None: "ECDSA or ECDH", "xdh": "X25519 or X448", "eddsa": "Ed25519 or Ed448"}
# A bare point may start with a brace too, but does not go on in ASCII.
_STARTS_JSON = re.compile(r'(\[\s*)?\{([\s -~]*$|\s*"[ -~]{0,40}"\s*:)')
_PUBLIC_FIRST = (armor.PUBLIC_KEY, armor.CERTIFICATE, armor.PRIVATE_KEY)


def only_private_key(
    data: KeyData, password: Password | None, curve: CurveParams | None, kid: KeyId
) -> AnyPrivateRecord:
    def ask_password() -> Password:
        if password is None:
            raise InvalidKey("the key is encrypted, and no password was given")
        return password

    record = any_key(data, ask_password, curve, kid, private=True)
    if isinstance(record, AnyPublicRecord):
        raise InvalidKey("this is a public key or a certificate, not a private key")
    return record


def only_public_key(
    data: KeyData, wanted: CurveParams | Algorithm | None, kid: KeyId
) -> AnyPublicRecord:
    def refuse() -> NoReturn:
        raise InvalidKey("this is a private key, not a public key or a certificate")

    record = any_key(data, refuse, wanted, kid, private=False)
    return record if isinstance(record, AnyPublicRecord) else refuse()


def for_another_module(record: AnyRecord, asked: Module | None) -> InvalidKey:
    """Name the loader that reads this key. None stands for the package's own two."""
    if isinstance(record, PrivateRecord | PublicRecord):
        found, home = f"ECDSA or ECDH on {record.curve.name}", "ecfast"
    else:
        found, home = record.algorithm.name, f"ecfast.{record.algorithm.module}"
    kind = "public" if isinstance(record, AnyPublicRecord) else "private"
    return InvalidKey(
        f"this is a key for {found}, not for {_SCHEMES[asked]}: read it with {home}.load_{kind}_key"
    )


def any_key(
    data: KeyData,
    ask_password: Callable[[], Password],
    wanted: CurveParams | Algorithm | None,
    kid: KeyId,
    *,
    private: bool,
) -> AnyRecord:
    """Return the kind of key that `private` asks for, or else the kind that the file has.

    A key on a Weierstrass curve must be on the curve that is `wanted`, or without one, on one of
    the catalogue's. An Algorithm serves only to read a bare public key.
    """
    if not isinstance(kid, str | bytes | None):
        raise TypeError(f"a kid is a str or bytes, not {type(kid).__name__}")
    curve = wanted if isinstance(wanted, CurveParams) else None
    try:
        if isinstance(data, Mapping):
            return (
                cose.read([data], curve, kid) if cose.is_key(data) else jwk.read(data, curve, kid)
            )
        content = unwrapped(limited(data))
        if (members := _members_of(content)) is not None:
            return jwk.read(members, curve, kid)
        if keys := cose.parse(as_binary(content)):
            return cose.read(keys, curve, kid)
        if kid is not None:
            raise Error("a kid picks one of a set of JWKs or COSE keys, and this file is neither")
        if bare.has_the_length(content, wanted) and not armor.has_key(content):
            return bare.read(content, wanted, private=private)
        return _from_blocks(armor.read_blocks(content), ask_password, curve, private)
    except Error as error:
        if type(error) is Error:
            raise InvalidKey(*error.args) from None
        raise


def _members_of(content: bytes) -> Mapping[str, object] | None:
    """JSON that is no JWK may still have PEM in one of its strings."""
    text = as_text(content).lstrip()
    is_json = _STARTS_JSON.match(text) and ('"kty"' in text or "-----BEGIN" not in text)
    return jwk.parse(text) if is_json else None


def _from_blocks(
    blocks: list[Block],
    ask_password: Callable[[], Password],
    curve: CurveParams | None,
    private: bool,
) -> AnyRecord:
    block = _choose(blocks, _PUBLIC_FIRST[::-1] if private else _PUBLIC_FIRST)
    if block.kind == armor.PRIVATE_KEY:
        beside = next((each.der for each in blocks if each.kind == armor.PARAMETERS), None)
        return key_info.private_key(_opened(block, ask_password), curve, beside)
    if block.kind == armor.CERTIFICATE:
        return key_info.public_key(key_info.certified(block.der), curve)
    der = openssh.read_public(block.der) if openssh.is_public(block.der) else block.der
    return key_info.public_key(der, curve)


def _choose(blocks: list[Block], kinds: tuple[str, ...]) -> Block:
    """Of a chain of certificates, the first is the subject's. Of several keys, none is."""
    for kind in kinds:
        found = list(dict.fromkeys(block for block in blocks if block.kind == kind))
        if len(found) > 1 and kind != armor.CERTIFICATE:
            raise InvalidKey(f"this file has {len(found)} {kind}s; give just one")
        if found:
            return found[0]
    raise InvalidKey("this file has the parameters of a curve, and no key")


def _opened(block: Block, ask_password: Callable[[], Password]) -> bytes:
    """Return the PKCS #8 or SEC 1 of a private key, out of any container and encryption."""
    if block.cipher:
        return encryption.decrypt_traditional(block.der, *block.cipher, ask_password())
    if openssh.is_private(block.der):
        return openssh.read_private(block.der, ask_password)
    if pkcs12.is_pfx(block.der):
        return pkcs12.read_private(block.der, ask_password)
    if record := asn1.match(block.der, asn1.ENCRYPTED_KEY):
        return encryption.decrypt(record, ask_password())
    return block.der
