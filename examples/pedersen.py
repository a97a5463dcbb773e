# SPDX-License-Identifier: MPL-2.0
"""Pedersen commitments, which hide a number, bind their maker to it, and can be added."""

import ecfast
from ecfast import Point, Scalar

CURVE = ecfast.curve("secp256k1")
# The second point comes from a hash, so that nobody knows it as a multiple of the base point.
POINTS = [CURVE.generator, CURVE.hash_to_curve(b"H", dst=b"ecfast-example-pedersen").precompute()]


def commit(value: int | Scalar, mask: Scalar) -> Point:
    return ecfast.multiscalar([value, mask], POINTS)


if __name__ == "__main__":
    first_mask, second_mask = CURVE.random_scalar(), CURVE.random_scalar()
    total = commit(30, first_mask) + commit(12, second_mask)
    for claim in (41, 42):
        print(claim, total == commit(claim, first_mask + second_mask))
