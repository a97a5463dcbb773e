# SPDX-License-Identifier: MPL-2.0
"""What the readers and the maker give, and what the writers take."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ecfast._base.algorithms import ALGORITHMS, Algorithm
from ecfast._catalogue import CurveParams, montgomery_entries

OPERATIONS = {
    "public-key": ("key",),
    "validate": ("point",),
    "ecdh": ("key", "point"),
    "ecdh-cofactor": ("key", "point"),
    "ecdsa-sign": ("key", "digest", "nonce"),
    "ecdsa-sign-rfc6979": ("key", "hash", "message"),
    "ecdsa-verify": ("point", "digest", "signature"),
    "sm2-sign": ("key", "id", "message", "nonce"),
    "sm2-verify": ("point", "id", "message", "signature"),
    "gost-sign": ("key", "digest", "nonce"),
    "gost-verify": ("point", "digest", "signature"),
    "vko": ("key", "point", "ukm"),
    "xdh-public-key": ("key",),
    "xdh": ("key", "point"),
    "eddsa-public-key": ("key",),
    "eddsa-validate": ("point",),
    "eddsa-sign": ("key", "context", "message"),
    "eddsa-sign-prehash": ("key", "context", "message"),
    "eddsa-verify": ("point", "context", "message", "signature"),
    "eddsa-verify-prehash": ("point", "context", "message", "signature"),
}
"""The inputs of each operation, in the order in which a harness gets them."""

HASHES = ("sha1", "sha224", "sha256", "sha384", "sha512")

RANDOM_VALUES = "random values"
"""Starts the name of the made cases that the gtests' header holds."""

SMALL_ORDER_PART = "small-order parts"
"""Starts the name of the made EdDSA cases on which RFC 8032 lets verifiers differ."""

Flaw: TypeAlias = Literal["key", "point", "subgroup", "signature", "context"]

Draw: TypeAlias = Callable[[str, int], bytes]
"""Gives so many seeded bytes for a label."""


@dataclass(frozen=True)
class Case:
    """One call and its answer. Every value is in hex, except the name of a hash.

    A library must give `output`, or refuse if that is None. `flaw` says what is wrong with the
    inputs. A case with both a flaw and an output may be refused or answered.
    """

    name: str
    operation: str
    inputs: Mapping[str, str]
    output: str | None
    flaw: Flaw | None = None

    def allows(self, answer: str | None) -> bool:
        """Whether this answer is right. None is a refusal."""
        return self.flaw is not None if answer is None else answer == self.output


@dataclass(frozen=True)
class Suite:
    """The cases of one curve."""

    curve: CurveParams
    cases: tuple[Case, ...]


def case(
    name: str, operation: str, *inputs: str, output: str | None = None, flaw: Flaw | None = None
) -> Case:
    """Make a case from its inputs in order."""
    return Case(
        name, operation, dict(zip(OPERATIONS[operation], inputs, strict=True)), output, flaw
    )


def verdict(name: str, operation: str, *inputs: str, flaw: Flaw | None) -> Case:
    """Make a case that has no output: it is accepted unless it has a flaw."""
    return case(name, operation, *inputs, output=None if flaw else "", flaw=flaw)


def seeded(curve: CurveParams, seed: int) -> Draw:
    """Bytes that depend on the curve's name, the seed and the label, and on no other draw."""
    suffix = f" {seed}" if seed else ""
    return lambda label, length: hashlib.shake_256(f"{curve.name} {label}{suffix}".encode()).digest(
        length
    )


def is_montgomery(operation: str) -> bool:
    """Whether it is for curves in Montgomery or Edwards form."""
    return operation.startswith(("xdh", "eddsa"))


def algorithm_of(curve: CurveParams, operation: str) -> Algorithm | None:
    """Which of X25519, X448, Ed25519 and Ed448 an operation is on this curve, if any."""
    wanted = curve.name, operation.partition("-")[0]
    found = (each for each in ALGORITHMS if (each.curve, each.module) == wanted)
    return next(found, None) if curve in montgomery_entries() else None


def is_sm2(curve: CurveParams) -> bool:
    return curve.national_scheme == "sm2"


def is_gost(curve: CurveParams) -> bool:
    return curve.national_scheme == "gost" and curve.p is not None


def to_hex(*values: int, width: int = 1) -> str:
    """Write numbers side by side, each in `width` bytes or in as many as the largest needs."""
    width = max(width, (max(values).bit_length() + 7) // 8)
    return b"".join(value.to_bytes(width, "big") for value in values).hex()


class Encoding:
    """Writes numbers at a curve's widths."""

    def __init__(self, curve: CurveParams) -> None:
        self.modulus = curve.modulus
        self.field_bits = self.modulus.bit_length() - (curve.p is None)
        self.field_bytes = (self.field_bits + 7) // 8
        self.order_bytes = curve.order_bytes

    def scalars(self, *values: int) -> str:
        return to_hex(*values, width=self.order_bytes)

    def elements(self, *values: int) -> str:
        return to_hex(*values, width=self.field_bytes)

    def point(self, x: int, y: int) -> str:
        return "04" + self.elements(x, y)


def one_line(text: str) -> str:
    """Make a name, which may come from a user's file, safe for a format that is read by lines."""
    return re.sub(r"[^ -~]", "?", text[:200])


def one_word(text: str) -> str:
    """As `one_line`, and safe between spaces or quotes too."""
    return re.sub(r"[^\w.+-]", "_", text[:200], flags=re.ASCII) or "_"
