# SPDX-License-Identifier: MPL-2.0
"""A curve as SEC 1's ECParameters: an OID, or explicit numbers. This needs no compiled core."""

from ecfast import _catalogue
from ecfast._catalogue import MAX_FIELD_BITS, CurveParams, same_curve
from ecfast._errors import Error, UnknownCurve
from ecfast._formats import armor, asn1, generators
from ecfast._formats.text import limited
from ecfast._values import BytesLike

UNNAMED = "unnamed"

_PRIME_FIELD = "1.2.840.10045.1.1"
_BINARY_FIELD = "1.2.840.10045.1.2"
_TRINOMIAL_BASIS = "1.2.840.10045.1.2.3.2"
_PENTANOMIAL_BASIS = "1.2.840.10045.1.2.3.3"
_WHAT = "the curve's parameters"


def read_parameters(data: BytesLike | str) -> CurveParams:
    """Read a file that `openssl ecparam` wrote: see `decode`."""
    blocks = armor.read_blocks(limited(data))
    found = {block.der for block in blocks if block.kind == armor.PARAMETERS}
    if not found:
        raise Error(f"this is a {blocks[0].kind}, not a file of EC PARAMETERS")
    if len(found) > 1:
        raise Error(f"this file has the parameters of {len(found)} curves; give one")
    return decode(found.pop())


def decode(der: bytes) -> CurveParams:
    """Return the catalogue's curve with this OID or these numbers, or else one called UNNAMED.

    Of that one, only the sizes of the numbers are checked, and not that they make a group.
    """
    if oid := asn1.match(der, asn1.OID):
        if params := _catalogue.find(_catalogue.SAME_GOST_CURVE.get(oid, oid)):
            return params
        raise UnknownCurve(f"unknown curve with the OID {oid:.80}")
    return canonical(_explicit(asn1.read(der, asn1.EXPLICIT_CURVE, _WHAT)))


def canonical(params: CurveParams) -> CurveParams:
    """Return the catalogue's first curve with these numbers, or else `params`."""
    alike = (each for each in _catalogue.entries() if each.order == params.order)
    return next((each for each in alike if same_curve(each, params)), params)


def encode(params: CurveParams, *, explicit: bool) -> bytes:
    """A curve that has no OID is always explicit."""
    if params.oid and not explicit:
        return _encode_oid(params.oid)
    size = params.field_bytes
    a, b, x, y = (each.to_bytes(size, "big") for each in (params.a, params.b, params.gx, params.gy))
    seed = None if params.seed is None else asn1.write(params.seed, asn1.BITS)
    record = {
        "version": 1,
        "field": _encode_field(params),
        "curve": {"a": a, "b": b, "seed": seed},
        "generator": b"\x04" + x + y,
        "order": params.order,
        "cofactor": params.cofactor,
    }
    return asn1.write(record, asn1.EXPLICIT_CURVE)


def _encode_oid(oid: str) -> bytes:
    """A description may have any numbers with dots, but X.690 packs the first two into one."""
    first, second = map(int, oid.split(".")[:2])
    if first < 2 and second > 39:
        raise Error(
            f"the curve's OID {oid} is invalid: after 0 or 1, the second number is at most 39; "
            "correct it, or write explicit parameters"
        )
    return asn1.write(oid, asn1.OID)


def _field_size(p: int | None, polynomial: tuple[int, ...] | None) -> int:
    return 1 << polynomial[0] if polynomial else p or 0


def _encode_field(params: CurveParams) -> asn1.Record:
    if params.polynomial is None:
        return {"oid": _PRIME_FIELD, "parameters": asn1.write(params.p, asn1.INTEGER)}
    degree, *middle, _ = params.polynomial
    if len(middle) == 1:
        basis, exponents = _TRINOMIAL_BASIS, asn1.write(middle[0], asn1.INTEGER)
    elif len(middle) == 3:
        terms = dict(zip(("high", "middle", "low"), middle, strict=True))
        basis, exponents = _PENTANOMIAL_BASIS, asn1.write(terms, asn1.PENTANOMIAL)
    else:
        raise Error("a key file can describe only a trinomial or a pentanomial")
    field = {"degree": degree, "basis": basis, "exponents": exponents}
    return {"oid": _BINARY_FIELD, "parameters": asn1.write(field, asn1.BINARY_FIELD)}


def _decode_field(record: asn1.Record) -> tuple[int | None, tuple[int, ...] | None]:
    """Return the prime, or the exponents of the polynomial."""
    if record["oid"] == _PRIME_FIELD:
        p = asn1.read(record["parameters"], asn1.INTEGER, _WHAT)
        if not 3 < p < 1 << MAX_FIELD_BITS:
            raise Error(f"the field's prime must be above 3, with at most {MAX_FIELD_BITS} bits")
        return p, None
    if record["oid"] != _BINARY_FIELD:
        raise Error("the curve's field is neither prime nor binary")
    field = asn1.read(record["parameters"], asn1.BINARY_FIELD, _WHAT)
    if field["basis"] == _TRINOMIAL_BASIS:
        middle = [asn1.read(field["exponents"], asn1.INTEGER, _WHAT)]
    elif field["basis"] == _PENTANOMIAL_BASIS:
        middle = [*asn1.read(field["exponents"], asn1.PENTANOMIAL, _WHAT).values()][::-1]
    else:
        raise Error("the binary field has a normal basis; only a polynomial basis is supported")
    polynomial = [field["degree"], *middle, 0]
    if polynomial != sorted(set(polynomial), reverse=True) or polynomial[0] > MAX_FIELD_BITS:
        raise Error(f"the field's polynomial is malformed, or of a degree above {MAX_FIELD_BITS}")
    return None, tuple(polynomial)


def _explicit(record: asn1.Record) -> CurveParams:
    p, polynomial = _decode_field(record["field"])
    q, order, generator = _field_size(p, polynomial), record["order"], record["generator"]
    size = ((q - 1).bit_length() + 7) // 8
    lengths = {2: size, 3: size, 4: 2 * size, 6: 2 * size, 7: 2 * size}
    if not generator or lengths.get(generator[0]) != len(generator) - 1:
        raise Error("the curve's generator is not an encoded point")
    numbers = record["curve"]["a"], record["curve"]["b"], generator[1 : 1 + size]
    a, b, x, stated_y = (int.from_bytes(each, "big") for each in (*numbers, generator[1 + size :]))
    if max(a, b, x, stated_y) >= q or not 1 < order < 2 * q:
        raise Error("a number among the curve's parameters is out of range for its field")
    y: int | None = stated_y
    if generator[0] != 4:
        bit = generator[0] & 1
        y = generators.binary_y(polynomial, a, b, x, bit) if polynomial else None
        y = generators.prime_y(p, a, b, x, bit) if p else y
    if y is None or (generator[0] > 4 and y != stated_y):
        raise Error("the curve's generator is not on the curve")
    cofactor = record.get("cofactor") or _catalogue.cofactor_of(q, order)
    if not 0 < cofactor < q:
        raise Error("the curve's cofactor is out of range")
    return CurveParams(
        name=UNNAMED,
        aliases=(),
        oid=None,
        p=p,
        polynomial=polynomial,
        a=a,
        b=b,
        gx=x,
        gy=y,
        order=order,
        cofactor=cofactor,
        seed=_seed(record["curve"]["seed"]) if "seed" in record["curve"] else None,
    )


def _seed(der: bytes) -> bytes | None:
    """A seed that is empty or ends inside a byte is dropped, rather than written as another."""
    seed: bytes = asn1.read(der, asn1.BITS, _WHAT)
    return seed if seed and asn1.write(seed, asn1.BITS) == der else None
