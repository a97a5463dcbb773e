# SPDX-License-Identifier: MPL-2.0
"""Calls of each function of ecfast.h, with SageMath's answers, in the terms of call.h."""

import random
from dataclasses import dataclass

from ecfast.gen.curves.curve_file import read_any
from ecfast.kat._oracle import Oracle
from package.montgomery import EddsaOracle, XdhOracle

SLOTS = (
    "key",
    "nonce",
    "multiplier",
    "blinding",
    "digest",
    "point",
    "peer",
    "member",
    "other_member",
    "compressed",
    "signature",
    "secret",
    "result",
    "member_result",
    "residue",
    "recoverable",
)
OK, BAD_SCALAR, BAD_POINT, BAD_SIGNATURE, IDENTITY, RETRY = range(6)


@dataclass(frozen=True)
class Case:
    curve: str
    function: str
    inputs: dict[str, bytes]
    status: int
    outputs: dict[str, bytes]


def montgomery_cases(name: str) -> list[Case]:
    """For Curve25519, whose group serves both schemes, or for Curve448 or edwards448."""
    rng, found = random.Random(name), []

    def expect(function: str, inputs: dict[str, bytes], status: int = OK, **outputs: bytes) -> None:
        found.append(Case(name, function, inputs, status, outputs))

    def keys(size: int) -> list[bytes]:
        return [bytes(size), b"\xff" * size, *(rng.randbytes(size) for _ in range(4))]

    if scheme := {"Curve25519": "X25519", "Curve448": "X448"}.get(name):
        xdh = XdhOracle(scheme)
        for key in keys(xdh.length):
            expect("xdh_public_key", {"nonce": key}, result=xdh.exchange(key, xdh.string(xdh.base)))
            for peer in (xdh.string(xdh.p - 2), xdh.string(2), rng.randbytes(xdh.length)):
                expect("xdh", {"nonce": key, "peer": peer}, secret=xdh.exchange(key, peer))
    if scheme := {"Curve25519": "Ed25519", "edwards448": "Ed448"}.get(name):
        eddsa = EddsaOracle(scheme)
        for key in keys(eddsa.length):
            given = {"key": key, "digest": rng.randbytes(64), "member": rng.randbytes(5)}
            public, signature = eddsa.sign(key, given["digest"], context=given["member"])
            signed = given | {"point": public, "signature": signature}
            expect("eddsa_public_key", given, point=public)
            expect("eddsa_sign", given, signature=signature)
            expect("eddsa_verify_vartime", signed)
            expect("eddsa_verify_vartime", signed | {"digest": bytes(64)}, BAD_SIGNATURE)
    return found


def cases(curve: str | dict) -> list[Case]:
    """The curve is a name or a description."""
    params = read_any(curve)
    if params.form != "weierstrass":
        return montgomery_cases(params.name)
    name = params.name
    oracle, rng = Oracle(params), random.Random(name)
    n, generator = oracle.n, oracle.generator
    field_bytes = ((oracle.q - 1).bit_length() + 7) // 8
    found = []

    def scalars(*values: int) -> bytes:
        return b"".join(value.to_bytes((n.bit_length() + 7) // 8, "big") for value in values)

    def xy(point) -> bytes:
        return b"".join(value.to_bytes(field_bytes, "big") for value in point)

    def member(point) -> bytes:
        return b"\x04" + xy(point) if point else bytes(2 * field_bytes + 1)

    def expect(function: str, inputs: dict[str, bytes], status: int = OK, **outputs: bytes) -> None:
        inputs = inputs | {"blinding": rng.randbytes(field_bytes)}
        found.append(Case(name, function, inputs, status, outputs))

    peer = oracle.multiply(rng.randrange(1, n), generator)
    for key in (1, n - 1, (1 << n.bit_length() - 1) - 1, rng.randrange(1, n)):
        nonce, digest = rng.randrange(1, n), rng.randbytes(64)
        public, shared = oracle.multiply(key, generator), oracle.multiply(key, peer)
        compressed = bytes([2 + oracle.compression_bit(public)]) + xy(public)[:field_bytes]
        r, s = oracle.sign(key, digest, nonce)
        given = {"key": scalars(key), "peer": xy(peer), "nonce": scalars(nonce), "digest": digest}
        known = given | {"point": xy(public)}

        expect("scalar_check", given)
        expect("mul_base", given, point=xy(public))
        expect("keygen", {"nonce": scalars(key)}, key=scalars(key), point=xy(public))
        expect("mul", given, result=xy(shared))
        expect("ecdh", given, secret=xy(shared)[:field_bytes])
        with_cofactor = oracle.multiply(oracle.cofactor, shared)
        expect("ecdh_cofactor", given, secret=xy(with_cofactor)[:field_bytes])
        expect("point_check", known)
        expect("point_compress", known, compressed=compressed)
        expect("point_decompress", {"compressed": compressed}, point=xy(public))
        expect("point_negate", known, result=xy(oracle.negate(public)))
        expect("point_add", known, result=xy(oracle.add(public, peer)))
        expect("ecdsa_sign", given, signature=scalars(r, s))
        expect("ecdsa_verify_vartime", known | {"signature": scalars(r, s)})
        expect("residue_add", given, residue=scalars((key + nonce) % n))
        expect("residue_sub", given, residue=scalars((key - nonce) % n))
        expect("residue_mul", given, residue=scalars(key * nonce % n))
        expect("residue_invert", given, residue=scalars(pow(key, -1, n)))
        expect("ecdsa_verify_vartime", known | {"signature": scalars(s, r)}, BAD_SIGNATURE)

    expect("mul_precomputed", given, result=xy(shared))
    for function, base in (("mul_double_vartime", generator), ("multiscalar_vartime", public)):
        expect(function, known, result=xy(oracle.add(shared, oracle.multiply(nonce, base))))
    expect("point_add", {"point": xy(peer), "peer": xy(peer)}, result=xy(oracle.add(peer, peer)))
    expect("point_add", {"point": xy(peer), "peer": xy(oracle.negate(peer))}, IDENTITY)
    expect("ecdh", given | {"key": scalars(n)}, BAD_SCALAR)
    expect("ecdsa_sign", given | {"nonce": scalars(0)}, RETRY)
    for k, point in ((0, peer), (n, peer), (-key, peer), (key * key, peer), (key, None)):
        multiplier = k.to_bytes(len(scalars(0, 0)) + 1, "big", signed=True)
        product = oracle.multiply(k, point)
        inputs = {
            "multiplier": multiplier,
            "member": member(point),
            "other_member": member(product),
        }
        expect("residue_reduce", inputs, residue=scalars(k % n))
        expect("group_mul", inputs, member_result=member(product))
        expect("group_mul_precomputed", inputs, member_result=member(product))
        expect("group_mul_base", inputs, member_result=member(oracle.multiply(k, generator)))
        expect("group_add", inputs, member_result=member(oracle.add(point, product)))
        expect("group_negate", inputs, member_result=member(oracle.negate(point)))
    outside = [point for _, point in oracle.points_outside_the_group()]
    for point in ((peer[0], peer[1] ^ 1), *outside):
        expect("ecdh", given | {"peer": xy(point)}, BAD_POINT)
    return found
