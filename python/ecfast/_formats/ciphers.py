# SPDX-License-Identifier: MPL-2.0
"""The ciphers of key files. The `cryptography` package runs them."""

from typing import NamedTuple

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.decrepit.ciphers import algorithms as old_algorithms
from cryptography.hazmat.primitives import ciphers

from ecfast._base.der import header
from ecfast._base.errors import Error
from ecfast._formats.derivation import unsupported


class WrongPassword(Error):
    """Nothing authenticates these formats, so damage looks the same."""

    def __init__(self) -> None:
        super().__init__("the password is wrong, or the encrypted key is damaged")


class Cipher(NamedTuple):
    """A block cipher in CBC mode, or with blocks of no bytes, a stream cipher."""

    name: str  # as in the header of traditional PEM
    oid: str | None  # as in PBES2
    family: str  # its class in `cryptography`
    key_bytes: int
    block_bytes: int


AES_256 = "2.16.840.1.101.3.4.1.42"
_CIPHERS = (
    Cipher("AES-128-CBC", "2.16.840.1.101.3.4.1.2", "AES", 16, 16),
    Cipher("AES-192-CBC", "2.16.840.1.101.3.4.1.22", "AES", 24, 16),
    Cipher("AES-256-CBC", AES_256, "AES", 32, 16),
    Cipher("CAMELLIA-128-CBC", "1.2.392.200011.61.1.1.1.2", "Camellia", 16, 16),
    Cipher("CAMELLIA-192-CBC", "1.2.392.200011.61.1.1.1.3", "Camellia", 24, 16),
    Cipher("CAMELLIA-256-CBC", "1.2.392.200011.61.1.1.1.4", "Camellia", 32, 16),
    Cipher("SM4-CBC", "1.2.156.10197.1.104.2", "SM4", 16, 16),
    Cipher("SEED-CBC", "1.2.410.200004.1.4", "SEED", 16, 16),
    Cipher("DES-EDE3-CBC", "1.2.840.113549.3.7", "TripleDES", 24, 8),
    Cipher("DES-EDE-CBC", None, "TripleDES", 16, 8),
    Cipher("DES-CBC", "1.3.14.3.2.7", "TripleDES", 8, 8),
    Cipher("BF-CBC", "1.3.6.1.4.1.3029.1.2", "Blowfish", 16, 8),
    Cipher("CAST5-CBC", "1.2.840.113533.7.66.10", "CAST5", 16, 8),
    Cipher("RC2-CBC", None, "RC2", 16, 8),
    Cipher("RC4", None, "ARC4", 16, 0),
    Cipher("RC4-40", None, "ARC4", 5, 0),
)


def find(name_or_oid: str) -> Cipher:
    for cipher in _CIPHERS:
        if name_or_oid in (cipher.name, cipher.oid):
            return cipher
    raise unsupported(f"the unsupported cipher {name_or_oid}")


def encrypt(cipher: Cipher, key: bytes, iv: bytes, der: bytes) -> bytes:
    padding = cipher.block_bytes - len(der) % cipher.block_bytes
    return _run(cipher, key, iv, "encryptor", der + bytes([padding]) * padding)


def decrypt(cipher: Cipher, key: bytes, iv: bytes, ciphertext: bytes) -> bytes:
    """A wrong password shows only as a result that is not one SEQUENCE and its padding."""
    is_whole = len(ciphertext) % (cipher.block_bytes or 1) == 0
    if not (is_whole and len(key) == cipher.key_bytes and len(iv) == cipher.block_bytes):
        raise Error("the encrypted key is damaged or cut short")
    plain = _run(cipher, key, iv, "decryptor", ciphertext)
    count = plain[-1] if plain and cipher.block_bytes else 0
    der = plain[: len(plain) - count]
    is_padded = plain.endswith(bytes([count]) * count) and bool(count) == bool(cipher.block_bytes)
    ends_in_place = (end := header(der)[1]) == len(der) or (not end and der.endswith(b"\0\0"))
    if not (is_padded and der.startswith(b"\x30") and ends_in_place):
        raise WrongPassword
    return der


def _run(cipher: Cipher, key: bytes, iv: bytes, direction: str, data: bytes) -> bytes:
    # A cipher moves to the old ones in time. DES and its two-key form are Triple DES's cases.
    home = old_algorithms if hasattr(old_algorithms, cipher.family) else ciphers.algorithms
    key = (3 * key)[:24] if cipher.family == "TripleDES" else key
    algorithm, mode = getattr(home, cipher.family)(key), ciphers.modes.CBC(iv) if iv else None
    try:
        return bytes(getattr(ciphers.Cipher(algorithm, mode), direction)().update(data))
    except UnsupportedAlgorithm:
        raise unsupported(f"{cipher.name}, which this build of `cryptography` lacks") from None
