# SPDX-License-Identifier: MPL-2.0
"""Keys under a password: PKCS #8 with each of its schemes, and OpenSSL's traditional PEM.

The loaders of `cryptography` would not do: they know only a few curves, and spend whatever time a
file asks for.
"""

import os

from ecfast._errors import Error
from ecfast._formats import asn1, ciphers, derivation
from ecfast._formats.derivation import WHAT, Spelling
from ecfast._formats.extras import needing, plain_pkcs8
from ecfast._values import Password

_ITERATIONS_WRITTEN = 600_000

_PBES2 = "1.2.840.113549.1.5.13"
# Each is DES with this hash.
_PBES1 = {"1.2.840.113549.1.5.3": "md5", "1.2.840.113549.1.5.10": "sha1"}
# Each is SHA-1 with this cipher.
_PKCS12 = {
    f"1.2.840.113549.1.12.1.{number}": cipher
    for number, cipher in enumerate(["RC4", "RC4-40", "DES-EDE3-CBC", "DES-EDE-CBC", "RC2-CBC"], 1)
}
_PKCS12_RC2_40 = "1.2.840.113549.1.12.1.6"


def encrypt(der: bytes, password: Password) -> bytes:
    """Return an EncryptedPrivateKeyInfo."""
    secret, salt, iv = derivation.password_bytes(password), os.urandom(16), os.urandom(16)
    if not secret:
        raise Error("the password is empty")
    cipher, mac = ciphers.AES_256, {"oid": derivation.HMAC_SHA256, "parameters": asn1.NULL}
    costs = asn1.write({"salt": salt, "iterations": _ITERATIONS_WRITTEN, "mac": mac}, asn1.PBKDF2)
    scheme: asn1.Record = {
        "derivation": {"oid": derivation.PBKDF2, "parameters": costs},
        "cipher": {"oid": cipher.oid, "parameters": asn1.write(iv, asn1.OCTETS)},
    }
    key = derivation.of_pbes2(scheme["derivation"], secret, cipher.key_bytes)
    algorithm = {"oid": _PBES2, "parameters": asn1.write(scheme, asn1.PBES2)}
    record = {"algorithm": algorithm, "ciphertext": ciphers.encrypt(cipher, key, iv, der)}
    return asn1.write(record, asn1.ENCRYPTED_KEY)


def decrypt(record: asn1.Record, password: Password | Spelling) -> bytes:
    """Open an EncryptedPrivateKeyInfo, or anything else that has its two fields."""
    secret = password if isinstance(password, Spelling) else derivation.spellings(password)[0]
    oid, der = record["algorithm"]["oid"], record["algorithm"].get("parameters", b"")
    if oid == _PBES2:
        scheme = asn1.read(der, asn1.PBES2, WHAT)
        cipher = ciphers.find(scheme["cipher"]["oid"])
        iv = asn1.read(scheme["cipher"].get("parameters", b""), asn1.OCTETS, WHAT)
        key = derivation.of_pbes2(scheme["derivation"], secret.plain, cipher.key_bytes)
        return ciphers.decrypt(cipher, key, iv, record["ciphertext"])
    if oid not in (*_PBES1, *_PKCS12, _PKCS12_RC2_40):
        raise derivation.unsupported(f"the unsupported scheme {oid}")
    costs = asn1.read(der, asn1.SALT_AND_ITERATIONS, WHAT)
    iterations = derivation.checked_iterations(costs["iterations"])
    if oid == _PKCS12_RC2_40:
        return _decrypt_rc2_40(record, secret.plain)
    if oid in _PBES1:
        both = derivation.iterated(_PBES1[oid], secret.plain + costs["salt"], iterations)
        cipher, key, iv = ciphers.find("DES-CBC"), both[:8], both[8:16]
    else:
        cipher = ciphers.find(_PKCS12[oid])
        key = derivation.of_pkcs12("sha1", 1, secret.bmp, costs, cipher.key_bytes)
        iv = derivation.of_pkcs12("sha1", 2, secret.bmp, costs, cipher.block_bytes)
    return ciphers.decrypt(cipher, key, iv, record["ciphertext"])


def decrypt_traditional(ciphertext: bytes, name: str, iv: bytes, password: Password) -> bytes:
    """Open a PEM block with a DEK-Info header."""
    secret, cipher = derivation.password_bytes(password), ciphers.find(name.upper())
    key = derivation.of_traditional_pem(secret, iv, cipher.key_bytes)
    return ciphers.decrypt(cipher, key, iv, ciphertext)


def _decrypt_rc2_40(record: asn1.Record, password: bytes) -> bytes:
    """`cryptography` has this cipher only inside its loader of keys."""
    with needing("cryptography", "an encrypted key"):
        from cryptography.exceptions import UnsupportedAlgorithm
        from cryptography.hazmat.primitives import serialization as pyca
    der = asn1.write(
        {name: record[name] for name in ("algorithm", "ciphertext")}, asn1.ENCRYPTED_KEY
    )
    try:
        key = pyca.load_der_private_key(der, password)
    except UnsupportedAlgorithm:
        raise derivation.unsupported("40-bit RC2, on a curve that `cryptography` lacks") from None
    except (ValueError, TypeError):
        raise Error(ciphers.WRONG_PASSWORD) from None
    return plain_pkcs8(key)
