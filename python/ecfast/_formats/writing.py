# SPDX-License-Identifier: MPL-2.0
"""Writes keys as SEC 1, PKCS #8 and SubjectPublicKeyInfo, byte for byte as OpenSSL does."""

from typing import NamedTuple

from ecfast._curve import Curve
from ecfast._errors import Error
from ecfast._formats import armor, asn1, encryption, gost, parameters
from ecfast._keys import KeyFormat, PrivateKey, PublicKey
from ecfast._values import Password
from ecfast.gost import encode_public_key


class Encoded(NamedTuple):
    label: str
    der: bytes

    @property
    def pem(self) -> bytes:
        return armor.write_pem(self.label, self.der)


def public_key(public: PublicKey, compressed: bool, explicit: bool) -> Encoded:
    if not (compressed or explicit) and (algorithm := gost.algorithm_of(public.curve)):
        point = asn1.write(encode_public_key(public), asn1.OCTETS)
    else:
        algorithm, point = _algorithm(public.curve, explicit), public.to_bytes(compressed)
    record = {"algorithm": algorithm, "point": point}
    return Encoded("PUBLIC KEY", asn1.write(record, asn1.PUBLIC_KEY))


def private_key(
    key: PrivateKey, format: KeyFormat, password: Password | None, explicit: bool
) -> Encoded:
    if format == "sec1":
        if password is not None:
            raise Error("only the format 'pkcs8' takes a password")
        stated = parameters.encode(key.curve._params, explicit=explicit)
        return Encoded("EC PRIVATE KEY", _sec1(key, stated))
    if format != "pkcs8":
        raise Error(f"unknown key format {format!r}; use 'pkcs8' or 'sec1'")
    if not explicit and (algorithm := gost.algorithm_of(key.curve)):
        inner = key._secret.view[:][::-1]
    else:
        algorithm, inner = _algorithm(key.curve, explicit), _sec1(key, None)
    der = asn1.write({"version": 0, "algorithm": algorithm, "key": inner}, asn1.PKCS8_KEY)
    if password is None:
        return Encoded("PRIVATE KEY", der)
    return Encoded("ENCRYPTED PRIVATE KEY", encryption.encrypt(der, password))


def _algorithm(curve: Curve, explicit: bool) -> asn1.Record:
    stated = parameters.encode(curve._params, explicit=explicit)
    return {"oid": asn1.EC_ALGORITHM, "parameters": stated}


def _sec1(key: PrivateKey, stated: bytes | None) -> bytes:
    scalar, point = key._secret.view[:], key.public_key().to_bytes()
    record = {"version": 1, "scalar": scalar, "parameters": stated, "point": point}
    return asn1.write(record, asn1.SEC1_KEY)
