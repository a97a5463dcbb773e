# SPDX-License-Identifier: MPL-2.0
"""RFC 9380, against its appendix J and against its definitions in plain integers."""

import hashlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecfast

MESSAGES = b"", b"abc", b"abcdef0123456789", b"q128_" + b"q" * 128, b"a512_" + b"a" * 512
# For each suite, how the first of the RFC's five points starts, and the SHA-256 digest of all five
# in SEC 1's uncompressed form.
PUBLISHED = {
    "P256_XMD:SHA-256_SSWU_RO_": (
        "2c15230b26dbc6fc",
        "ba3d307a9c0fb51f5aadbad08f669a1a4c4fd7fcddafbb1b6036a4ac27f10aa9",
    ),
    "P256_XMD:SHA-256_SSWU_NU_": (
        "f871caad25ea3b59",
        "2b02c68b77856adc13067d2dd3a5856cb3bbf37674442d00b3c19a54f986a772",
    ),
    "P384_XMD:SHA-384_SSWU_RO_": (
        "eb9fe1b4f4e14e71",
        "2170288904d58812146dc640ffce8246372b1852c1b07f1fb15ce009c6bc5743",
    ),
    "P384_XMD:SHA-384_SSWU_NU_": (
        "de5a893c83061b2d",
        "c7c8f749bcf7064f07982f3d3d34ec331d54b69ae47ea7c83337baa607e815ae",
    ),
    "P521_XMD:SHA-512_SSWU_RO_": (
        "00fd767cebb24520",
        "8a3808ec01b8ec28c323ff0659b210c1e930fd9965dc3756c916f6b8dbe20e12",
    ),
    "P521_XMD:SHA-512_SSWU_NU_": (
        "01ec604b4e1e3e4c",
        "0f907bcb23d8b1784baed7a7fe41912ff87813ad28f6996084d15cf49ce48fd1",
    ),
    "secp256k1_XMD:SHA-256_SSWU_RO_": (
        "c1cae290e291aee6",
        "6cdc19eaeedb16630065cb0460df8f54600f9d1e923839111d74c619e8d74c77",
    ),
    "secp256k1_XMD:SHA-256_SSWU_NU_": (
        "a4792346075feae7",
        "e06e7ad19be0e4fb50122a8928fdc8e70d4e10f5da930474169907f330f13163",
    ),
}
# The hash, L and Z of each suite that has no isogeny.
SUITES = {"P-256": ("sha256", 48, -10), "P-384": ("sha384", 72, -12), "P-521": ("sha512", 98, -4)}


@pytest.mark.parametrize("suite", PUBLISHED)
def test_the_published_points(suite):
    curve, dst = ecfast.curve(suite.partition("_")[0]), f"QUUX-V01-CS02-with-{suite}".encode()
    function = curve.hash_to_curve if suite.endswith("_RO_") else curve.encode_to_curve
    points = b"".join(function(message, dst=dst).to_bytes() for message in MESSAGES)
    assert (points[1:9].hex(), hashlib.sha256(points).hexdigest()) == PUBLISHED[suite]


def numbers(name, message, dst, count):
    hash, size, _ = SUITES[name]

    def digest(data):
        return hashlib.new(hash, data).digest()

    dst = digest(b"H2C-OVERSIZE-DST-" + dst) if len(dst) > 255 else dst
    tail, padding = dst + bytes([len(dst)]), bytes(hashlib.new(hash).block_size)
    first = digest(padding + message + (count * size).to_bytes(2, "big") + b"\0" + tail)
    blocks = [bytes(len(first))]
    for number in range(1, 5):
        blocks.append(
            digest(
                bytes(x ^ y for x, y in zip(first, blocks[-1], strict=True))
                + bytes([number])
                + tail
            )
        )
    uniform = b"".join(blocks[1:])
    return [int.from_bytes(uniform[size * i : size * (i + 1)], "big") for i in range(count)]


def mapped(name, u):
    curve, z = ecfast.curve(name), SUITES[name][2]
    p, a, b = curve.p, curve.a, curve.b
    first = -b * pow(a, -1, p) * (1 + pow(z * z * u**4 + z * u * u, -1, p)) % p
    for x in first, z * u * u * first % p:
        square = (x**3 + a * x + b) % p
        if (y := pow(square, (p + 1) // 4, p)) ** 2 % p == square:
            return curve.point(x, y if y % 2 == u % p % 2 else p - y)
    raise AssertionError


@pytest.mark.parametrize("name", SUITES)
@given(message=st.binary(max_size=300), dst=st.sampled_from([1, 20, 255, 256, 1000]).map(bytes))
def test_the_definitions(name, message, dst):
    curve, [u] = ecfast.curve(name), numbers(name, message, dst, 1)
    assert curve.encode_to_curve(message, dst=dst) == mapped(name, u)
    assert curve.hash_to_scalar(message, dst=dst).to_int() == u % curve.order
    first, second = (mapped(name, each) for each in numbers(name, message, dst, 2))
    assert curve.hash_to_curve(message, dst=dst) == first + second


@pytest.mark.parametrize(
    ("name", "dst", "message"),
    [
        ("brainpoolP256r1", b"tag", "P-521 and secp256k1, and not for brainpoolP256r1"),
        ("K-233", b"tag", "not for sect233k1"),
        ("P-256", b"", "dst is empty"),
    ],
)
def test_refusals(name, dst, message):
    curve = ecfast.curve(name)
    for function in curve.hash_to_curve, curve.encode_to_curve, curve.hash_to_scalar:
        with pytest.raises(ecfast.Error, match=message):
            function(b"m", dst=dst)
