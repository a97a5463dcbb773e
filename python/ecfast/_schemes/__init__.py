# SPDX-License-Identifier: MPL-2.0
"""How ECDSA, SM2 and GOST differ in their hashes, forms and nonces, and which one a key is for."""

from typing import Literal, TypeAlias, get_args

from ecfast._base.errors import Error, InvalidKey, InvalidSignature, advised, quoted
from ecfast._base.values import BytesLike, as_bytes, as_operand
from ecfast._core import Scheme, Secret
from ecfast._curve import Curve
from ecfast._schemes import rfc6979
from ecfast._schemes.hashes import Hash, HashChoice, choose_hash
from ecfast._schemes.rfc6979 import ExtraEntropy
from ecfast._schemes.signature_forms import SignatureFormat
from ecfast._schemes.streebog import streebog256, streebog512

SchemeChoice: TypeAlias = Literal["ecdsa", "sm2", "gost"] | None

SM2_ID = b"1234567812345678"

_SCHEMES = get_args(Scheme)
_MAX_ID_BYTES = 0xFFFF // 8  # its length in bits must fit in two bytes


def chosen(curve: Curve, choice: SchemeChoice) -> Scheme:
    """By default, this is the scheme that other software takes a key on that curve to be for."""
    if choice is None:
        return curve._params.national_scheme or "ecdsa"
    if choice not in _SCHEMES:
        raise Error(f"unknown scheme {quoted(choice)}; use 'ecdsa', 'sm2' or 'gost'")
    return choice


def hash_of(scheme: Scheme, curve: Curve, choice: HashChoice) -> Hash:
    order = curve._params.order
    if choice is None and scheme != "ecdsa":
        choice = (
            "sm3" if scheme == "sm2" else streebog256 if order.bit_length() <= 256 else streebog512
        )
    return choose_hash(choice, order)


def format_of(
    scheme: Scheme, choice: SignatureFormat | None, low_s: bool = False
) -> SignatureFormat:
    """Refuse the options that only ECDSA has."""
    if scheme != "ecdsa" and (low_s or (scheme, choice) == ("gost", "der")):
        cause = "a low s is for ECDSA only" if low_s else "a GOST signature has only the format raw"
        raise advised(
            cause, "for ECDSA, pass scheme='ecdsa'", "for ECDSA, give --scheme ecdsa", Error
        )
    return ("raw" if scheme == "gost" else "der") if choice is None else choice


def prefix_of(scheme: Scheme, curve: Curve, xy: bytes, hash: Hash, id: BytesLike = SM2_ID) -> bytes:
    """Return what goes into the hash ahead of the message: SM2's Z, or nothing."""
    if scheme != "sm2":
        return b""
    if len(id := as_bytes(id)) > _MAX_ID_BYTES:
        raise Error(f"an SM2 id has at most {_MAX_ID_BYTES} bytes, not {len(id)}")
    a, b = (c.to_bytes(curve._core.field_bytes, "big") for c in (curve.a, curve.b))
    return hash.digest((8 * len(id)).to_bytes(2, "big") + id + a + b + curve._generator + xy)


def checked_digest(digest: BytesLike, scheme: Scheme = "ecdsa") -> bytes:
    """Refuse an empty digest: it counts as zero, for which anyone can forge a signature.

    Unlike ECDSA, the other schemes read every byte of one.
    """
    digest = as_bytes(digest) if scheme == "ecdsa" else as_operand(digest, "the digest")
    if not digest:
        raise Error("the digest is empty")
    return digest


def check_sm2_key(curve: Curve, xy: bytes) -> None:
    """Refuse n - 1, for which SM2 would divide by zero. Its public key, -G, tells it."""
    if xy != curve._generator and xy.startswith(curve._generator[: curve._core.field_bytes]):
        raise InvalidKey("an SM2 private key must be in [1, order - 2]")


def sign_national(
    scheme: Scheme, curve: Curve, secret: Secret, xy: bytes, digest: bytes, extra: ExtraEntropy
) -> bytes:
    """Sign with RFC 6979's generator, whose first HMAC key is a hash in place of zeros.

    That hash sets the nonce apart from those of ECDSA, of the other scheme and of other curves. It
    also covers the whole digest, of which RFC 6979 reads only the leftmost bits.
    """
    if scheme == "sm2":
        check_sm2_key(curve, xy)
    hash = choose_hash(None, curve.order)
    first_key = hash.new(scheme.encode() + xy + digest).digest()
    return rfc6979.sign(curve._core, curve.order, secret, digest, hash, scheme, first_key, extra)


def assuming(
    error: InvalidSignature, scheme: Scheme, hash: Hash, format: str, id: BytesLike = SM2_ID
) -> Error:
    """Add what the verifier took for granted, since a signer's other choice is a common cause."""
    cause = f"{error} (assuming {scheme.upper()} with the hash {hash.name}, format {format!r}"
    if scheme != "sm2":
        return InvalidSignature(f"{cause})")
    cause += f" and the ID {as_bytes(id)[:40].decode(errors='replace')!r})"
    if id != SM2_ID:
        return InvalidSignature(cause)
    advice = "OpenSSL 3 signs with an empty one, for which"
    return advised(
        cause, f"{advice} call sm2.verify with id=b''", f"{advice} give --id ''", InvalidSignature
    )
