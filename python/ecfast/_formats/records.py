# SPDX-License-Identifier: MPL-2.0
"""What a caller asks of a key file, and what the file holds. Nothing is checked against a curve."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from ecfast._base.algorithms import Algorithm
from ecfast._base.errors import InvalidKey, InvalidPoint
from ecfast._base.values import KeyId, Password

if TYPE_CHECKING:
    from ecfast._catalogue import CurveParams

Half: TypeAlias = Literal["private", "public"]
Group: TypeAlias = "CurveParams | Algorithm"


class Request(NamedTuple):
    halves: tuple[Half, ...]
    """The kinds of key that will do, the better one first."""
    wanted: "Group | None" = None
    kid: KeyId = None
    bare: Half | None = None
    """What bare bytes are, where they could be either half."""
    password: Password | None = None
    ask_password: Callable[[], Password] | None = None

    @property
    def curve(self) -> "CurveParams | None":
        return None if isinstance(self.wanted, Algorithm) else self.wanted

    def some_password(self) -> Password:
        if self.password is not None:
            return self.password
        if self.ask_password is None:
            raise InvalidKey("the key is encrypted, and no password was given")
        return self.ask_password()


class Identifiers(NamedTuple):
    """How a file named a key's kind. None stands for what a new key would be given.

    Several OIDs mean the same curve, yet other software tells such keys apart.
    """

    algorithm: str | None = None
    curve: str | None = None
    # The DER of a GOST algorithm's parameters, which also name a digest and a cipher.
    gost_parameters: bytes | None = None
    # To OpenSSH, the key of a FIDO token is another key without this.
    ssh_application: bytes | None = None


class Record:
    """A key of any kind. On a Weierstrass curve, points are as in SEC 1 and scalars big-endian.

    `publics` has each copy of the public key. Only a private key may have other than one.
    """

    # No dataclass: `import ecfast` loads this module, and would wait for that one.
    __slots__ = ("curve", "identifiers", "private", "publics")

    def __init__(
        self,
        curve: Group,
        publics: tuple[bytes, ...],
        private: bytes | None = None,
        identifiers: Identifiers | None = None,
    ) -> None:
        self.curve, self.publics = curve, publics
        self.private, self.identifiers = private, identifiers

    def numbers(self) -> tuple[bytes, bytes | None, bytes | None]:
        """Return the x, y and d of JOSE and COSE. A point must be uncompressed."""
        public, half = self.publics[0], len(self.publics[0]) // 2 + 1
        if isinstance(self.curve, Algorithm):
            return public, None, self.private
        return public[1:half], public[half:], self.private


def from_numbers(curve: "CurveParams", x: bytes, y: bytes | bool, d: bytes | None) -> Record:
    """Take numbers with any count of leading zeros. A bool is the last bit of y."""
    first, numbers = (2 + y, [x]) if isinstance(y, bool) else (4, [x, y])
    numbers = [each.lstrip(b"\0").rjust(curve.field_bytes, b"\0") for each in numbers]
    if d is None and max(map(len, numbers)) > curve.field_bytes:
        raise InvalidPoint(f"a coordinate is out of range for {curve.name}")
    return Record(curve, (b"".join([bytes([first]), *numbers]),), d)
