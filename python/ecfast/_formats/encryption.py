# SPDX-License-Identifier: MPL-2.0
"""Keys under a password: PKCS #8 with each of its schemes, and OpenSSL's traditional PEM.

The loaders of `cryptography` would not do: they know only a few curves, and spend whatever time a
file asks for.
"""

import hashlib
import os
from contextlib import suppress
from typing import Any

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization

from ecfast._base.errors import Error
from ecfast._base.values import Password
from ecfast._formats import asn1, ciphers, derivation
from ecfast._formats.budget import Budget
from ecfast._formats.ciphers import AES_256
from ecfast._formats.derivation import WHAT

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
    if not derivation.password_bytes(password):
        raise Error("the password is empty")
    cipher, iv, salt = ciphers.find(AES_256), os.urandom(16), os.urandom(16)
    mac = asn1.identifier(derivation.HMAC_SHA256, asn1.NULL)
    costs = asn1.sequence(asn1.write(salt), asn1.write(_ITERATIONS_WRITTEN), mac)
    key = derivation.of_pbes2(derivation.PBKDF2, costs, password, cipher.key_bytes, Budget())
    scheme = asn1.identifier(derivation.PBKDF2, costs), asn1.identifier(AES_256, asn1.write(iv))
    ciphertext = asn1.write(ciphers.encrypt(cipher, key, iv, der))
    return asn1.sequence(asn1.identifier(_PBES2, asn1.sequence(*scheme)), ciphertext)


def decrypt(data: bytes, password: Password, budget: Budget) -> bytes:
    """Open an EncryptedPrivateKeyInfo."""
    record = asn1.read(asn1.PROTECTED, data, "the encrypted key", budget)
    oid, der = asn1.identified(record.algorithm, WHAT)
    if oid == _PBES2:
        scheme = asn1.read(asn1.SCHEME, der, WHAT)
        cipher_oid, stated_iv = asn1.identified(scheme.use, WHAT)
        cipher, iv = ciphers.find(cipher_oid), asn1.read(bytes, stated_iv, WHAT)
        stated = asn1.identified(scheme.derivation, WHAT)
        key = derivation.of_pbes2(*stated, password, cipher.key_bytes, budget)
        return ciphers.decrypt(cipher, key, iv, record.value)
    if oid not in (*_PBES1, *_PKCS12, _PKCS12_RC2_40):
        raise derivation.unsupported(f"the unsupported scheme {oid}")
    costs, plain = asn1.read(asn1.PBKDF2, der, WHAT), derivation.password_bytes(password)
    if oid == _PKCS12_RC2_40:
        derivation.spend(budget, 2 * costs.iterations, "sha1", 1)
        der = asn1.sequence(asn1.der_of(record.algorithm), asn1.write(record.value))
        return _decrypt_rc2_40(der, plain)
    if oid in _PBES1:
        derivation.spend(budget, costs.iterations, _PBES1[oid], 1)
        both = derivation.iterated(_PBES1[oid], plain + costs.salt, costs.iterations)
        return ciphers.decrypt(ciphers.find("DES-CBC"), both[:8], both[8:16], record.value)
    cipher = ciphers.find(_PKCS12[oid])
    for bmp in derivation.bmp_spellings(password):
        key, iv = (
            derivation.of_pkcs12("sha1", purpose, bmp, costs.salt, costs.iterations, length, budget)
            for purpose, length in ((1, cipher.key_bytes), (2, cipher.block_bytes))
        )
        with suppress(ciphers.WrongPassword):
            return ciphers.decrypt(cipher, key, iv, record.value)
    raise ciphers.WrongPassword


def decrypt_traditional(ciphertext: bytes, name: str, iv: bytes, password: Password) -> bytes:
    """Open a PEM block with a DEK-Info header, whose key is OpenSSL's chain of MD5 digests."""
    secret, cipher = derivation.password_bytes(password), ciphers.find(name.upper())
    key = hashlib.md5(secret + iv[:8]).digest()
    key += hashlib.md5(key + secret + iv[:8]).digest()
    return ciphers.decrypt(cipher, key[: cipher.key_bytes], iv, ciphertext)


def plain_pkcs8(key: Any) -> bytes:
    """Return the DER of a private key of the `cryptography` package."""
    form = serialization.Encoding.DER, serialization.PrivateFormat.PKCS8
    return bytes(key.private_bytes(*form, serialization.NoEncryption()))


def _decrypt_rc2_40(der: bytes, password: bytes) -> bytes:
    """`cryptography` has this cipher only inside its loader of keys."""
    try:
        return plain_pkcs8(serialization.load_der_private_key(der, password))
    except UnsupportedAlgorithm:
        raise derivation.unsupported("40-bit RC2, on a curve that `cryptography` lacks") from None
    except (ValueError, TypeError):
        raise ciphers.WrongPassword from None
