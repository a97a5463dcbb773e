# SPDX-License-Identifier: MPL-2.0
"""Gives BER the lengths and whole strings of DER. NSS, for one, writes PKCS #12 with open lengths.

Python's libraries for BER can be made to loop or to take quadratic time, which this cannot. It
reads no value.
"""

from ecfast._base.der import element, header
from ecfast._base.errors import Error
from ecfast._formats.budget import ELEMENTS, Budget

MAX_DEPTH = 32

_CONSTRUCTED, _OCTETS = 0x20, 0x04
_LONG_TAG = 0x1F  # no key file has a tag of several bytes


def first_element(data: bytes, what: str, budget: Budget) -> tuple[bytes, bytes]:
    """Return its DER, and what follows it."""
    damaged = Error(f"{what} is damaged or cut short")

    def convert(at: int, limit: int, depth: int) -> tuple[int, bytes, int]:
        budget.spend(ELEMENTS)
        if depth > MAX_DEPTH:
            raise Error(f"this file is not DER, and is over the limit of {MAX_DEPTH} levels")
        start, end = header(data, at)
        if (end or start) > limit or (tag := data[at]) & _LONG_TAG == _LONG_TAG:
            raise damaged
        if not tag & _CONSTRUCTED:
            if end is None:
                raise damaged
            return tag, data[start:end], end
        parts = []
        while start < end if end else not data.startswith(b"\0\0", start, limit):
            inner_tag, content, start = convert(start, end or limit, depth + 1)
            parts.append((inner_tag, content))
        if tag != _CONSTRUCTED | _OCTETS:
            return tag, b"".join(element(*part) for part in parts), end or start + 2
        if any(inner_tag != _OCTETS for inner_tag, _ in parts):
            raise damaged
        return _OCTETS, b"".join(content for _, content in parts), end or start + 2

    tag, content, end = convert(0, len(data), 0)
    return element(tag, content), data[end:]
