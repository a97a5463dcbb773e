# SPDX-License-Identifier: MPL-2.0
"""Cases for key generation, validation and agreement."""

from collections.abc import Callable, Iterator
from functools import partial

from ecfast.kat import _oracle_schemes as schemes
from ecfast.kat._cases import Case, case, verdict
from ecfast.kat._material import Material, Peer

_UKM_OF_1 = (1).to_bytes(8, "little")


def public_key(curve: Material, name: str, key: int) -> Case:
    flaw = curve.key_flaw(key)
    output = None if flaw else curve.hex.point(*curve.times(key))
    return case(name, "public-key", curve.hex.scalars(key), output=output, flaw=flaw)


def ecdh(curve: Material, name: str, key: int, peer: Peer) -> Case:
    """SEC 1, 3.3.1, which needs a fully validated peer."""
    flaw = curve.key_flaw(key) or peer.flaw
    output = None if flaw else curve.hex.elements(curve.times(key, peer.point)[0])
    return case(name, "ecdh", curve.hex.scalars(key), peer.encoded, output=output, flaw=flaw)


def cofactor_ecdh(curve: Material, name: str, key: int, peer: Peer) -> Case:
    """SEC 1, 3.3.2, which lets a peer be outside the group, but not the result be the identity."""
    flaw, output = curve.key_flaw(key) or peer.flaw, None
    if flaw in (None, "subgroup") and (cleared := curve.multiply(curve.cofactor, peer.point)):
        output = curve.hex.elements(curve.times(key, cleared)[0])
    inputs = curve.hex.scalars(key), peer.encoded
    return case(name, "ecdh-cofactor", *inputs, output=output, flaw=flaw)


def _vko(curve: Material, name: str, key: int, peer: Peer, ukm: bytes = _UKM_OF_1) -> Case:
    """The output is what VKO hashes: x and then y, each with its least significant byte first."""
    flaw, output = curve.key_flaw(key) or peer.flaw, None
    if flaw in (None, "subgroup") and (shared := schemes.vko(curve, key, peer.point, ukm)):
        output = b"".join(value.to_bytes(curve.hex.field_bytes, "little") for value in shared).hex()
    inputs = curve.hex.scalars(key), peer.encoded, ukm.hex()
    return case(name, "vko", *inputs, output=output, flaw=flaw)


def _agreements(curve: Material, agree: Callable[[str, int, Peer], Case]) -> Iterator[Case]:
    for name, key in curve.edge_keys().items():
        yield agree(name, key, curve.other)
    for peer in curve.peers:
        yield agree(peer.name, curve.key, peer)
        if peer.flaw == "subgroup":
            # h * (n - 1) is prime to h once it is reduced modulo n, or once n is added to it.
            yield agree(f"{peer.name}, with key n - 1", curve.n - 1, peer)


def key_cases(curve: Material) -> Iterator[Case]:
    for name, key in (curve.extreme_keys() | curve.edge_keys()).items():
        yield public_key(curve, name, key)
    for peer in curve.peers:
        yield verdict(peer.name, "validate", peer.encoded, flaw=peer.flaw)


def ecdh_cases(curve: Material) -> Iterator[Case]:
    for name, key in curve.extreme_keys().items():
        if name not in curve.edge_keys():
            yield ecdh(curve, name, key, curve.other)
    for name, shared in curve.edge_points.items():
        point = curve.times(curve.divide(1, curve.key), shared)
        yield ecdh(curve, f"a secret with {name}", curve.key, curve.peer(name, point))
    yield from _agreements(curve, partial(ecdh, curve))
    yield from _agreements(curve, partial(cofactor_ecdh, curve))


def vko_cases(curve: Material) -> Iterator[Case]:
    yield from _agreements(curve, partial(_vko, curve))
    for length in (8, 16, 32):
        ukm = curve.draw("ukm", length)
        for peer in (curve.other, *(peer for peer in curve.peers if peer.flaw == "subgroup")):
            yield _vko(curve, f"{peer.name}, with a UKM of {length} bytes", curve.key, peer, ukm)
