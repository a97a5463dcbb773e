# SPDX-License-Identifier: MPL-2.0
"""The ASN.1 structures of key files, whose DER `cryptography` reads.

A TLV is an element whose inside is not looked at.
"""

from typing import Annotated, Any, TypeVar

from cryptography.hazmat import asn1
from cryptography.hazmat.asn1 import TLV, BitString, Explicit, Implicit, decode_der
from cryptography.hazmat.asn1 import encode_der as write
from cryptography.x509 import ObjectIdentifier as Oid

from ecfast._base.der import element
from ecfast._base.errors import Error
from ecfast._formats import ber
from ecfast._formats.budget import Budget

__all__ = ["TLV", "BitString", "Oid", "write"]

NULL = b"\x05\x00"
EC_ALGORITHM = "1.2.840.10045.2.1"

_Value = TypeVar("_Value")
_ANY: Any = list[TLV] | None  # whatever a SEQUENCE or an implicit tag holds, if it is there
_BITS: Any = BitString | None


def _structure(**fields: object) -> Any:
    return asn1.sequence(type("Structure", (), {"__annotations__": fields}))


# SEC 1, appendix C.
EXPLICIT_CURVE = _structure(
    version=int,
    field=TLV,
    equation=_structure(a=bytes, b=bytes, seed=_BITS),
    generator=bytes,
    order=int,
    cofactor=int | None,
    hash=_ANY,
)
BINARY_FIELD = _structure(degree=int, basis=Oid, exponents=TLV)
SEC1_KEY = _structure(
    version=int,
    scalar=bytes,
    parameters=Annotated[_ANY, Implicit(0)],
    point=Annotated[_BITS, Explicit(1)],
)
# RFC 5958, RFC 8018 and RFC 7914. Without its last two, PBKDF2 serves the older derivations too.
PKCS8_KEY = _structure(
    version=int,
    algorithm=TLV,
    key=bytes,
    attributes=Annotated[_ANY, Implicit(0)],
    point=Annotated[_BITS, Implicit(1)],
)
PROTECTED = _structure(algorithm=TLV, value=bytes)  # an encrypted key, or a digest
SCHEME = _structure(derivation=TLV, use=TLV)  # PBES2 with its cipher, or PBMAC1 with its MAC
PBKDF2 = _structure(salt=bytes, iterations=int, length=int | None, mac=_ANY)
SCRYPT = _structure(salt=bytes, n=int, r=int, p=int, length=int | None)
# RFC 7292.
_MAC = _structure(digest=PROTECTED, salt=bytes, iterations=int | None)
PFX = _structure(version=int, content=list[TLV], mac=_MAC | None)
# RFC 5280 and RFC 2986: a key, and a certificate or a request.
PUBLIC_KEY = _structure(algorithm=TLV, point=BitString)
SIGNED = _structure(fields=list[TLV], algorithm=TLV, signature=TLV)
# Each holds one SEQUENCE OF, which the library does not read by itself on every Python.
FIELDS, RECORDS, NUMBERS = (_structure(all=x) for x in (list[TLV], list[list[TLV]], list[int]))
# RFC 4491.
GOST_KEY_PAIR = _structure(masked=bytes, public=bytes)


def match(kind: type[_Value], der: bytes) -> _Value | None:
    """Return the value, or None unless the whole of `der` is the DER of this structure."""
    try:
        return decode_der(kind, der)
    except ValueError:
        return None


def read(
    kind: type[_Value], data: bytes, what: str, budget: Budget | None = None, is_last: bool = True
) -> _Value:
    """Read DER or BER, or raise an error that names `what`. Blanks may follow even the last."""
    try:
        return decode_der(kind, data)
    except ValueError:
        der, rest = ber.first_element(data, what, budget or Budget())
    if (value := match(kind, der)) is None:
        raise malformed(what)
    if is_last and rest.strip(b"\0\r\n "):
        raise Error(f"other data follows the DER of {what}")
    return value


def malformed(what: str) -> Error:
    return Error(f"{what} is damaged or cut short, or its ASN.1 is of a form unknown to ecfast")


def der_of(value: TLV) -> bytes:
    """No structure here has a tag of several bytes, so such a tag may come out damaged."""
    return element(value.tag_bytes[0], bytes(value.data))


def oid_of(der: bytes) -> str | None:
    oid = match(Oid, der)
    return oid.dotted_string if oid else None


def identified(source: bytes | TLV | list[TLV], what: str) -> tuple[str, bytes]:
    """Return the OID that starts a SEQUENCE, as in an AlgorithmIdentifier, and the DER after it."""
    source = der_of(source) if isinstance(source, TLV) else source
    fields = read(FIELDS, sequence(source), what).all if isinstance(source, bytes) else source
    if not fields or not (oid := oid_of(der_of(fields[0]))):
        raise malformed(what)
    return oid, b"".join(map(der_of, fields[1:]))


def whole_bytes(bits: BitString) -> bytes:
    """Readers differ on what unused bits leave of a key, so a key that has any is refused."""
    if bits.padding_bits():
        raise Error("this public key is not a string of whole bytes")
    return bits.as_bytes()


def sequence(*fields: bytes) -> bytes:
    """Each field is DER."""
    return element(0x30, b"".join(fields))


def identifier(oid: str, *fields: bytes) -> bytes:
    return sequence(write(Oid(oid)), *fields)
