# SPDX-License-Identifier: MPL-2.0
"""Finds the objects of a file, whether it is PEM, lines for SSH, binary, hex or base64."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ecfast._errors import Error
from ecfast._formats import asn1, openssh, pkcs12
from ecfast._formats.text import as_text, from_base64, from_hex_or_base64

PRIVATE_KEY, PUBLIC_KEY, CERTIFICATE, PARAMETERS = (
    "private key",
    "public key",
    "certificate",
    "curve",
)

_KIND_BY_LABEL = {
    r"(?!.*(RSA|\bDSA|\bDH|PGP|SSH2))(\w+ )*PRIVATE KEY|PKCS12": PRIVATE_KEY,
    r"(?!.*(RSA|\bDSA|\bDH|PGP|SSH2))(\w+ )*PUBLIC KEY": PUBLIC_KEY,
    r"(X509 |TRUSTED |NEW )?CERTIFICATE( REQUEST)?": CERTIFICATE,
    r"(EC|SM2) PARAMETERS": PARAMETERS,
}
_KIND_BY_STRUCTURE = (
    (asn1.PKCS8_KEY, PRIVATE_KEY),
    (asn1.SEC1_KEY, PRIVATE_KEY),
    (asn1.PUBLIC_KEY, PUBLIC_KEY),
    (asn1.ENCRYPTED_KEY, PRIVATE_KEY),
    (asn1.SIGNED, CERTIFICATE),
    (asn1.OID, PARAMETERS),
    (asn1.EXPLICIT_CURVE, PARAMETERS),
)

# What else people have at hand, by a mark in its text or in the hex of its first bytes.
_OTHER_TEXT = {
    r"BEGIN (RSA|DSA) ": "this is an RSA or DSA key, not an elliptic-curve one",
    r"PuTTY-User-Key-File": "this is PuTTY's format; convert it with "
    "`puttygen FILE -O private-openssh-new -o COPY`",
    r"BEGIN SSH2 ENCRYPTED": "this is Tectia's format; convert it with `ssh-keygen -i -f FILE`",
    r"AGE-SECRET-KEY-|^age1": "this is a key of the program age, whose Bech32 ecfast does not read",
    r'"kty"': "this JWK has other text before it",
    r"BEGIN PGP": "this is OpenPGP data, which ecfast does not read",
    r"BEGIN (PKCS7|CMS)": "this is PKCS #7; unpack it with `openssl pkcs7 -print_certs`",
}
_OTHER_DER = {
    r"30(..|81..|82....)06092a864886f70d0107": _OTHER_TEXT[r"BEGIN (PKCS7|CMS)"],
    r"feedfeed|cececece": "this is a Java keystore; convert it with "
    "`keytool -importkeystore -deststoretype pkcs12`",
    r"30(81..|82....)(020100)?028[12]": _OTHER_TEXT[r"BEGIN (RSA|DSA) "],
}

_BOUNDARY = re.compile(r"-----(BEGIN|END)\s([A-Z0-9\s]{1,40})-----")
_ESCAPED_LINE_END = re.compile(r"\\[rn]")
_CIPHER_HEADER = re.compile(
    r"Proc-Type:\s*4,ENCRYPTED\s+DEK-Info:\s*([\w-]+),((?:[0-9A-Fa-f]{2}){,16})"
)
# Any other header, whose value ends with its line. Base64 has no colon.
_HEADER = re.compile(r"^.*:.*$", re.MULTILINE)


class Block(NamedTuple):
    """One object. The traditional PEM encryption gives it a cipher's name and an IV."""

    kind: str
    der: bytes
    cipher: tuple[str, bytes] | None = None


def read_blocks(data: bytes) -> list[Block]:
    """Return the keys, certificates and curves of a file in their order, or say what it is."""
    is_binary = _is_der(data) or openssh.is_private(data) or openssh.is_public(data)
    text = "" if is_binary else as_text(data)
    # As in JSON and in environment variables.
    text = _ESCAPED_LINE_END.sub("\n", text).replace("\\/", "/")
    der = from_hex_or_base64(text) if text else data
    blocks = [*_pem_blocks(text)] or [
        Block(PUBLIC_KEY, each) for each in openssh.public_blobs(text)
    ]
    if blocks := blocks or [*_binary_blocks(der or b"")]:
        return blocks
    for mark, message in _OTHER_TEXT.items():
        if re.search(mark, text):
            raise Error(message)
    for mark, message in _OTHER_DER.items():
        if re.match(mark, (der or data)[:20].hex()):
            raise Error(message)
    if not (text or data).strip():
        raise Error("the input is empty")
    if boundary := _BOUNDARY.search(text):
        raise Error(f"this is a PEM block of {_label(boundary)}, which holds no elliptic-curve key")
    if der and _is_der(der):
        raise Error("this DER is damaged or cut short, or is not a key, a certificate or a curve")
    raise Error("this is not the content of a PEM or DER file, nor a key for SSH, JOSE or COSE")


def has_key(data: bytes) -> bool:
    try:
        return any(block.kind != PARAMETERS for block in read_blocks(data))
    except Error:
        return False


def _is_der(data: bytes) -> bool:
    """A SEQUENCE starts with the digit 0, but no text has the tag of an INTEGER or an OID."""
    return data.startswith((b"\x30", b"\x06")) and (b"\x02" in data or b"\x06" in data)


def _label(boundary: re.Match[str]) -> str:
    return " ".join(boundary[2].split())


def _pem_blocks(text: str) -> Iterator[Block]:
    """A broken block is never skipped: the next certificate would stand in for it."""
    boundaries = _BOUNDARY.finditer(text)
    for begin in boundaries:
        label = _label(begin)
        kinds = [kind for labels, kind in _KIND_BY_LABEL.items() if re.fullmatch(labels, label)]
        if not kinds:
            continue
        end = next(boundaries, None)
        if end is None or (begin[1], end[1], _label(end)) != ("BEGIN", "END", label):
            raise Error(f"the {label} block has lost its BEGIN or END line")
        body = text[begin.end() : end.start()]
        header = _CIPHER_HEADER.search(body)
        der = from_base64(_HEADER.sub("", _CIPHER_HEADER.sub("\n", body).replace("\r", "\n")))
        if der is None:
            raise Error(f"the {label} block is damaged: it is not valid base64")
        yield Block(kinds[0], der, (header[1], bytes.fromhex(header[2])) if header else None)


def _binary_blocks(der: bytes) -> Iterator[Block]:
    """`openssl ecparam -genkey` puts a curve before its key, and a chain has more certificates."""
    if openssh.is_private(der) or pkcs12.is_pfx(der) or openssh.is_public(der):
        yield Block(PUBLIC_KEY if openssh.is_public(der) else PRIVATE_KEY, der)
        return
    for _ in range(2):
        element, der = asn1.split(der)
        kinds = (kind for schema, kind in _KIND_BY_STRUCTURE if asn1.match(element, schema))
        if (kind := next(kinds, None)) is None:
            return
        if kind in (PRIVATE_KEY, PUBLIC_KEY) and der.strip(b"\0\r\n "):
            raise Error(f"other data follows the DER of this {kind}")
        yield Block(kind, element)
        if kind != PARAMETERS:
            return
