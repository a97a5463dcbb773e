# SPDX-License-Identifier: MPL-2.0
"""What the keys of `xdh` and `eddsa` share: each is a string of bytes, with the same files."""

from __future__ import annotations

import functools
from typing import Any, ClassVar, NoReturn, TypeVar

from ecfast import _formats
from ecfast._base import algorithms
from ecfast._base.algorithms import Algorithm, Module
from ecfast._base.errors import InvalidKey, InvalidPoint, UnknownCurve, quoted
from ecfast._base.values import BytesLike, Immutable, Password, view_of
from ecfast._core import Secret, montgomery
from ecfast._core.montgomery import MontgomeryCore
from ecfast._formats.records import Identifiers, Record

_Public = TypeVar("_Public", bound="OctetPublicKey")
_Private = TypeVar("_Private", bound="OctetPrivateKey")


def algorithm_of(name: str, module: Module) -> Algorithm:
    if not isinstance(name, str):
        raise TypeError(f"an algorithm is given by its name, not by a {type(name).__name__}")
    return _require(name, module)


@functools.lru_cache(maxsize=64)
def _require(name: str, module: Module) -> Algorithm:
    algorithm = algorithms.find(name)
    if algorithm and algorithm.module == module:
        return algorithm
    own = " and ".join(each.name for each in algorithms.ALGORITHMS if each.module == module)
    hint = f"; {algorithm.name} is in ecfast.{algorithm.module}" if algorithm else ""
    raise UnknownCurve(f"ecfast.{module} has {own}, not {quoted(name)}{hint}")


def _core_of(algorithm: Algorithm) -> MontgomeryCore:
    return montgomery.built_in_cores()[algorithm.curve]


def _check_length(algorithm: Algorithm, length: int) -> None:
    if length != algorithm.key_bytes:
        raise InvalidPoint(
            f"an {algorithm.name} public key has {algorithm.key_bytes} bytes, not {length}"
        )


class _OctetKey(Immutable):
    __slots__ = ("_algorithm", "_core", "_public")
    _MODULE: ClassVar[Module]
    _algorithm: Algorithm
    _core: MontgomeryCore
    _public: bytes

    @property
    def algorithm(self) -> str:
        """One of "X25519", "X448", "Ed25519" and "Ed448"."""
        return self._algorithm.name

    @property
    def backend(self) -> str:
        """The name of the code in use, as for a Curve."""
        return self._core.backend

    def __eq__(self, other: object) -> bool:
        # The public keys decide it, so no secret is compared.
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._algorithm == other._algorithm and self._public == other._public

    def __hash__(self) -> int:
        return hash((self._algorithm.name, self._public))


class OctetPublicKey(_OctetKey):
    __slots__ = ("_identifiers",)
    _MADE_BY = "PublicKey.from_bytes(name, data) or load_public_key(data)"
    # From the file that the key was read from. They play no part in equality.
    _identifiers: Identifiers | None

    @classmethod
    def _of(
        cls: type[_Public], algorithm: Algorithm, core: MontgomeryCore, public: bytes
    ) -> _Public:
        self = object.__new__(cls)
        self._algorithm, self._core, self._public, self._identifiers = algorithm, core, public, None
        return self

    def _check(self) -> None:
        """Raise InvalidPoint if the scheme refuses these bytes, which have the right length."""

    @classmethod
    def from_bytes(cls: type[_Public], name: str, data: BytesLike) -> _Public:
        """Read the bare bytes of a public key, or raise InvalidPoint."""
        algorithm, view = algorithm_of(name, cls._MODULE), view_of(data)
        _check_length(algorithm, view.nbytes)
        return cls._from_record(Record(algorithm, (view.tobytes(),)))

    @classmethod
    def _from_record(cls: type[_Public], record: Record) -> _Public:
        algorithm, public = record.curve, record.publics[0]
        assert isinstance(algorithm, Algorithm)
        _check_length(algorithm, len(public))
        self = cls._of(algorithm, _core_of(algorithm), public)
        self._identifiers = record.identifiers
        self._check()
        return self

    def _record(self) -> Record:
        return Record(self._algorithm, (self._public,), None, self._identifiers)

    @classmethod
    def from_cryptography(cls: type[_Public], key: object) -> _Public:
        """Convert a key of the `cryptography` package."""
        return cls._from_record(_formats.pyca.from_key(key, "public", cls._MODULE))

    def to_bytes(self) -> bytes:
        """Return the bare bytes of RFC 7748 or RFC 8032."""
        return self._public

    def to_der(self) -> bytes:
        """Encode as a SubjectPublicKeyInfo."""
        return _formats.writing.public_key(self._record(), False)

    def to_pem(self) -> bytes:
        """Like `to_der`, as PEM."""
        return _formats.writing.public_key(self._record(), True)

    def to_jwk(self) -> dict[str, str]:
        """Return the members of a JSON Web Key."""
        return _formats.jwk.write(self._record())

    def to_cose(self, *, algorithm: int | None = None) -> bytes:
        """Encode as a COSE_Key. `algorithm` is the number of its `alg`, such as -8 for EdDSA."""
        return _formats.cose.write(self._record(), algorithm)

    def to_cryptography(self) -> Any:
        """Convert to a key of the `cryptography` package."""
        return _formats.pyca.to_key(self.to_der(), self.algorithm, private=False)

    def __repr__(self) -> str:
        return f"<ecfast.{self._MODULE}.PublicKey {self.algorithm} {self._public.hex()}>"

    def __reduce__(self) -> tuple[object, ...]:
        made = type(self).from_bytes, (self.algorithm, self._public)
        return (*made, (None, {"_identifiers": self._identifiers})) if self._identifiers else made


class OctetPrivateKey(_OctetKey):
    __slots__ = ("_secret",)
    _MADE_BY = (
        "PrivateKey.generate(name), PrivateKey.from_bytes(name, data) or load_private_key(data)"
    )
    _secret: Secret

    @classmethod
    def _of(
        cls: type[_Private], algorithm: Algorithm, core: MontgomeryCore, secret: Secret
    ) -> _Private:
        self = object.__new__(cls)
        self._algorithm, self._core, self._secret = algorithm, core, secret
        self._derive()
        return self

    def _derive(self) -> None:
        """Set the public key, and whatever else the scheme makes from the secret."""
        raise NotImplementedError

    @classmethod
    def generate(cls: type[_Private], name: str) -> _Private:
        """Make a key from the operating system's randomness."""
        algorithm = algorithm_of(name, cls._MODULE)
        core = _core_of(algorithm)
        return cls._of(algorithm, core, core.generate_key(algorithm.key_bytes))

    @classmethod
    def _from_bytes(cls: type[_Private], name: str, data: BytesLike) -> _Private:
        algorithm, view = algorithm_of(name, cls._MODULE), view_of(data)
        if view.nbytes != (length := algorithm.key_bytes):
            hint = "; if the public key follows it, give the first half"
            raise InvalidKey(
                f"an {algorithm.name} private key has {length} bytes, not {view.nbytes}"
                + (hint if view.nbytes == 2 * length else "")
            )
        core = _core_of(algorithm)
        return cls._of(algorithm, core, core.secret_of(view))

    @classmethod
    def _from_record(cls: type[_Private], record: Record) -> _Private:
        self = cls._from_bytes(record.curve.name, record.private or b"")
        if any(each != self._public for each in record.publics):
            raise InvalidKey("the stored public key does not match the private key")
        return self

    def _record(self) -> Record:
        return Record(self._algorithm, (self._public,), self.to_bytes())

    @classmethod
    def from_cryptography(cls: type[_Private], key: object) -> _Private:
        """Convert a key of the `cryptography` package."""
        return cls._from_record(_formats.pyca.from_key(key, "private", cls._MODULE))

    def to_bytes(self) -> bytes:
        """Return the key as it was made or given, in ordinary bytes that nothing will wipe."""
        return bytes(self._secret.view)

    def to_der(self, *, password: Password | None = None) -> bytes:
        """Encode as PKCS #8, which a password encrypts."""
        return _formats.writing.private_key(self._record(), False, password)

    def to_pem(self, *, password: Password | None = None) -> bytes:
        """Like `to_der`, as PEM."""
        return _formats.writing.private_key(self._record(), True, password)

    def to_jwk(self) -> dict[str, str]:
        """Like `PublicKey.to_jwk`, with the private member "d"."""
        return _formats.jwk.write(self._record())

    def to_cose(self, *, algorithm: int | None = None) -> bytes:
        """Like `PublicKey.to_cose`, with the private key too."""
        return _formats.cose.write(self._record(), algorithm)

    def to_cryptography(self) -> Any:
        """Convert to a key of the `cryptography` package."""
        return _formats.pyca.to_key(self.to_der(), self.algorithm, private=True)

    def __repr__(self) -> str:
        return f"<ecfast.{self._MODULE}.PrivateKey {self.algorithm}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key is never pickled; to move one on purpose, use to_der()")
