# SPDX-License-Identifier: MPL-2.0
"""Makes the gtests' known answers with SageMath. To write them again, in python/tests:

python -m nss.gtest_vectors > ../../gtests/freebl_gtest/ecfast_vectors.h
"""

import hashlib
import textwrap

from ecfast.nss import CURVES
from nss.reference import Reference

HEAD = """\
// SPDX-License-Identifier: MPL-2.0

// Known answers, computed with SageMath by ecfast's python/tests/nss/gtest_vectors.py.

#ifndef ECFAST_VECTORS_H
#define ECFAST_VECTORS_H

namespace ecfast_test
{

struct Vector {
    const char *curve, *key, *public_key, *peer, *secret, *digest, *nonce, *signature;
};

// clang-format off
constexpr Vector kVectors[] = {
"""

TAIL = """\
};
// clang-format on

} // namespace ecfast_test

#endif
"""


def row(curve, digest_length):
    def draw(label, length):
        return hashlib.shake_256(f"{curve.name} {digest_length} {label}".encode()).digest(length)

    key, other, nonce = (
        int.from_bytes(draw(label, 2 * curve.width), "big") % curve.n
        for label in ("key", "other", "nonce")
    )
    digest = draw("digest", digest_length)
    peer = curve.times_base(other)
    fields = (
        curve.number(key),
        curve.coordinates(curve.times_base(key)),
        curve.coordinates(peer),
        curve.coordinates(curve.multiply(key, peer))[: curve.field_width],
        digest,
        curve.number(nonce),
        b"".join(map(curve.number, curve.sign(key, digest, nonce))),
    )
    strings = (
        "\n".join(f'      "{part}"' for part in textwrap.wrap(field.hex(), 88)) for field in fields
    )
    return f'    {{ "{curve.name}",\n' + ",\n".join(strings) + " },\n"


def header():
    # One digest is no longer than any order, and the other is longer than all.
    rows = (row(Reference(name), length) for name in CURVES for length in (20, 80))
    return HEAD + "".join(rows) + TAIL


if __name__ == "__main__":
    print(header(), end="")
