# SPDX-License-Identifier: MPL-2.0
"""Keys that are in no structure. Only a public key can be read, and only for a given curve."""

from ecfast import _algorithms
from ecfast._algorithms import Algorithm
from ecfast._catalogue import CurveParams
from ecfast._errors import InvalidKey
from ecfast._formats import asn1
from ecfast._formats.records import AnyPublicRecord, OctetPublicRecord, PublicRecord
from ecfast._formats.text import as_binary

# Without a curve, only the usual sizes are worth a guess: those of P-256, P-384 and P-521.
_USUAL_SIZES = (32, 48, 66)


def has_the_length(content: bytes, wanted: CurveParams | Algorithm | None) -> bool:
    data = as_binary(content)
    return bool(_point(data, wanted)) or len(data) in _key_sizes(wanted)


def read(
    content: bytes, wanted: CurveParams | Algorithm | None, *, private: bool
) -> AnyPublicRecord:
    """`has_the_length` must hold. `private` says that the caller hopes for a private key."""
    data = as_binary(content)
    if isinstance(wanted, Algorithm) and len(data) == wanted.key_bytes and not private:
        return OctetPublicRecord(wanted, data)
    point = _point(data, wanted)
    # Without SEC 1's first byte, these could also be a seed and its public key.
    if point is None or (private and len(point) > len(data)):
        raise InvalidKey(
            f"these {len(data)} bytes look like a bare key, which does not say whether it is "
            "private or public: read it with PrivateKey.from_bytes or PublicKey.from_bytes"
        )
    if private:
        raise InvalidKey("this is a bare point, which is a public key and not a private key")
    if not isinstance(wanted, CurveParams):
        raise InvalidKey(
            "this looks like a bare point, which does not name its curve, so the caller must"
        )
    return PublicRecord(wanted, point)


def _key_sizes(wanted: CurveParams | Algorithm | None) -> set[int]:
    if isinstance(wanted, CurveParams):
        return {wanted.order_bytes}
    return {*_USUAL_SIZES, *(each.key_bytes for each in _algorithms.ALGORITHMS)}


def _point(data: bytes, wanted: CurveParams | Algorithm | None) -> bytes | None:
    """Return the form of SEC 1 for itself, for x || y, or for PKCS #11's string that holds it."""
    for size in [wanted.field_bytes] if isinstance(wanted, CurveParams) else _USUAL_SIZES:
        if len(data) == 2 * size:
            return b"\x04" + data
        lengths = {2: size, 3: size, 4: 2 * size, 6: 2 * size, 7: 2 * size}
        wrapped = size < len(data) <= 2 * size + 6 and data[0] in (3, 4)
        inner = [asn1.match(data, each) for each in (asn1.OCTETS, asn1.BITS)] if wrapped else []
        for point in (data, *inner):
            if point and lengths.get(point[0]) == len(point) - 1:
                return point
    return None
