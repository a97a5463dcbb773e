# SPDX-License-Identifier: MPL-2.0
"""Names the format of a key file, runs that format's reader, and returns its record.

The format follows from the first bytes and from what the caller said. A reader that fails has the
last word: no other then tries the same bytes.
"""

import re
from collections.abc import Mapping

from ecfast._base.algorithms import Algorithm
from ecfast._base.der import header
from ecfast._base.errors import Error, InvalidKey, advised
from ecfast._base.values import KeyData
from ecfast._formats import bare, cose, encryption, jwk, key_info, lines, openssh, parts, pkcs12
from ecfast._formats.budget import Budget
from ecfast._formats.ciphers import WrongPassword
from ecfast._formats.parts import FOREIGN, UNKNOWN, Cipher, Part
from ecfast._formats.records import Half, Record, Request
from ecfast._formats.text import from_hex_or_base64, limited, text_of

_USUAL_TEXTS = (b"-----BEGIN ", b"ssh-", b"ecdsa-")
_STARTS_JSON = re.compile(r"\s*(?:\[\s*)?\{")
_PLAIN_FORMATS = {"private": ("pkcs8", "sec1"), "public": ("key_info", "certificate")}
_NO_KID = "a kid picks from a set of JWKs or COSE keys, or from PKCS #12, and this file is neither"
_KINDS: dict[Half, tuple[parts.Kind, ...]] = {
    "private": ("private key",),
    "public": ("public key", "certificate"),
}


def read(data: KeyData, request: Request) -> Record:
    """Return a key of a half that the request allows, and on its curve if it names one."""
    try:
        if type(data) is bytes or not isinstance(data, Mapping):
            record = _read_bytes(limited(data), request)
        elif cose.is_key(data):
            record = cose.read([data], request.kid)
        else:
            record = jwk.read(data, request)
        half: Half = "public" if record.private is None else "private"
        if half not in request.halves:
            raise _wrong_half(half)
    except Error as error:
        if type(error) in (Error, WrongPassword):
            raise InvalidKey(*error.args) from None
        raise
    return record


def _read_bytes(content: bytes, request: Request, may_be_spelt: bool = True) -> Record:
    if request.wanted and _is_bare(content, request, may_be_spelt):
        return _read_part("bare", content, request)
    der = (is_text := content.startswith(_USUAL_TEXTS)) and lines.strict_content(content)
    if (format := parts.format_of(der or content)) in _PLAIN_FORMATS[request.halves[0]]:
        return _read_part(format, der or content, request)
    if is_text:
        return _read_text(content.decode(errors="replace"), request, may_be_spelt)
    if format:
        return _read_parts(parts.binary_parts(content, format), request)
    if keys := cose.keys_of(content):
        return cose.read(keys, request.kid)
    if (text := text_of(content)) is not None:
        return _read_text(text, request, may_be_spelt)
    if key := cose.credential(content):
        return cose.read([key], request.kid)
    if bare.fits(content, request.wanted):
        return bare.read(content, request)
    if content.startswith(b"\x30") and header(content)[1] == len(content):
        raise Error("this is DER, but not that of a key, a certificate or a curve")
    if request.wanted:
        raise Error(f"{UNKNOWN}, and no bare key of {request.wanted.name} has {len(content)} bytes")
    raise Error(UNKNOWN)


def _is_bare(content: bytes, request: Request, may_be_spelt: bool) -> bool:
    """Bytes of the right length are a bare key, unless they are text or all of a structure."""
    is_text = may_be_spelt and content.isascii() and text_of(content)
    if is_text or not bare.fits(content, request.wanted):
        return False
    if isinstance(request.wanted, Algorithm) and len(content) == request.wanted.key_bytes:
        return True  # a structure would have no room for the key
    is_der = parts.format_of(content) not in (None, "curve") and header(content)[1] == len(content)
    return not (is_der or cose.is_whole(content))


def _read_text(text: str, request: Request, may_be_spelt: bool) -> Record:
    # JSON that is no JWK may still have PEM in one of its strings.
    if _STARTS_JSON.match(text) and ('"kty"' in text or "-----BEGIN" not in text):
        return jwk.read(jwk.parse(text), request)
    if found := lines.parts_of(text):
        return _read_parts(found, request)
    content = from_hex_or_base64(text) if may_be_spelt else None
    if content and (len(content) >= 16 or bare.fits(content, request.wanted)):
        return _read_bytes(content, request, may_be_spelt=False)
    raise Error(lines.why_none(text))


def _read_parts(found: list[Part], request: Request) -> Record:
    if len(found) == 1 and found[0].kind in _KINDS[request.halves[0]]:
        return _read_part(found[0].format, found[0].content, request, found[0].cipher)
    curve = next((each.content for each in found if each.kind == "curve"), b"")
    for half in request.halves:
        chosen = filter(None, (parts.one_of(found, kind) for kind in _KINDS[half]))
        records = [_read_part(x.format, x.content, request, x.cipher, curve) for x in chosen]
        if len(records) > 1 and not _are_one_key(*records):
            raise Error("this file has a public key, and a certificate of another; give just one")
        if records:
            return records[0]
    for each in found:
        if each.kind != "curve":
            other: Half = "private" if each.kind == "private key" else "public"
            raise Error(FOREIGN[each.format]) if each.format in FOREIGN else _wrong_half(other)
    raise Error("this file has the parameters of a curve, and no key")


def _are_one_key(first: Record, second: Record) -> bool:
    """Where just one point is compressed, they are held to their x."""
    short, long = sorted(first.publics + second.publics, key=len)
    is_same = short == long if len(short) == len(long) else long.startswith(short[1:], 1)
    return is_same and first.curve == second.curve


def _read_part(
    format: str, content: bytes, request: Request, cipher: Cipher = None, curve: bytes = b""
) -> Record:
    """`curve` is from the same file, for a key that has none."""
    if format != "pkcs12" and request.kid is not None:
        raise Error(_NO_KID)
    wanted = request.curve if request.wanted else None
    if format == "key_info":
        return key_info.public_key(content, wanted)
    if format in ("certificate", "request"):
        return key_info.signed(content, wanted, format)
    if format == "ssh_public":
        return openssh.read_public(content)
    if format == "bare":
        return bare.read(content, request)
    if format == "ssh_private":
        return openssh.read_private(content, request)
    if cipher:
        content = encryption.decrypt_traditional(content, *cipher, request.some_password())
    elif format == "encrypted":
        content = encryption.decrypt(content, request.some_password(), Budget())
    elif format == "pkcs12":
        content = pkcs12.read_private(content, request)
    if (inner := format if format in FOREIGN else parts.format_of(content)) in FOREIGN:
        raise Error(FOREIGN[inner])
    return (key_info.sec1 if inner == "sec1" else key_info.pkcs8)(content, wanted, curve)


def _wrong_half(found: Half) -> Error:
    if found == "public":
        return InvalidKey("this is a public key or a certificate, not a private key")
    return advised(
        "this is a private key, not a public key or a certificate",
        "read it with load_private_key, and call its public_key()",
        "`ecfast pubkey` writes its public key",
    )
