# SPDX-License-Identifier: MPL-2.0
"""Keys in the forms that evp_test's files hold. Nothing here checks a value."""

from ecfast import _catalogue
from ecfast._catalogue import CurveParams
from ecfast._formats import asn1, parameters
from ecfast._formats.text import write_pem
from ecfast.kat._cases import Encoding, is_gost

_EC_PUBLIC_KEY = "1.2.840.10045.2.1"


def _algorithm(curve: CurveParams) -> asn1.Record:
    # OpenSSL has the catalogue's other OIDs.
    explicit = is_gost(curve) or curve not in _catalogue.entries()
    return {"oid": _EC_PUBLIC_KEY, "parameters": parameters.encode(curve, explicit=explicit)}


def write_private_key(curve: CurveParams, key: str) -> str:
    """PEM with no public key, so that the reader must compute it."""
    inner = asn1.write({"version": 1, "scalar": bytes.fromhex(key)}, asn1.SEC1_KEY)
    record = {"version": 0, "algorithm": _algorithm(curve), "key": inner}
    return write_pem("PRIVATE KEY", asn1.write(record, asn1.PKCS8_KEY)).decode()


def write_public_key(curve: CurveParams, point: str) -> str:
    record = {"algorithm": _algorithm(curve), "point": bytes.fromhex(point)}
    return write_pem("PUBLIC KEY", asn1.write(record, asn1.PUBLIC_KEY)).decode()


def write_octet_private_key(oid: str, key: str) -> str:
    """RFC 8410's form, in which the key is an OCTET STRING within another."""
    inner = bytes([0x04, len(key) // 2]) + bytes.fromhex(key)
    record = {"version": 0, "algorithm": {"oid": oid}, "key": inner}
    return write_pem("PRIVATE KEY", asn1.write(record, asn1.PKCS8_KEY)).decode()


def write_octet_public_key(oid: str, point: str) -> str:
    record = {"algorithm": {"oid": oid}, "point": bytes.fromhex(point)}
    return write_pem("PUBLIC KEY", asn1.write(record, asn1.PUBLIC_KEY)).decode()


def read_private_key(der: bytes) -> tuple[CurveParams, str]:
    record = asn1.read(der, asn1.PKCS8_KEY, "the private key")
    curve = parameters.decode(record["algorithm"].get("parameters", b""))
    scalar = asn1.read(record["key"], asn1.SEC1_KEY, "the private key")["scalar"]
    return curve, Encoding(curve).scalars(int.from_bytes(scalar, "big"))


def read_public_key(der: bytes) -> tuple[CurveParams, str]:
    record = asn1.read(der, asn1.PUBLIC_KEY, "the public key")
    return parameters.decode(record["algorithm"].get("parameters", b"")), record["point"].hex()
