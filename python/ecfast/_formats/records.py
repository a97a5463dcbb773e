# SPDX-License-Identifier: MPL-2.0
"""What a key file holds, as plain values. None has been checked against its curve."""

from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from ecfast._algorithms import Algorithm
from ecfast._catalogue import CurveParams
from ecfast._errors import InvalidKey, InvalidPoint


class Identifiers(NamedTuple):
    """How a file named a key's kind, in OIDs. None stands for what a new key would be given.

    Several of them mean the same curve, yet other software tells such keys apart.
    """

    algorithm: str | None = None
    curve: str | None = None
    # The DER of a GOST algorithm's parameters, which also name a digest and a cipher.
    gost_parameters: bytes | None = None


@dataclass(frozen=True)
class PublicRecord:
    curve: CurveParams
    point: bytes  # as in SEC 1
    identifiers: Identifiers | None = None


@dataclass(frozen=True)
class PrivateRecord:
    curve: CurveParams
    scalar: bytes = field(repr=False)  # big-endian
    points: tuple[bytes, ...]  # each copy of the public point, as in SEC 1
    identifiers: Identifiers | None = None


@dataclass(frozen=True)
class OctetPublicRecord:
    algorithm: Algorithm
    public: bytes


@dataclass(frozen=True)
class OctetPrivateRecord:
    algorithm: Algorithm
    private: bytes = field(repr=False)
    public: bytes | None = None


AnyPublicRecord: TypeAlias = PublicRecord | OctetPublicRecord
AnyPrivateRecord: TypeAlias = PrivateRecord | OctetPrivateRecord
AnyRecord: TypeAlias = AnyPublicRecord | AnyPrivateRecord


def check_curve(curve: CurveParams, wanted: CurveParams | None) -> None:
    if wanted and wanted != curve:
        raise InvalidKey(f"the key's curve is {curve.name}, not {wanted.name}")


def from_coordinates(
    curve: CurveParams, x: bytes, y: bytes | bool, scalar: bytes | None
) -> PublicRecord | PrivateRecord:
    """Take numbers with any count of leading zeros. A bool is the last bit of y."""
    first, numbers = (2 + y, [x]) if isinstance(y, bool) else (4, [x, y])
    numbers = [each.lstrip(b"\0").rjust(curve.field_bytes, b"\0") for each in numbers]
    point = b"".join([bytes([first]), *numbers])
    if scalar is not None:
        return PrivateRecord(curve, scalar, (point,))
    if max(map(len, numbers)) > curve.field_bytes:
        raise InvalidPoint(f"a coordinate is out of range for {curve.name}")
    return PublicRecord(curve, point)
