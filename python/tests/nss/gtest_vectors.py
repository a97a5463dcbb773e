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
    const char *curve, *key, *public_key, *peer, *secret, *cofactor_secret;
    const char *digest, *nonce, *signature;
};

// A point of the curve whose order is 2, 4, 2n or 4n.
struct Outsider {
    const char *curve, *point;
};

// clang-format off
constexpr Vector kVectors[] = {
"""

MIDDLE = """\
};

constexpr Outsider kOutsiders[] = {
"""

TAIL = """\
};
// clang-format on

} // namespace ecfast_test

#endif
"""


def row(curve, *fields):
    strings = (
        "\n".join(f'      "{part}"' for part in textwrap.wrap(field.hex(), 88)) for field in fields
    )
    return f'    {{ "{curve.name}",\n' + ",\n".join(strings) + " },\n"


def known_answer(curve, digest_length):
    def draw(label, length):
        return hashlib.shake_256(f"{curve.name} {digest_length} {label}".encode()).digest(length)

    key, other, nonce = (
        int.from_bytes(draw(label, 2 * curve.width), "big") % curve.n
        for label in ("key", "other", "nonce")
    )
    digest = draw("digest", digest_length)
    peer = curve.times_base(other)
    shared = curve.multiply(key, peer)
    return row(
        curve,
        curve.number(key),
        curve.coordinates(curve.times_base(key)),
        curve.coordinates(peer),
        curve.coordinates(shared)[: curve.field_width],
        curve.coordinates(curve.multiply(curve.cofactor, shared))[: curve.field_width],
        digest,
        curve.number(nonce),
        b"".join(map(curve.number, curve.sign(key, digest, nonce))),
    )


def header():
    curves = [Reference(name) for name in CURVES]
    # One digest is no longer than any order, and the other is longer than all.
    answers = (known_answer(curve, length) for curve in curves for length in (20, 80))
    outsiders = (
        row(curve, curve.coordinates(point))
        for curve in curves
        if curve.binary
        for _, point in curve.points_outside_the_group()
    )
    return "".join([HEAD, *answers, MIDDLE, *outsiders, TAIL])


if __name__ == "__main__":
    print(header(), end="")
