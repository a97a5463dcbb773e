# SPDX-License-Identifier: MPL-2.0
"""From a password to a cipher's key, by each scheme that key files use, at a bounded cost."""

import hashlib
from typing import NamedTuple

from ecfast._errors import Error
from ecfast._formats import asn1
from ecfast._formats.text import MAX_BYTES
from ecfast._threads import interruptibly
from ecfast._values import Password, view_of

# Each limit is a few seconds of work.
MAX_ITERATIONS = 5_000_000
MAX_SCRYPT_COST = 1 << 21
# The highest cost with the usual r = 8 takes 256 MB, and a few blocks more.
MAX_SCRYPT_MEGABYTES = 257

WHAT = "the key's encryption parameters"
PBKDF2 = "1.2.840.113549.1.5.12"
HMAC_SHA256 = "1.2.840.113549.2.9"
_SCRYPT = "1.3.6.1.4.1.11591.4.11"
_HMAC_SHA1 = "1.2.840.113549.2.7"
_NIST = "2.16.840.1.101.3.4.2"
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
    ("sha3_224", f"{_NIST}.7", f"{_NIST}.13"),
    ("sha3_256", f"{_NIST}.8", f"{_NIST}.14"),
    ("sha3_384", f"{_NIST}.9", f"{_NIST}.15"),
    ("sha3_512", f"{_NIST}.10", f"{_NIST}.16"),
    ("sm3", "1.2.156.10197.1.401", "1.2.156.10197.1.401.2", "1.2.156.10197.1.401.3.1"),
)


class Spelling(NamedTuple):
    """A password as most schemes take it, and as the BMPString that PKCS #12's own schemes do."""

    plain: bytes
    bmp: bytes


def password_bytes(password: Password) -> bytes:
    if isinstance(password, str):
        try:
            password = password.encode(errors="surrogateescape")
        except UnicodeEncodeError:
            raise Error("the password has a lone surrogate, which UTF-8 cannot encode") from None
    view = view_of(password)
    if view.nbytes > MAX_BYTES:
        raise Error("the password is over the limit of 1 MB")
    return view.tobytes()


def spellings(password: Password) -> list[Spelling]:
    """The standard's is first. OpenSSL 1.0 widened each byte, and an empty password has two."""
    plain = password_bytes(password)
    texts = [plain.decode(errors="replace"), plain.decode("latin-1")]
    wide = [(text + "\0").encode("utf-16-be") for text in texts if "\ufffd" not in text]
    return [Spelling(plain, bmp) for bmp in dict.fromkeys(wide if plain else [*wide, b""])]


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


def checked_iterations(count: int) -> int:
    if not 0 < count <= MAX_ITERATIONS:
        raise Error(f"the key's iterations are outside 1 to {MAX_ITERATIONS:,}")
    return count


def of_pbes2(derivation: asn1.Record, password: bytes, usual_length: int) -> bytes:
    """Run PBKDF2 or scrypt. A length that their parameters state comes before the usual one."""
    if derivation["oid"] not in (PBKDF2, _SCRYPT):
        raise unsupported(f"the unsupported key derivation {derivation['oid']}")
    is_scrypt = derivation["oid"] == _SCRYPT
    costs = asn1.read(
        derivation.get("parameters", b""), asn1.SCRYPT if is_scrypt else asn1.PBKDF2, WHAT
    )
    if not 0 < (length := costs.get("length", usual_length)) <= 64:
        raise Error(f"damaged or missing ASN.1 in {WHAT}")
    return interruptibly(lambda: (_scrypt if is_scrypt else _pbkdf2)(costs, password, length))


def _pbkdf2(costs: asn1.Record, password: bytes, length: int) -> bytes:
    hash = hash_named(costs["mac"]["oid"] if "mac" in costs else _HMAC_SHA1)
    return hashlib.pbkdf2_hmac(
        hash, password, costs["salt"], checked_iterations(costs["iterations"]), length
    )


def _scrypt(costs: asn1.Record, password: bytes, length: int) -> bytes:
    salt, n, r, p = (costs[name] for name in ("salt", "n", "r", "p"))
    # The salt is hashed again for each 32 of scrypt's 128 * r * p bytes.
    if min(n, r, p) < 1 or max(n, len(salt)) * r * p > MAX_SCRYPT_COST:
        raise Error(f"the key's scrypt cost, N * r * p, is outside 1 to {MAX_SCRYPT_COST:,}")
    # OpenSSL keeps N + 2 blocks, and two copies of p more.
    if 128 * r * (n + 2 + 2 * p) > MAX_SCRYPT_MEGABYTES << 20:
        raise Error(f"the key's scrypt parameters need over {MAX_SCRYPT_MEGABYTES} MB of memory")
    try:
        return hashlib.scrypt(password, salt=salt, n=n, r=r, p=p, maxmem=1 << 29, dklen=length)
    except ValueError:
        raise Error("the key's scrypt parameters are invalid") from None


def iterated(hash: str, data: bytes, iterations: int) -> bytes:
    """On a password and its salt, this is PBKDF1."""
    empty = hashlib.new(hash)
    for _ in range(checked_iterations(iterations)):
        (state := empty.copy()).update(data)
        data = state.digest()
    return data


def of_pkcs12(hash: str, purpose: int, bmp: bytes, costs: asn1.Record, length: int) -> bytes:
    """RFC 7292, appendix B.2. The purpose is 1 for a key, 2 for an IV and 3 for a MAC's key."""
    size, key = hashlib.new(hash).block_size, b""

    def blocks_of(data: bytes) -> list[int]:
        whole = data * (size // max(len(data), 1) + 2)
        return [int.from_bytes(whole[at : at + size], "big") for at in range(0, len(data), size)]

    blocks = blocks_of(costs["salt"]) + blocks_of(bmp)
    while len(key) < length:
        text = bytes([purpose]) * size + b"".join(each.to_bytes(size, "big") for each in blocks)
        digest = iterated(hash, text, costs.get("iterations", 1))
        key += digest
        step = blocks_of(digest)[0] + 1
        blocks = [(each + step) % (1 << 8 * size) for each in blocks]
    return key[:length]


def of_traditional_pem(password: bytes, iv: bytes, length: int) -> bytes:
    """OpenSSL's chain of MD5 digests."""
    first = hashlib.md5(password + iv[:8]).digest()
    return (first + hashlib.md5(first + password + iv[:8]).digest())[:length]
