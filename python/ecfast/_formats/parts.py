# SPDX-License-Identifier: MPL-2.0
"""Names binary data from its first bytes, and picks the one part of a file that a caller means."""

import re
from typing import Literal, NamedTuple, TypeAlias

from ecfast._base.errors import Error
from ecfast._formats import ber
from ecfast._formats.budget import Budget

Kind: TypeAlias = Literal["private key", "public key", "certificate", "curve"]
Cipher: TypeAlias = tuple[str, bytes] | None  # the name and the IV, in traditional PEM


class Part(NamedTuple):
    """One object of a file, as yet unread."""

    kind: Kind
    format: str
    content: bytes
    cipher: Cipher = None


# In these patterns of DER, "<" opens a SEQUENCE, "~" is a length, and "#" is a small INTEGER.
_PKCS = rb"\x06.\x2a\x86\x48\x86\xf7\x0d\x01"
_STARTS: dict[str, tuple[Kind | None, bytes]] = {
    "encrypted": ("private key", rb"<<" + _PKCS + rb"[\x05\x0c]"),
    "key_info": ("public key", rb"<<\x06"),
    "certificate": ("certificate", rb"<<(?:\xa0|\x02(?!\x01\x00<(?!\x06)))"),
    "request": ("certificate", rb"<<\x02"),
    "sec1": ("private key", rb"<#[\x04\x24]"),
    "pkcs12": ("private key", rb"<#<" + _PKCS + rb"\x07"),
    "curve": ("curve", rb"<#<\x06\x07\x2a\x86\x48\xce\x3d\x01|\x06[\x03-\x20][\x28-\x88]"),
    "pkcs8": ("private key", rb"<#<\x06"),
    "ssh_private": ("private key", rb"openssh-key-v1\0"),
    "ssh_public": ("public key", rb"\0\0\0.(?:sk-)?(?:ssh|ecdsa)-"),
    "rsa_or_dsa": (None, rb"<(?:\x02\x01\x00)?\x02[\x41\x81\x82]"),
    "signature": (None, rb"<\x02[\x10-\x43]"),
    "pkcs7": (None, rb"<" + _PKCS + rb"\x07"),
    "java": (None, rb"\xfe\xed\xfe\xed|\xce\xce\xce\xce"),
    "ssh_revocations": (None, rb"SSHKRL\n\0"),
    "windows": (None, rb"EC[SKD][1-6PV].\0\0\0"),
    "gpg_agent": (None, rb"\((?:11:|21:protected-)private-key"),
}
_START = re.compile(
    b"|".join(b"(?P\0%b>%b)" % (name.encode(), start) for name, (_, start) in _STARTS.items())
    .replace(b"<", rb"\x30~")
    .replace(b"#", rb"\x02\x01.")
    .replace(b"~", rb"(?:[\0-\x80]|\x81.|\x82..|\x83...|\x84....)")
    .replace(b"(?P\0", b"(?P<"),
    re.DOTALL,
)

UNKNOWN = "this is not the content of a PEM or DER file, nor a key for SSH, JOSE or COSE"
# What else people have at hand, and what to do about it.
FOREIGN = {
    "rsa_or_dsa": "this is an RSA or DSA key, not an elliptic-curve one",
    "ssh_rsa": "this is an RSA or DSA key for SSH, not an elliptic-curve one",
    "signature": "this looks like a signature in DER, not a key",
    "pkcs7": "this is PKCS #7; unpack it with `openssl pkcs7 -print_certs`",
    "java": "this is a Java keystore; use `keytool -importkeystore -deststoretype pkcs12` on it",
    "ssh_revocations": "this is OpenSSH's list of revoked keys, not a key",
    "windows": "this is a key blob of Windows CNG; export the key as PKCS #8 or as a .pfx file",
    "gpg_agent": "this is a key of gpg-agent, which ecfast does not read",
}


def format_of(content: bytes) -> str | None:
    return found.lastgroup if (found := _START.match(content)) else None


def kind_of(format: str) -> Kind:
    """Raise an error that names a format which holds no key of ours."""
    if (kind := _STARTS[format][0]) is None:
        raise Error(FOREIGN[format])
    return kind


def binary_parts(content: bytes, format: str) -> list[Part]:
    """`openssl ecparam -genkey` puts a curve before its key."""
    if format != "curve":
        return [Part(kind_of(format), format, content)]
    curve, rest = ber.first_element(content, "the curve", Budget())
    after = format_of(rest)
    return [Part("curve", format, curve), *([Part(kind_of(after), after, rest)] if after else [])]


def one_of(parts: list[Part], kind: Kind) -> Part | None:
    """Of a chain of certificates, the first is the subject's. Of several keys, none is the one.

    A key that says it is for RSA or DSA counts only where there is no other.
    """
    found = list(dict.fromkeys(part for part in parts if part.kind == kind))
    found = [part for part in found if part.format not in FOREIGN] or found[:1]
    if len(found) > 1 and kind != "certificate":
        raise Error(f"this file has {len(found)} {kind}s; give just one")
    return found[0] if found else None
