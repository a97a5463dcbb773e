# SPDX-License-Identifier: MPL-2.0
"""The two forms of an ECDSA signature: raw r || s, and DER's SEQUENCE of two INTEGERs.

This is on the path of every signature, where a general ASN.1 library would cost more than the
curve arithmetic. Reading is strict: any but the usual forms must equal its own re-encoding.
"""

import functools
from typing import TYPE_CHECKING, Literal, TypeAlias

from ecfast._base.der import element, header
from ecfast._base.errors import Error, InvalidSignature, quoted

if TYPE_CHECKING:
    import re

SignatureFormat: TypeAlias = Literal["der", "raw"]

_INTEGER = 0x02
_SEQUENCE = 0x30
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
    r_start, r_end = header(signature, header(signature)[0])
    s_start, s_end = header(signature, r_end or 0)
    r, s = signature[r_start:r_end], signature[s_start:s_end]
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
