# SPDX-License-Identifier: MPL-2.0
"""OpenSSH's key files, which the optional `cryptography` package turns into DER and back.

Only what comes before the key is read here, to name what is unsupported and to bound the work.
"""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ecfast._errors import Error
from ecfast._formats.derivation import password_bytes
from ecfast._formats.extras import needing, plain_pkcs8
from ecfast._formats.text import from_base64, write_pem
from ecfast._threads import interruptibly
from ecfast._values import Password

# ssh-keygen's default is 16 or 24, and each round takes several milliseconds.
MAX_ROUNDS = 1024

_MAGIC = b"openssh-key-v1\0"
_NAMES = ("secp256r1", "secp384r1", "secp521r1", "Ed25519")
_CIPHERS = (b"aes256-ctr", b"aes256-cbc", b"aes256-gcm@openssh.com")
_BLOB = re.compile(rb"\0\0\0.(sk-)?(ssh|ecdsa)-", re.DOTALL)
_LINE = re.compile(r"(?:ssh|ecdsa)-[\w@.-]{1,60}\s+(AAAA[\w+/]+)", re.ASCII)
# RFC 4716. A header has a colon, and a backslash continues it.
_SSH2_BLOCK = re.compile(r"---- BEGIN SSH2 PUBLIC KEY ----\s(.{0,5000}?)---- END", re.DOTALL)
_SSH2_HEADER = re.compile(r"^.*:(.*\\\s*\n)*.*$", re.MULTILINE)


def is_private(data: bytes) -> bool:
    return data.startswith(_MAGIC)


def is_public(data: bytes) -> bool:
    return bool(_BLOB.match(data))


def public_blobs(text: str) -> list[bytes]:
    """Find the keys of a .pub file, authorized_keys, known_hosts or RFC 4716. Ours come alone."""
    bodies = _LINE.findall(text)
    if block := _SSH2_BLOCK.search(text):
        bodies.append(_SSH2_HEADER.sub("", block[1]))
    blobs = [from_base64(body) or b"" for body in bodies]
    if not all(map(is_public, blobs)):
        raise Error("this SSH key is damaged or cut short")
    return [blob for blob in blobs if not _is_rsa_or_dsa(blob)] or blobs[:1]


def read_public(blob: bytes) -> bytes:
    """Return the SubjectPublicKeyInfo of a key or of a certificate."""
    line = _checked_type(blob) + b" " + base64.b64encode(blob)
    with _serialization("this SSH key is damaged, or of an unknown type") as pyca:
        key = pyca.load_ssh_public_key(line)
        return bytes(key.public_bytes(pyca.Encoding.DER, pyca.PublicFormat.SubjectPublicKeyInfo))


def read_private(data: bytes, ask_password: Callable[[], Password]) -> bytes:
    """Return PKCS #8."""
    cipher, rest = _string(data.removeprefix(_MAGIC))
    costs, rest = _string(_string(rest)[1])
    if _checked_type(_string(rest[4:])[0]).startswith(b"sk-"):
        raise Error("this OpenSSH file only points to a key that stays in a hardware token")
    password, failure = None, "this OpenSSH key is damaged"
    if cipher != b"none":
        if cipher not in _CIPHERS:
            raise Error(
                f"this OpenSSH key has the unsupported cipher {cipher[:40].decode('latin-1')!r}; "
                "change that with `ssh-keygen -p -Z aes256-ctr -f FILE`"
            )
        if int.from_bytes(_string(costs)[1], "big") > MAX_ROUNDS:
            raise Error(f"this OpenSSH key asks for more than {MAX_ROUNDS} rounds of bcrypt")
        password, failure = _for_bcrypt(ask_password()), f"the password is wrong, or {failure}"
    pem = write_pem("OPENSSH PRIVATE KEY", data)
    with _serialization(failure) as pyca:
        return plain_pkcs8(interruptibly(lambda: pyca.load_ssh_private_key(pem, password)))


def write_public(name: str, der: bytes) -> bytes:
    """`name` is that of the curve or algorithm of this SubjectPublicKeyInfo."""
    _check_name(name)
    with _serialization("OpenSSH cannot hold this key") as pyca:
        key = pyca.load_der_public_key(der)
        return bytes(key.public_bytes(pyca.Encoding.OpenSSH, pyca.PublicFormat.OpenSSH) + b"\n")


def write_private(name: str, der: bytes, password: Password | None) -> bytes:
    """As `write_public`, for PKCS #8."""
    _check_name(name)
    secret = None if password is None else _for_bcrypt(password)
    with _serialization("OpenSSH cannot hold this key") as pyca:
        cipher = pyca.BestAvailableEncryption(secret) if secret else pyca.NoEncryption()
        key = pyca.load_der_private_key(der, None)
        return bytes(key.private_bytes(pyca.Encoding.PEM, pyca.PrivateFormat.OpenSSH, cipher))


def _check_name(name: str) -> None:
    if name not in _NAMES:
        raise Error(f"OpenSSH has no keys for {name}, only for {', '.join(_NAMES)}")


def _for_bcrypt(password: Password) -> bytes:
    if not (secret := password_bytes(password)):
        raise Error("the password is empty")
    with needing("bcrypt", "an encrypted OpenSSH key"):
        import bcrypt  # noqa: F401 (`cryptography` calls it)
    return secret


@contextmanager
def _serialization(failure: str) -> Iterator[Any]:
    with needing("cryptography", "an OpenSSH key"):
        from cryptography.exceptions import InvalidTag, UnsupportedAlgorithm
        from cryptography.hazmat.primitives import serialization
    try:
        yield serialization
    except (
        ValueError,
        TypeError,
        IndexError,
        NotImplementedError,
        InvalidTag,
        UnsupportedAlgorithm,
    ):
        raise Error(failure) from None


def _string(data: bytes) -> tuple[bytes, bytes]:
    """Return the first string of SSH's wire format, and what follows it."""
    end = 4 + int.from_bytes(data[:4], "big")
    if end > len(data):
        raise Error("this SSH key is damaged or cut short")
    return data[4:end], data[end:]


def _is_rsa_or_dsa(blob: bytes) -> bool:
    return blob[4:].startswith((b"ssh-rsa", b"ssh-dss"))


def _checked_type(blob: bytes) -> bytes:
    if _is_rsa_or_dsa(blob):
        raise Error("this is an RSA or DSA key for SSH, not an elliptic-curve one")
    return _string(blob)[0]
