# SPDX-License-Identifier: MPL-2.0
"""Bytes as text, and text as the bytes that it spells."""

import binascii
import json
import re
import string

from ecfast._base.errors import Error
from ecfast._base.values import BytesLike, view_of

MAX_BYTES = 1 << 20

_HEX = re.compile(r"(?:0x)?([0-9a-f]+)", re.IGNORECASE)
_CONTROL = re.compile(r"[\0-\x08\x0e-\x19\x1c-\x1f]")
_ASCII_RUN = re.compile(r"[ -~]{16}")
_LINE_LENGTH = 64
_ALPHABET = f"{string.ascii_letters}{string.digits}+/".encode()
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
_SPACES = string.whitespace.encode()


def limited(data: BytesLike | str, what: str = "the input") -> bytes:
    """Return the bytes of an input that is small enough to be a key, a curve or a signature."""
    if isinstance(data, str):
        data = data[: MAX_BYTES + 1].encode(errors="replace")
    if type(data) is bytes and len(data) <= MAX_BYTES:
        return data
    if (view := view_of(data)).nbytes > MAX_BYTES:
        raise Error(f"{what} is over the limit of 1 MB")
    return view.tobytes()


def as_text(data: bytes) -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors="replace")


def text_of(content: bytes) -> str | None:
    """Return None for binary. Text may be in any language, but a key in it is a run of ASCII."""
    text = as_text(content).rstrip("\0")
    is_text = not _CONTROL.search(text) and (text.isascii() or _ASCII_RUN.search(text))
    return text if is_text and (text or not content) else None


def from_base64(text: str) -> bytes | None:
    """Read either alphabet, with any spaces, padded or not."""
    spelt = (text if text.isascii() else "".join(text.split())).encode(errors="replace")
    letters = spelt.translate(_URL_SAFE, _SPACES).rstrip(b"=")
    if len(letters) % 4 == 1 or letters.translate(None, _ALPHABET):
        return None
    return binascii.a2b_base64(letters + b"==")


def from_hex_or_base64(text: str) -> bytes | None:
    """Hex digits count as hex. The base64 of a key or a signature is too long to look like that."""
    if (digits := _HEX.fullmatch("".join(text.replace(":", "").split()))) is None:
        return from_base64(text)
    return None if len(digits[1]) % 2 else bytes.fromhex(digits[1])


def write_pem(label: bytes, der: bytes) -> bytes:
    body = binascii.b2a_base64(der, newline=False)
    if len(body) > _LINE_LENGTH:
        starts = range(0, len(body), _LINE_LENGTH)
        body = b"\n".join([body[at : at + _LINE_LENGTH] for at in starts])
    return b"-----BEGIN %b-----\n%b\n-----END %b-----\n" % (label, body, label)
