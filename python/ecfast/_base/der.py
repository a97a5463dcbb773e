# SPDX-License-Identifier: MPL-2.0
"""The tag and length around an element of DER, which signatures and key files share."""

_LONG_FORM = 0x80


def element(tag: int, content: bytes) -> bytes:
    length = len(content)
    if length < _LONG_FORM:
        return b"%c%c%b" % (tag, length, content)
    count = (length.bit_length() + 7) // 8
    return bytes((tag, _LONG_FORM + count)) + length.to_bytes(count, "big") + content


def header(data: bytes, at: int = 0) -> tuple[int, int | None]:
    """Return where an element's content starts, and where it ends unless BER leaves that open.

    This checks nothing, and cannot fail.
    """
    first, start = data[at + 1] if len(data) > at + 1 else 0, at + 2
    if first <= _LONG_FORM:
        return start, None if first == _LONG_FORM else start + first
    start += first - _LONG_FORM
    return start, start + int.from_bytes(data[at + 2 : start], "big")
