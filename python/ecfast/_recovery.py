# SPDX-License-Identifier: MPL-2.0
"""Public-key recovery: SEC 1, section 4.1.6. Every value here is public."""

from ecfast._curve import Curve, to_fixed_bytes
from ecfast._errors import InvalidSignature
from ecfast._hashes import digest_to_scalar


def recovery_ids(curve: Curve) -> range:
    """Id 2 * j + b stands for the signer's point with x = r + j * order, and compression bit b."""
    return range(2 * (curve.cofactor + 1))


def recover_vartime(curve: Curve, r: int, s: int, digest: bytes, ids: range) -> list[bytes]:
    """Return the public point for each of the ids that has one. The list is never empty."""
    core, order = curve._core, curve.order
    if not (0 < r < order and 0 < s < order):
        raise InvalidSignature("r and s must be in [1, order - 1]")
    inverse = pow(r, -1, order)
    u = curve._reduced_vartime(-digest_to_scalar(digest, order) * inverse)
    v = curve._reduced_vartime(s * inverse)
    found = []
    for recovery_id in ids:
        j, bit = divmod(recovery_id, 2)
        # x may not fit the field, have no point above it, or lead to the identity.
        x = to_fixed_bytes(r + j * order, core.field_bytes)
        commitment = x and core.decompress(bytes([2 + bit]) + x)
        if commitment and (key := core.mul_double_vartime(u, v, commitment)):
            found.append(key)
    if not found:
        restriction = f" with recovery id {ids[0]}" if len(ids) == 1 else ""
        raise InvalidSignature(f"no public key gives this signature{restriction}")
    return found
