# SPDX-License-Identifier: MPL-2.0
"""Keys that are in no structure. Only the caller can say what they are."""

from ecfast._base import algorithms
from ecfast._base.algorithms import Algorithm
from ecfast._base.errors import Error, advised
from ecfast._formats import asn1
from ecfast._formats.parameters import is_point
from ecfast._formats.records import Group, Record, Request

# Without a curve, only the usual sizes are worth a guess: those of P-256, P-384 and P-521.
_USUAL_SIZES = (32, 48, 66)
_KEY_SIZES = {*_USUAL_SIZES, *(each.key_bytes for each in algorithms.ALGORITHMS)}


def fits(data: bytes, wanted: "Group | None") -> bool:
    if isinstance(wanted, Algorithm):
        size = wanted.key_bytes
        is_pair = len(data) == 2 * size and wanted.module == "eddsa"
        return is_pair or size in (len(data), len(_unwrapped(data, size)))
    if wanted:
        return len(data) == wanted.order_bytes or bool(_point(data, wanted.field_bytes))
    return len(data) in _KEY_SIZES or any(_point(data, size) for size in _USUAL_SIZES)


def read(data: bytes, request: Request) -> Record:
    """`fits` must hold. A public key that was taken for a private one would be no secret."""
    wanted, size = request.wanted, len(data)
    if isinstance(wanted, Algorithm):
        if size == 2 * wanted.key_bytes:  # as libsodium and Go have it; each half vouches for both
            return Record(wanted, (data[size // 2 :],), data[: size // 2])
        if size != wanted.key_bytes:
            return Record(wanted, (_unwrapped(data, wanted.key_bytes),))
        if request.bare:
            return Record(wanted, (data,)) if request.bare == "public" else Record(wanted, (), data)
    elif wanted and request.bare == "private" and size == wanted.order_bytes:
        return Record(wanted, (), data)
    elif wanted and (point := _point(data, wanted.field_bytes)):
        return Record(wanted, (point,))
    elif size not in _KEY_SIZES and not wanted:
        if "public" not in request.halves and size != 64:
            raise Error("this is a bare point, which is a public key and not a private key")
        pair = ", or like Ed25519's seed and public key" if size == 64 else ""
        cause = f"this looks like a bare point{pair}, which does not name its curve"
        raise advised(cause, "pass `curve`", "add --curve")
    raise advised(
        f"these {size} bytes look like a bare key, which could be private or public",
        "read it with PrivateKey.from_bytes or PublicKey.from_bytes",
        f"add {'' if wanted else '--curve, and '}--bare {' or --bare '.join(request.halves)}",
    )


def _unwrapped(data: bytes, longest: int) -> bytes:
    """PKCS #11 gives a public key inside an OCTET STRING, and some tokens a BIT STRING."""
    if len(data) > longest + 5 or not data.startswith((b"\3", b"\4")):
        return b""
    if bits := asn1.match(asn1.BitString, data):
        return b"" if bits.padding_bits() else bits.as_bytes()
    return asn1.match(bytes, data) or b""


def _point(data: bytes, size: int) -> bytes | None:
    """Return the form of SEC 1 for itself, for x || y, or for a string that holds it."""
    if len(data) == 2 * size:
        return b"\x04" + data
    forms = data, _unwrapped(data, 2 * size + 1)
    return next((each for each in forms if is_point(each, size)), None)
