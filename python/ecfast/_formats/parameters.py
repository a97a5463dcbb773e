# SPDX-License-Identifier: MPL-2.0
"""A curve as SEC 1's ECParameters: an OID, or explicit numbers. This needs no compiled core."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ecfast import _catalogue
from ecfast._base.errors import Error, UnknownCurve
from ecfast._catalogue import MAX_FIELD_BITS, CurveParams, same_curve
from ecfast._formats import asn1, lines, parts
from ecfast._formats.text import from_hex_or_base64, text_of

UNNAMED = "unnamed"
NO_NAME = "the key has explicit parameters that equal those of no named curve"

_PRIME_FIELD = "1.2.840.10045.1.1"
_BINARY_FIELD = "1.2.840.10045.1.2"
_TRINOMIAL_BASIS = "1.2.840.10045.1.2.3.2"
_PENTANOMIAL_BASIS = "1.2.840.10045.1.2.3.3"
_WHAT = "the curve"


# Given a curve and the bit of its compressed generator, this returns that point's y.
FindY = Callable[[CurveParams, int], int]


def decode(der: bytes, own: CurveParams | None = None, find_y: FindY | None = None) -> CurveParams:
    """Return the catalogue's curve with this OID or these numbers, or else one called UNNAMED.

    Of that one, only the sizes of the numbers are checked, and not that they make a group. So this
    computes nothing with them: without `find_y`, a compressed generator must be that of a curve
    in the catalogue, or of `own`.
    """
    if oid := asn1.oid_of(der):
        if params := _catalogue.find(_catalogue.SAME_GOST_CURVE.get(oid, oid)):
            return params
        raise UnknownCurve(f"unknown curve with the OID {oid:.80}")
    record = asn1.read(asn1.EXPLICIT_CURVE, der, _WHAT)
    params, form = _explicit(record), record.generator[0]
    if form == 4:
        return canonical(params)
    alike = (x for x in (own, *_catalogue.entries()) if x and x.gx == params.gx)
    known = (x.gy for x in alike if same_curve(x, replace(params, gy=x.gy)) and _bit(x) == form & 1)
    if not (y := next(known, 0) or (find_y and find_y(params, form & 1))):
        raise UnknownCurve(NO_NAME)
    if form > 4 and y != params.gy:
        raise Error("the curve's generator is not on the curve")
    return canonical(replace(params, gy=y))


def read_file(content: bytes, find_y: FindY | None = None) -> CurveParams:
    """As `decode`, for a file of `openssl ecparam`: PEM, or DER that may be in hex or base64."""
    text = None if parts.format_of(content) else text_of(content)
    if not (found := lines.parts_of(text or "")):
        der = content if text is None else from_hex_or_base64(text) or b""
        if (format := parts.format_of(der)) is None:
            raise Error(parts.UNKNOWN if text is None else lines.why_none(text))
        found = parts.binary_parts(der, format)
    if (curve := parts.one_of(found, "curve")) is None:
        raise Error(f"this is a {found[0].kind}, not a file of EC PARAMETERS")
    return decode(curve.content, find_y=find_y)


def canonical(params: CurveParams) -> CurveParams:
    """Return the catalogue's first curve with these numbers, or else `params`."""
    alike = (each for each in _catalogue.entries() if each.order == params.order)
    return next((each for each in alike if same_curve(each, params)), params)


def encode(params: CurveParams, *, explicit: bool) -> bytes:
    """A curve that has no OID is always explicit."""
    if params.oid and not explicit:
        try:
            return asn1.write(asn1.Oid(params.oid))
        except ValueError:  # a description may have any numbers, but X.690 packs two into one
            raise Error(
                f"the curve's OID {params.oid:.80} is invalid: after 0 or 1 comes at most 39, and "
                "the whole has at most 63 bytes; correct it, or write explicit parameters"
            ) from None
    size = params.field_bytes
    a, b, x, y = (each.to_bytes(size, "big") for each in (params.a, params.b, params.gx, params.gy))
    seed = b"" if params.seed is None else asn1.write(asn1.BitString(params.seed, 0))
    equation = asn1.sequence(asn1.write(a), asn1.write(b), seed)
    group = map(asn1.write, (b"\x04" + x + y, params.order, params.cofactor))
    return asn1.sequence(asn1.write(1), _encode_field(params), equation, *group)


def is_point(data: bytes, size: int) -> bool:
    """Whether this has the first byte and the length of a point in SEC 1, for a field's size."""
    return bool(data) and {2: 1, 3: 1, 4: 2, 6: 2, 7: 2}.get(data[0], -1) * size == len(data) - 1


def _bit(curve: CurveParams) -> int:
    """What compression keeps of the generator's y: its last bit, or in GF(2^m) that of y / x."""
    if curve.p:
        return curve.gy & 1
    # The binary GCD, which keeps u * y = s * x and v * y = t * x.
    u, v, s, t = curve.gx, curve.modulus, curve.gy, 0
    while u > 1:
        if u & 1:
            u, v, s, t = (u ^ v, v, s ^ t, t) if u > v else (u ^ v, u, s ^ t, s)
        u, s = u >> 1, (s ^ curve.modulus * (s & 1)) >> 1
    return s & 1


def _encode_field(params: CurveParams) -> bytes:
    if params.polynomial is None:
        return asn1.identifier(_PRIME_FIELD, asn1.write(params.p))
    degree, *middle, _ = map(asn1.write, params.polynomial)
    if len(middle) not in (1, 3):
        raise Error("a key file can describe only a trinomial or a pentanomial")
    terms = middle[0] if len(middle) == 1 else asn1.sequence(*reversed(middle))
    basis = asn1.write(asn1.Oid(_TRINOMIAL_BASIS if len(middle) == 1 else _PENTANOMIAL_BASIS))
    return asn1.identifier(_BINARY_FIELD, asn1.sequence(degree, basis, terms))


def _decode_field(oid: str, der: bytes) -> tuple[int | None, tuple[int, ...] | None]:
    """Return the prime, or the exponents of the polynomial."""
    if oid == _PRIME_FIELD:
        if not 3 < (p := asn1.read(int, der, _WHAT)) < 1 << MAX_FIELD_BITS:
            raise Error(f"the field's prime must be above 3, with at most {MAX_FIELD_BITS} bits")
        return p, None
    if oid != _BINARY_FIELD:
        raise Error("the curve's field is neither prime nor binary")
    field = asn1.read(asn1.BINARY_FIELD, der, _WHAT)
    basis, terms = field.basis.dotted_string, asn1.der_of(field.exponents)
    if basis not in (_TRINOMIAL_BASIS, _PENTANOMIAL_BASIS):
        raise Error("the binary field has a normal basis; only a polynomial basis is supported")
    terms = asn1.sequence(terms) if basis == _TRINOMIAL_BASIS else terms
    middle = asn1.read(asn1.NUMBERS, asn1.sequence(terms), _WHAT).all
    polynomial = [field.degree, *reversed(middle), 0]
    is_sorted = len(middle) in (1, 3) and polynomial == sorted(set(polynomial), reverse=True)
    if not is_sorted or polynomial[0] > MAX_FIELD_BITS:
        raise Error(f"the field's polynomial is malformed, or of a degree above {MAX_FIELD_BITS}")
    return None, tuple(polynomial)


def _explicit(record: Any) -> CurveParams:
    p, polynomial = _decode_field(*asn1.identified(record.field, _WHAT))
    q = 1 << polynomial[0] if polynomial else p or 0
    order, generator, bits = record.order, record.generator, record.equation.seed
    size = ((q - 1).bit_length() + 7) // 8
    if not is_point(generator, size):
        raise Error("the curve's generator is not an encoded point")
    numbers = record.equation.a, record.equation.b, generator[1 : 1 + size]
    a, b, x, y = (int.from_bytes(each, "big") for each in (*numbers, generator[1 + size :]))
    if max(a, b, x, y) >= q or not 1 < order < 2 * q:
        raise Error("a number among the curve's parameters is out of range for its field")
    cofactor = record.cofactor or _catalogue.cofactor_of(q, order)
    if not 0 < cofactor < q:
        raise Error("the curve's cofactor is out of range")
    # A seed that is empty or ends inside a byte is dropped, rather than written as another.
    seed = (bits.as_bytes() or None) if bits and not bits.padding_bits() else None
    return CurveParams(UNNAMED, (), None, p, polynomial, a, b, x, y, order, cofactor, seed)
