# SPDX-License-Identifier: MPL-2.0
"""Reads keys from SEC 1, PKCS #8, SubjectPublicKeyInfo, certificates and JWK."""

from collections.abc import Callable, Mapping

from ecfast import _curve
from ecfast._catalogue import same_curve
from ecfast._curve import Curve
from ecfast._errors import Error, InvalidKey, InvalidPoint, UnknownCurve
from ecfast._formats import armor, asn1, encryption, gost, jwk, parameters
from ecfast._formats.armor import Block
from ecfast._formats.text import as_text, limited
from ecfast._keys import PrivateKey, PublicKey
from ecfast._values import KeyData, Password
from ecfast.gost import decode_public_key

# Some releases of OpenSSL give an SM2 key its curve's OID as its algorithm.
_ALGORITHMS = (asn1.EC_ALGORITHM, "1.2.156.10197.1.301")
_OTHER_ALGORITHMS = {
    "1.2.840.113549.1.1.1": "RSA",
    "1.2.840.113549.1.1.10": "RSA-PSS",
    "1.2.840.10040.4.1": "DSA",
    "1.3.101.110": "X25519",
    "1.3.101.111": "X448",
    "1.3.101.112": "Ed25519",
    "1.3.101.113": "Ed448",
}
_PUBLIC_FIRST = (armor.PUBLIC_KEY, armor.CERTIFICATE, armor.PRIVATE_KEY)


def read_key(
    data: KeyData, ask_password: Callable[[], Password], curve: Curve | None, *, private: bool
) -> PrivateKey | PublicKey:
    """Return the kind of key that `private` asks for, or else the kind that the file has."""
    try:
        if isinstance(data, Mapping):
            return jwk.read(data, curve)
        content = limited(data)
        text = as_text(content).lstrip()
        # JSON that is no JWK may still have PEM in one of its strings.
        if text.startswith("{") and ('"kty"' in text or "-----BEGIN" not in text):
            return jwk.read(jwk.parse(text), curve)
        blocks = armor.read_blocks(content)
        block = _choose(blocks, _PUBLIC_FIRST[::-1] if private else _PUBLIC_FIRST)
        if block.kind == armor.PRIVATE_KEY:
            beside = next((each.der for each in blocks if each.kind == armor.PARAMETERS), None)
            return _private_key(_decrypted(block, ask_password), beside, curve)
        der = _certified(block.der) if block.kind == armor.CERTIFICATE else block.der
        return _public_key(der, curve)
    except Error as error:
        if type(error) is Error:
            raise InvalidKey(*error.args) from None
        raise


def _choose(blocks: list[Block], kinds: tuple[str, ...]) -> Block:
    """Of a chain of certificates, the first is the subject's. Of several keys, none is."""
    for kind in kinds:
        found = list(dict.fromkeys(block for block in blocks if block.kind == kind))
        if len(found) > 1 and kind != armor.CERTIFICATE:
            raise InvalidKey(f"this file has {len(found)} {kind}s; give just one")
        if found:
            return found[0]
    raise InvalidKey("this file has the parameters of a curve, and no key")


def _decrypted(block: Block, ask_password: Callable[[], Password]) -> bytes:
    if block.cipher:
        return encryption.decrypt_traditional(block.der, *block.cipher, ask_password())
    if record := asn1.match(block.der, asn1.ENCRYPTED_KEY):
        return encryption.decrypt(record, ask_password())
    return block.der


def _private_key(der: bytes, beside: bytes | None, wanted: Curve | None) -> PrivateKey:
    """`beside` is a curve from the same file, for a key that has none of its own."""
    outer = asn1.match(der, asn1.PKCS8_KEY) or {}
    stated = [_ec_parameters(outer["algorithm"])] if outer else []
    if outer and outer["algorithm"]["oid"] in gost.ALGORITHMS:
        curve = _find_curve(stated[0], wanted)
        return PrivateKey._from_scalar(curve, gost.scalar(outer["key"], curve._core.order_bytes))

    inner = asn1.read(outer.get("key", der), asn1.SEC1_KEY, "the private key")
    stated = [each for each in (*stated, inner.get("parameters")) if each] or [beside]
    curve, *others = {_find_curve(each, wanted) for each in stated}
    if others:
        raise InvalidKey("the key names two different curves")
    key = PrivateKey._from_scalar(curve, inner["scalar"])
    for point in (record["point"] for record in (inner, outer) if "point" in record):
        if not _is_public_key(point, key):
            raise InvalidKey("the stored public point does not match the private scalar")
    return key


def _is_public_key(point: bytes, key: PrivateKey) -> bool:
    try:
        return PublicKey.from_bytes(key.curve, point) == key.public_key()
    except InvalidPoint:
        return False


def _certified(der: bytes) -> bytes:
    """Return the key of a certificate or a request. OpenSSL may append its trust settings."""
    content = asn1.read(asn1.split(der)[0], asn1.SIGNED, "the certificate")["content"]
    record = asn1.match(content, asn1.REQUEST_CONTENT) or asn1.read(
        content, asn1.CERTIFICATE_CONTENT, "the certificate"
    )
    public_key: bytes = record["public_key"]
    return public_key


def _public_key(der: bytes, wanted: Curve | None) -> PublicKey:
    record = asn1.read(der, asn1.PUBLIC_KEY, "the public key")
    curve = _find_curve(_ec_parameters(record["algorithm"]), wanted)
    if record["algorithm"]["oid"] in gost.ALGORITHMS:
        return decode_public_key(curve, asn1.read(record["point"], asn1.OCTETS, "the public key"))
    return PublicKey.from_bytes(curve, record["point"])


def _ec_parameters(algorithm: asn1.Record) -> bytes | None:
    oid, der = algorithm["oid"], algorithm.get("parameters")
    if oid not in (*_ALGORITHMS, *gost.ALGORITHMS):
        name = _OTHER_ALGORITHMS.get(oid, oid)
        raise InvalidKey(f"this is a key for {name:.80}, not for ECDSA or ECDH")
    if der in (None, asn1.NULL):
        return None
    return gost.ec_parameters(der) if oid in gost.ALGORITHMS else der


def _find_curve(der: bytes | None, wanted: Curve | None) -> Curve:
    if der is None:
        if wanted is None:
            raise InvalidKey("the key does not name its curve, so the caller must")
        return wanted
    if wanted and wanted.oid and asn1.match(der, asn1.OID) == wanted.oid:
        return wanted
    params = parameters.canonical(parameters.decode(der))
    if wanted:
        if not same_curve(params, wanted._params):
            raise InvalidKey(f"the key's curve is {params.name}, not {wanted.name}")
        return wanted
    if params.name == parameters.UNNAMED:
        raise UnknownCurve("the key has explicit parameters that equal those of no named curve")
    return _curve.curve(params.name)
