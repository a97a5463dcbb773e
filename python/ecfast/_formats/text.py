# SPDX-License-Identifier: MPL-2.0
"""Bytes as text, and text as the bytes that it spells."""

import base64
import json
import re

from ecfast._errors import Error
from ecfast._values import BytesLike, view_of

MAX_BYTES = 1 << 20

_HEX = re.compile(r"(?:0x)?([0-9a-f]+)", re.IGNORECASE)
_PLAIN_TEXT = re.compile(rb"[\s -~]*")
_MARKS_OF_A_KEY = re.compile(r'----[- ]BEGIN|"kty"|\sAAAA')
_LINE_LENGTH = 64
_URL_SAFE = str.maketrans("-_", "+/")


def limited(data: BytesLike | str) -> bytes:
    """Return the bytes of an input that is small enough to be a key, a curve or a signature."""
    if isinstance(data, str):
        data = data[: MAX_BYTES + 1].encode(errors="replace")
    view = view_of(data)
    if view.nbytes > MAX_BYTES:
        raise Error("the input is over the limit of 1 MB")
    return view.tobytes()


def as_text(data: bytes) -> str:
    """Read UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors="replace")


def from_base64(text: str) -> bytes | None:
    """Read either alphabet, with any spaces, padded or not."""
    letters = "".join(text.split()).rstrip("=").translate(_URL_SAFE)
    try:
        return base64.b64decode(letters + "=" * (-len(letters) % 4), validate=True)
    except ValueError:
        return None


def from_hex_or_base64(text: str) -> bytes | None:
    """Hex digits count as hex. The base64 of a key or a signature is too long to look like that."""
    digits = _HEX.fullmatch("".join(text.replace(":", "").split()))
    if digits is None:
        return from_base64(text)
    return None if len(digits[1]) % 2 else bytes.fromhex(digits[1])


def as_binary(content: bytes) -> bytes:
    """Return the bytes that a text spells, nothing for any other text, and binary data as it is."""
    text = as_text(content)
    return from_hex_or_base64(text) or (b"" if _PLAIN_TEXT.fullmatch(content) else content)


def unwrapped(content: bytes) -> bytes:
    """Return the text of a key file that was put in base64 or hex, as stores of secrets do."""
    inner = from_hex_or_base64(as_text(content)) or b""
    text = as_text(inner)
    is_text = "\N{REPLACEMENT CHARACTER}" not in text and "\0" not in text
    return inner if is_text and _MARKS_OF_A_KEY.search(text) else content


def write_pem(label: str, der: bytes) -> bytes:
    letters = base64.b64encode(der).decode()
    lines = [letters[at : at + _LINE_LENGTH] for at in range(0, len(letters), _LINE_LENGTH)]
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----", ""]).encode()
