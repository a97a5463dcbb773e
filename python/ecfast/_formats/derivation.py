# SPDX-License-Identifier: MPL-2.0
"""From a password to a cipher's key, by each scheme that key files use, at a bounded cost."""

import hashlib
from typing import Any

from ecfast._base.errors import Error
from ecfast._base.threads import interruptibly
from ecfast._base.values import Password
from ecfast._formats import asn1
from ecfast._formats.budget import HASHES, Budget
from ecfast._formats.text import limited

MAX_SCRYPT_COST = 1 << 21
# The highest cost with the usual r = 8 takes 256 MB, and a few blocks more.
MAX_SCRYPT_MEGABYTES = 257

WHAT = "the description of the key's encryption"
PBKDF2 = "1.2.840.113549.1.5.12"
HMAC_SHA256 = "1.2.840.113549.2.9"
_SCRYPT = "1.3.6.1.4.1.11591.4.11"
_HMAC_SHA1 = "1.2.840.113549.2.7"
_NIST = "2.16.840.1.101.3.4.2"
_SHA3 = enumerate((224, 256, 384, 512))
# hashlib's name, the function's OID, and those of its HMAC.
_HASHES = (
    ("md5", "1.2.840.113549.2.5", "1.2.840.113549.2.6", "1.3.6.1.5.5.8.1.1"),
    ("sha1", "1.3.14.3.2.26", _HMAC_SHA1, "1.3.6.1.5.5.8.1.2"),
    ("sha224", f"{_NIST}.4", "1.2.840.113549.2.8"),
    ("sha256", f"{_NIST}.1", HMAC_SHA256),
    ("sha384", f"{_NIST}.2", "1.2.840.113549.2.10"),
    ("sha512", f"{_NIST}.3", "1.2.840.113549.2.11"),
    ("sha512_224", f"{_NIST}.5", "1.2.840.113549.2.12"),
    ("sha512_256", f"{_NIST}.6", "1.2.840.113549.2.13"),
    *((f"sha3_{bits}", f"{_NIST}.{7 + at}", f"{_NIST}.{13 + at}") for at, bits in _SHA3),
    ("sm3", "1.2.156.10197.1.401", "1.2.156.10197.1.401.2", "1.2.156.10197.1.401.3.1"),
)


def password_bytes(password: Password) -> bytes:
    if isinstance(password, str):
        try:
            password = password.encode(errors="surrogateescape")
        except UnicodeEncodeError:
            raise Error("the password has a lone surrogate, which UTF-8 cannot encode") from None
    return limited(password, "the password")


def bmp_spellings(password: Password) -> list[bytes]:
    """The BMPString that PKCS #12's own schemes take.

    The standard's is first. OpenSSL 1.0 widened each byte, and an empty password has two.
    """
    plain = password_bytes(password)
    texts = [plain.decode(errors="replace"), plain.decode("latin-1")]
    wide = [(text + "\0").encode("utf-16-be") for text in texts if "\ufffd" not in text]
    return list(dict.fromkeys(wide if plain else [*wide, b""]))


def unsupported(what: str) -> Error:
    return Error(
        f"the key is protected with {what:.100}; redo that with `openssl pkey -aes256`, "
        "adding `-provider default -provider legacy` for an old cipher"
    )


def hash_named(oid: str) -> str:
    """Return hashlib's name for a function or for its HMAC."""
    for name, *oids in _HASHES:
        if oid in oids and name in hashlib.algorithms_available:
            return name
    raise unsupported(f"the unsupported hash or HMAC {oid}")


def spend(budget: Budget, iterations: int, hash: str, length: int) -> None:
    """Each derivation runs all its iterations for each digest that its result needs."""
    if iterations < 1:
        raise Error("the key is damaged: its count of iterations is below 1")
    budget.spend(HASHES, iterations * -(-length // hashlib.new(hash).digest_size))


def of_pbes2(oid: str, der: bytes, password: Password, length: int | None, budget: Budget) -> bytes:
    """Run PBKDF2 or scrypt. A length that their parameters state comes before the given one."""
    if oid not in (PBKDF2, _SCRYPT):
        raise unsupported(f"the unsupported key derivation {oid}")
    costs = asn1.read(asn1.SCRYPT if oid == _SCRYPT else asn1.PBKDF2, der, WHAT)
    length, secret = length if costs.length is None else costs.length, password_bytes(password)
    if length is None or not 0 < length <= 64:
        raise Error(f"{WHAT} must give a key's length, from 1 to 64 bytes")
    if oid == _SCRYPT:
        return _scrypt(costs, secret, length, budget)
    hash = hash_named(_HMAC_SHA1 if costs.mac is None else asn1.identified(costs.mac, WHAT)[0])
    spend(budget, costs.iterations, hash, length)
    inputs = hash, secret, costs.salt, costs.iterations, length
    return interruptibly(lambda: hashlib.pbkdf2_hmac(*inputs))


def _scrypt(costs: Any, password: bytes, length: int, budget: Budget) -> bytes:
    salt, n, r, p = costs.salt, costs.n, costs.r, costs.p
    are_small = all(0 < each <= MAX_SCRYPT_COST for each in (n, r, p))  # and so quick to multiply
    # The salt is hashed again for each 32 of scrypt's 128 * r * p bytes.
    if not are_small or max(n, len(salt)) * r * p > MAX_SCRYPT_COST:
        raise Error(f"the key's scrypt cost, N * r * p, is outside 1 to {MAX_SCRYPT_COST:,}")
    # OpenSSL keeps N + 2 blocks, and two copies of p more.
    if 128 * r * (n + 2 + 2 * p) > MAX_SCRYPT_MEGABYTES << 20:
        raise Error(f"the key's scrypt parameters need over {MAX_SCRYPT_MEGABYTES} MB of memory")
    budget.spend(HASHES, 2 * n * r * p)
    try:
        return interruptibly(
            lambda: hashlib.scrypt(password, salt=salt, n=n, r=r, p=p, maxmem=1 << 29, dklen=length)
        )
    except ValueError:
        raise Error("the key's scrypt parameters are invalid") from None


def iterated(hash: str, data: bytes, iterations: int) -> bytes:
    """On a password and its salt, this is PBKDF1."""
    empty = hashlib.new(hash)
    for _ in range(iterations):
        (state := empty.copy()).update(data)
        data = state.digest()
    return data


def of_pkcs12(
    hash: str, purpose: int, bmp: bytes, salt: bytes, iterations: int, length: int, budget: Budget
) -> bytes:
    """RFC 7292, appendix B.2. The purpose is 1 for a key, 2 for an IV and 3 for a MAC's key."""
    spend(budget, iterations, hash, length)
    size, key = hashlib.new(hash).block_size, b""

    def blocks_of(data: bytes) -> list[int]:
        whole = data * (size // max(len(data), 1) + 2)
        return [int.from_bytes(whole[at : at + size], "big") for at in range(0, len(data), size)]

    blocks = blocks_of(salt) + blocks_of(bmp)
    while len(key) < length:
        text = bytes([purpose]) * size + b"".join(each.to_bytes(size, "big") for each in blocks)
        digest = iterated(hash, text, iterations)
        key += digest
        step = blocks_of(digest)[0] + 1
        blocks = [(each + step) % (1 << 8 * size) for each in blocks]
    return key[:length]
