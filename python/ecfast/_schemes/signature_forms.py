# SPDX-License-Identifier: MPL-2.0
"""The two forms of an ECDSA signature: raw r || s, and DER's SEQUENCE of two INTEGERs.

This is on the path of every signature, where a general ASN.1 library would cost more than the
curve arithmetic. Reading is strict: any but the usual forms must equal its own re-encoding.
"""

import functools
from typing import TYPE_CHECKING, Literal, TypeAlias

from ecfast._base.errors import Error, InvalidSignature, quoted

if TYPE_CHECKING:
    import re

SignatureFormat: TypeAlias = Literal["der", "raw"]

_INTEGER = 0x02
_SEQUENCE = 0x30
_LONG_FORM = 0x80
_WITH_AN_ID = "; take off any recovery id, which Ethereum puts last and Bitcoin first"


def encode(raw: bytes, format: SignatureFormat) -> bytes:
    """Write r || s in that format."""
    if not _is_der(format):
        return raw
    half = len(raw) // 2
    return element(_SEQUENCE, _integer(raw[:half]) + _integer(raw[half:]))


def decode(signature: bytes, format: SignatureFormat, order_bytes: int) -> bytes:
    """Return r || s, each of `order_bytes` bytes, or raise InvalidSignature."""
    if not _is_der(format):
        if len(signature) != 2 * order_bytes:
            raise InvalidSignature(
                f"a raw signature on this curve has {2 * order_bytes} bytes, not {len(signature)}"
                + _WITH_AN_ID * (len(signature) == 2 * order_bytes + 1)
            )
        return signature
    if match := _usual_form(order_bytes).fullmatch(signature):
        return match[1] + match[2]
    r, rest = _split(_split(signature)[0])
    s, _ = _split(rest)
    raw = r[-order_bytes:].rjust(order_bytes, b"\0") + s[-order_bytes:].rjust(order_bytes, b"\0")
    if encode(raw, "der") != signature:
        if not signature:
            raise InvalidSignature("the signature is empty")
        hint = "; r || s needs the format 'raw'" if len(signature) == 2 * order_bytes else ""
        if len(signature) == 2 * order_bytes + 1 and signature[0] != _SEQUENCE:
            hint = f"{_WITH_AN_ID}, and use the format 'raw'"
        raise InvalidSignature(f"not a canonical DER signature for this curve{hint}")
    return raw


def to_integers(raw: bytes) -> tuple[int, int]:
    """Return r and s."""
    half = len(raw) // 2
    return int.from_bytes(raw[:half], "big"), int.from_bytes(raw[half:], "big")


def has_high_s(raw: bytes, order: int) -> bool:
    return to_integers(raw)[1] > order // 2


def with_low_s(raw: bytes, order: int) -> bytes:
    """Of (r, s) and (r, order - s), which are valid together, return the one with the lesser s."""
    half, (_, s) = len(raw) // 2, to_integers(raw)
    return raw[:half] + min(s, order - s).to_bytes(half, "big")


@functools.cache
def _usual_form(size: int) -> "re.Pattern[bytes]":
    """Match the encodings in which r and s have no leading zero, in a fifth of the time."""
    import re

    def start(tag: int, length: int) -> bytes:
        return re.escape(element(tag, bytes(length))[:-length])

    high, low = start(_INTEGER, size + 1), start(_INTEGER, size)
    integer = rb"(?:%b\0(?=[\x80-\xff])|%b(?=[\x01-\x7f]))(.{%d})" % (high, low, size)
    lengths = range(2 * size + 4, 2 * size + 9)
    sequence = b"|".join(start(_SEQUENCE, length) + rb"(?=.{%d}\Z)" % length for length in lengths)
    return re.compile(b"(?:%b)%b%b" % (sequence, integer, integer), re.DOTALL)


def _is_der(format: SignatureFormat) -> bool:
    if format not in ("der", "raw"):
        raise Error(f"unknown signature format {quoted(format)}; use 'der' or 'raw'")
    return format == "der"


def _integer(magnitude: bytes) -> bytes:
    digits = magnitude.lstrip(b"\0")
    return element(_INTEGER, digits if digits and digits[0] < 0x80 else b"\0" + digits)


def element(tag: int, content: bytes) -> bytes:
    length = len(content)
    if length < _LONG_FORM:
        return b"%c%c%b" % (tag, length, content)
    count = (length.bit_length() + 7) // 8
    return bytes((tag, _LONG_FORM + count)) + length.to_bytes(count, "big") + content


def _split(data: bytes) -> tuple[bytes, bytes]:
    """Return the first element's content and what follows it. Checks nothing, and cannot fail."""
    start, length = 2, data[1] if len(data) > 1 else 0
    if length >= _LONG_FORM:
        start += length - _LONG_FORM
        length = int.from_bytes(data[2:start], "big")
    return data[start : start + length], data[start + length :]
