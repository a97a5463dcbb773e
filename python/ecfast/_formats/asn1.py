# SPDX-License-Identifier: MPL-2.0
"""The ASN.1 structures of key files, read into and written from plain dictionaries.

An INTEGER is an int, an OID its dotted text, and a string of octets or bits is bytes. So is an
ANY, which keeps its encoding, and whose inside is not looked at.
"""

from typing import Any, TypeAlias

from pyasn1.codec.ber import decoder as ber
from pyasn1.codec.der import decoder, encoder
from pyasn1.type import namedtype, tag, univ

from ecfast._errors import Error

Schema: TypeAlias = Any
Record: TypeAlias = dict[str, Any]

ANY: Schema = univ.Any()
BITS: Schema = univ.BitString()
INTEGER: Schema = univ.Integer()
OCTETS: Schema = univ.OctetString()
OID: Schema = univ.ObjectIdentifier()
NULL = b"\x05\x00"
EC_ALGORITHM = "1.2.840.10045.2.1"

# pyasn1 works in Python on each element and on each byte of an OID; all else costs it a copy. No
# structure here has 20 elements, but it also takes BER's strings, in any number of pieces.
MAX_ELEMENTS = 100
MAX_OID_BYTES = 1024
# NSS writes PKCS #12 with open lengths, so that every element inside has to be passed.
MAX_BER_ELEMENTS = 10_000


class _OidDecoder(ber.ObjectIdentifierPayloadDecoder):  # type: ignore[misc]
    def valueDecoder(
        self, substrate: Any, spec: Schema, tags: Any, length: int, *more: Any, **options: Any
    ) -> Any:
        if length > MAX_OID_BYTES:
            raise Error(f"an OID in this DER is over the limit of {MAX_OID_BYTES} bytes")
        return super().valueDecoder(substrate, spec, tags, length, *more, **options)


class _OpenAnyDecoder(ber.AnyPayloadDecoder):  # type: ignore[misc]
    """Gives all the bytes that pyasn1 passed, whose own result lacks the marks that end them."""

    def indefLenValueDecoder(
        self, substrate: Any, spec: Schema, tags: Any, *more: Any, **options: Any
    ) -> Any:
        is_tagged = spec is not None and tags == getattr(spec, "tagSet", None)
        start = substrate.tell() if is_tagged else substrate.markedPosition
        list(super().indefLenValueDecoder(substrate, spec, tags, *more, **options))
        length = substrate.tell() - start
        substrate.seek(start)
        whole = substrate.read(length)[: length - 2 * is_tagged]
        yield whole if more[-1] else self._createComponent(spec, tags, whole, **options)


def _limited(rules: Any, most: int) -> Any:
    """Return the decoder of BER or of DER, with a limit on the elements of one structure."""

    class ElementDecoder(rules.SingleItemDecoder):  # type: ignore[misc]
        """One is made for each structure, and called for each element at any depth."""

        TYPE_MAP = rules.TYPE_MAP | {OID.typeId: _OidDecoder(), ANY.typeId: _OpenAnyDecoder()}
        _elements = 0

        def __call__(self, *arguments: Any, **options: Any) -> Any:
            self._elements += 1
            if self._elements > most:
                raise Error(f"a structure in this DER is over the limit of {most} elements")
            return super().__call__(*arguments, **options)

    class StreamDecoder(rules.StreamingDecoder):  # type: ignore[misc]
        SINGLE_ITEM_DECODER = ElementDecoder

    class Decoder(rules.Decoder):  # type: ignore[misc]
        STREAMING_DECODER = StreamDecoder

    return Decoder()


_DER, _BER = _limited(decoder, MAX_ELEMENTS), _limited(ber, MAX_BER_ELEMENTS)


class _Tagged(univ.Any):  # type: ignore[misc]
    """Whatever is inside one tag. pyasn1's own ANY would match other tags too."""

    tagMap = univ.OctetString.tagMap


def _sequence(**fields: Schema) -> Schema:
    """A field in a list is optional."""
    named = (
        namedtype.OptionalNamedType(name, field[0])
        if isinstance(field, list)
        else namedtype.NamedType(name, field)
        for name, field in fields.items()
    )
    return univ.Sequence(componentType=namedtype.NamedTypes(*named))


def _context(number: int) -> Any:
    return tag.Tag(tag.tagClassContext, tag.tagFormatConstructed, number)


def _tagged(number: int) -> Schema:
    return _Tagged(tagSet=tag.initTagSet(_context(number)))


ALGORITHM = _sequence(oid=OID, parameters=[ANY])

# SEC 1, appendix C.
EXPLICIT_CURVE = _sequence(
    version=INTEGER,
    field=_sequence(oid=OID, parameters=ANY),
    curve=_sequence(a=OCTETS, b=OCTETS, seed=[ANY]),
    generator=OCTETS,
    order=INTEGER,
    cofactor=[INTEGER],
    hash=[ALGORITHM],
)
BINARY_FIELD = _sequence(degree=INTEGER, basis=OID, exponents=ANY)
PENTANOMIAL = _sequence(low=INTEGER, middle=INTEGER, high=INTEGER)
SEC1_KEY = _sequence(
    version=INTEGER,
    scalar=OCTETS,
    parameters=[_tagged(0)],
    point=[BITS.subtype(explicitTag=_context(1))],
)

# RFC 5958 and RFC 8018; scrypt is in RFC 7914.
PKCS8_KEY = _sequence(
    version=INTEGER,
    algorithm=ALGORITHM,
    key=OCTETS,
    attributes=[_tagged(0)],
    point=[BITS.subtype(implicitTag=_context(1))],
)
ENCRYPTED_KEY = _sequence(algorithm=ALGORITHM, ciphertext=OCTETS)
PBES2 = _sequence(derivation=ALGORITHM, cipher=ALGORITHM)
PBKDF2 = _sequence(salt=OCTETS, iterations=INTEGER, length=[INTEGER], mac=[ALGORITHM])
SCRYPT = _sequence(salt=OCTETS, n=INTEGER, r=INTEGER, p=INTEGER, length=[INTEGER])
SALT_AND_ITERATIONS = _sequence(salt=OCTETS, iterations=INTEGER)

# RFC 7292.
_CONTENT = _sequence(oid=OID, value=_tagged(0), attributes=[ANY])
_MAC = _sequence(
    digest=_sequence(algorithm=ALGORITHM, value=OCTETS), salt=OCTETS, iterations=[INTEGER]
)
PFX = _sequence(version=INTEGER, content=_CONTENT, mac=[_MAC])
SAFES = BAGS = univ.SequenceOf(componentType=_CONTENT)

# RFC 5280 and RFC 2986.
PUBLIC_KEY = _sequence(algorithm=ALGORITHM, point=BITS)
SIGNED = _sequence(content=ANY, algorithm=ALGORITHM, signature=BITS)
CERTIFICATE_CONTENT = _sequence(
    version=[_tagged(0)],
    serial=INTEGER,
    algorithm=ANY,
    issuer=ANY,
    validity=ANY,
    subject=ANY,
    public_key=ANY,
    issuer_id=[_tagged(1)],
    subject_id=[_tagged(2)],
    extensions=[_tagged(3)],
)
REQUEST_CONTENT = _sequence(version=INTEGER, subject=ANY, public_key=ANY, attributes=[ANY])

# RFC 4491 and RFC 9215.
GOST_PARAMETERS = _sequence(curve=OID, hash=[OID], cipher=[ANY])
GOST_KEY_PAIR = _sequence(masked=OCTETS, public=OCTETS)


def split(der: bytes) -> tuple[bytes, bytes]:
    """Return the first element, which is empty if it is damaged, and what follows it."""
    element, rest = _decode(der, ANY)
    return element or b"", rest


def match(der: bytes, schema: Schema) -> Any:
    """Return the value, or None unless the whole of `der` has this structure."""
    value, rest = _decode(der, schema)
    return None if rest else value


def read(der: bytes, schema: Schema, what: str) -> Any:
    """As `match`, but raises an error that names `what`."""
    value = match(der, schema)
    if value is None:
        raise Error(f"damaged or missing ASN.1 in {what}")
    return value


def read_ber(data: bytes, schema: Schema, what: str) -> Any:
    """As `read`, with open lengths allowed, and whatever follows the value ignored."""
    value, _ = _decode(data, schema, _BER)
    if value is None:
        raise Error(f"damaged or missing ASN.1 in {what}")
    return value


def write(value: object, schema: Schema) -> bytes:
    """Encode a value. A field that is None is left out."""
    der: bytes = encoder.encode(_typed(value, schema))
    return der


def _decode(der: bytes, schema: Schema, decode: Any = _DER) -> tuple[Any, bytes]:
    try:
        value, rest = decode(der, asn1Spec=schema)
        return _plain(value), rest
    except Error:
        raise
    # pyasn1 also raises built-in errors on damaged input. Its messages may quote a key.
    except Exception:
        return None, der


def _plain(value: Any) -> Any:
    if isinstance(value, univ.Sequence):
        return {name: _plain(field) for name, field in value.items() if field.isValue}
    if isinstance(value, univ.SequenceOf):
        return [_plain(each) for each in value]
    if isinstance(value, univ.ObjectIdentifier):
        return str(value)
    return int(value) if isinstance(value, univ.Integer) else value.asOctets()


def _typed(value: Any, schema: Schema) -> Any:
    if isinstance(schema, univ.BitString):
        return schema.clone(hexValue=value.hex())
    if not isinstance(schema, univ.Sequence):
        return schema.clone(value)
    record = schema.clone()
    for name, field in value.items():
        if field is not None:
            record[name] = _typed(field, schema.componentType[name].asn1Object)
    return record
