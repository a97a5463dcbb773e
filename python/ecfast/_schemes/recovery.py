# SPDX-License-Identifier: MPL-2.0
"""Public-key recovery: SEC 1, section 4.1.6. Every value here is public."""

import operator
from typing import SupportsIndex

from ecfast._base.errors import Error, InvalidSignature
from ecfast._curve import Curve, to_fixed_bytes
from ecfast._schemes.hashes import digest_to_scalar

# The catalogue's largest is 65,392.
MAX_COFACTOR_SEARCHED = 1 << 16
_OFFSETS = (
    "; from Ethereum's v subtract 27, or under EIP-155 subtract 35 and twice the chain's id; "
    "from Bitcoin's first byte subtract 27, and take the result modulo 4"
)


def id_of(commitment: bytes, order: int) -> int:
    """Return the id that stands for the signer's point, which is given compressed."""
    return 2 * (int.from_bytes(commitment[1:], "big") // order) + (commitment[0] & 1)


def ids_to_try(curve: Curve, recovery_id: SupportsIndex | None) -> range:
    """Id 2 * j + b stands for the signer's point with x = r + j * order, and compression bit b."""
    ids = range(2 * (curve.cofactor + 1))
    if recovery_id is not None:
        chosen = operator.index(recovery_id)
        if chosen not in ids:
            raise Error(
                f"a recovery id on {curve.name} is in [0, {ids[-1]}]{_OFFSETS * (chosen >= 27)}"
            )
        return range(chosen, chosen + 1)
    if curve.cofactor > MAX_COFACTOR_SEARCHED:
        raise Error(
            f"the cofactor of {curve.name} is over the limit of {MAX_COFACTOR_SEARCHED:,} "
            "for trying every recovery id: pass recovery_id"
        )
    return ids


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
