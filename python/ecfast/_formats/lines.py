# SPDX-License-Identifier: MPL-2.0
"""The grammar of key files that are text: PEM (RFC 7468), the lines of sshd(8), and RFC 4716.

A line is a comment, or is one key for SSH, or is part of a block; any other is ignored. So a key
that stands in a comment, or in the options or the comment of another key, is no key of the file.
"""

import binascii
import functools
import re
from contextlib import suppress

from ecfast._base.errors import Error
from ecfast._formats import openssh, parts
from ecfast._formats.parts import FOREIGN, Kind, Part
from ecfast._formats.text import from_base64

# No two alternatives of a repetition here match the same text, so the time is linear.
_FIELD = r'(?:[^\s"]|"(?:[^"\\\n]|\\"|\\(?!"))*")'
_SIGNER_OPTIONS = rf"(?i:cert-authority|namespaces=|valid-after=|valid-before=){_FIELD}*"
_LABEL = r"\s[A-Z0-9\s]{1,40}"
_UNIT = re.compile(
    rf"""
    (?P<indent>^[^\S\n]+)?-----BEGIN(?P<label>{_LABEL})-----
        (?P<body>[^-]*(?:-(?!----)[^-]*)*) (?:-----END(?P<end>{_LABEL})-----)?
    | -----END(?P<stray>{_LABEL})-----
    | ^[^\S\n]*(?:
        (?P<comment>(?:\#|//|;).*)
        | ----\ BEGIN\ SSH2\ PUBLIC\ KEY\ ----(?P<ssh2>[^-]*(?:-(?!---)[^-]*)*)
        | (?P<before>(?:@\S+[ \t]+)?(?:{_FIELD}+[ \t]+(?:{_SIGNER_OPTIONS}[ \t]+)?)??)
          (?P<type>(?:sk-)?(?:ssh|ecdsa|rsa)-[\w@.-]+)[ \t]+(?P<blob>AAAA\S*).*
    )
    """,
    re.MULTILINE | re.VERBOSE,
)
# What nearly every program writes: one block and nothing else, as in section 3 of RFC 7468.
_STRICT = re.compile(
    rb"-----BEGIN ((?:EC )?PRIVATE KEY|PUBLIC KEY|CERTIFICATE)-----\n([^-]*)-----END \1-----\n?"
)
_QUOTED = re.compile(r'"(?:[^"\\]|\\"|\\(?!"))*"')
_AUTHORITY = re.compile(r"(?:^@?|[ \t,])cert-authority[ \t,]", re.IGNORECASE)

_KIND_BY_LABEL: dict[str, Kind] = {
    r"(?!PGP|SSH2)(\w+ )*PRIVATE KEY|PKCS12": "private key",
    r"(?!PGP|SSH2)(\w+ )*PUBLIC KEY": "public key",
    r"(X509 |TRUSTED |NEW )?CERTIFICATE( REQUEST)?": "certificate",
    r"(EC|SM2) PARAMETERS": "curve",
}
_FOREIGN_MARKS = {
    r"PuTTY-User-Key-File": "this is PuTTY's format; use `puttygen -O private-openssh-new` on it",
    r"BEGIN SSH2 ENCRYPTED": "this is Tectia's format; convert it with `ssh-keygen -i -f FILE`",
    r"AGE-SECRET-KEY-|^age1": "this is a key of the program age, whose Bech32 ecfast does not read",
    r"BEGIN PGP": "this is OpenPGP data, which ecfast does not read",
    r"BEGIN (PKCS7|CMS)": FOREIGN["pkcs7"],
    r"^Key: \((protected-)?private-key": FOREIGN["gpg_agent"],
    r'"kty"': "this JWK has other text before it",
}
_ESCAPED_LINE_END = re.compile(r"\\[rn]")
_DEK_INFO = re.compile(r"Proc-Type:\s*4,ENCRYPTED\s+DEK-Info:\s*([\w-]+),((?i:[0-9a-f]{2}){,16})")
# Any other header. Base64 has no colon, and in RFC 4716 a backslash continues a line.
_HEADER = re.compile(r"^[^:\n]*:(?:[^\\\n]|\\\n*)*", re.MULTILINE)


def strict_content(data: bytes) -> bytes | None:
    """Return the DER of a file in PEM's strict form, which needs none of the grammar below."""
    if block := _STRICT.fullmatch(data):
        with suppress(binascii.Error):
            der = binascii.a2b_base64(letters := block[2].replace(b"\n", b""))
            # The decoder skips what it does not know.
            return der if binascii.b2a_base64(der, newline=False) == letters else None
    return None


def parts_of(text: str) -> list[Part]:
    """Return the keys, certificates and curves that the text gives. It may give none."""
    found: list[tuple[int, Part]] = []
    barred: dict[bytes, str] = {}
    for unit in _UNIT.finditer(text.replace("\r", "\n")):
        if (last := unit.lastgroup) == "blob":
            part = _ssh_part(unit["blob"], unit["type"])
            if unit["before"] and (reason := _why_barred(unit["before"])):
                barred[_key_within(part.content)] = reason
            found.append((0, part))
        elif last == "ssh2":
            found.append((0, _ssh_part(_HEADER.sub("", unit["ssh2"]), None)))
        elif last != "comment" and (block := _block(unit)):
            found.append((len(unit["indent"] or ""), block))
    # `openssl x509 -text` indents whatever a certificate's own fields hold.
    found.sort(key=lambda each: each[0])
    live = [one for _, one in found if not (barred and _key_within(one.content) in barred)]
    if barred and not live:
        raise Error(next(iter(barred.values())))
    return live


def why_none(text: str) -> str:
    """Say what a text is that has no parts. This only words an error, so it may search."""
    for mark, message in _FOREIGN_MARKS.items():
        if re.search(mark, text, re.MULTILINE):
            return message
    for unit in _UNIT.finditer(text.replace("\r", "\n")):
        if unit["label"]:
            label = " ".join(unit["label"].split())
            return f"this is a PEM block of {label}, which holds no elliptic-curve key"
        if re.search(r"-----BEGIN |-\w+[ \t]AAAA" if unit["comment"] else "$^", unit[0]):
            return "the key in this file is commented out; to use it, remove the mark before it"
    if re.search(r"(?:ssh|ecdsa)-[\w@.-]{1,60}[ \t]AAAA", text):
        return "this text quotes an SSH key, but no line of it is one; give the key alone"
    return parts.UNKNOWN if text.strip() else "the input is empty"


def _block(unit: re.Match[str]) -> Part | None:
    """A broken block is never skipped: the next certificate would stand in for it."""
    label, kind = _label_and_kind(unit["label"] or unit["stray"])
    if kind is None:
        return None
    body, end, cipher = unit["body"], unit["end"], None
    if end is None or (end != unit["label"] and _label_and_kind(end)[0] != label):
        raise Error(f"the {label} block has lost its BEGIN or END line")
    if label.startswith(("RSA", "DSA", "DH")):
        return Part(kind, "rsa_or_dsa", b"")
    if "\\" in body:  # as in JSON and in environment variables
        body = _ESCAPED_LINE_END.sub("\n", body).replace("\\/", "/")
    if ":" in body:
        if header := _DEK_INFO.search(body):
            cipher = header[1], bytes.fromhex(header[2])
        body = _HEADER.sub("", _DEK_INFO.sub("\n", body))
    if (content := from_base64(body)) is None:
        raise Error(f"the {label} block is damaged: it is not valid base64")
    if cipher:
        return Part(kind, "traditional", content, cipher)
    if (format := parts.format_of(content)) is None:
        raise Error(f"the {label} block is damaged, or holds something else than its label says")
    return Part(kind if format in FOREIGN else parts.kind_of(format), format, content)


@functools.lru_cache(maxsize=32)
def _label_and_kind(written: str) -> tuple[str, Kind | None]:
    label = " ".join(written.split())
    kinds = (kind for labels, kind in _KIND_BY_LABEL.items() if re.fullmatch(labels, label))
    return label, next(kinds, None)


def _ssh_part(letters: str, stated_type: str | None) -> Part:
    blob = from_base64(letters) or b""
    if blob.startswith(openssh.RSA_OR_DSA, 4):
        return Part("public key", "ssh_rsa", blob)
    if stated_type and not blob.startswith(stated_type.encode(), 4):
        raise Error(f"this SSH key is damaged, or is not of the type {stated_type:.60} of its line")
    return Part("public key", "ssh_public", blob)


def _why_barred(before: str) -> str | None:
    """`before` has a line's marker, and its hosts, principals or options."""
    if _AUTHORITY.search(_QUOTED.sub("", before)):
        return (
            "this SSH key is marked as a certificate authority, which is not the key of a host or "
            "a user; to use it all the same, give the key alone"
        )
    if before.startswith("@"):
        return f"this SSH key is marked {before.split()[0]:.40}, so OpenSSH would not accept it"
    return None


def _key_within(blob: bytes) -> bytes:
    """Return what is the same for an SSH key and for its certificates, if it is one of ours."""
    with suppress(Error):
        return openssh.read_public(blob).publics[0]
    return blob
