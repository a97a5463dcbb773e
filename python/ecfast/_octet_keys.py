# SPDX-License-Identifier: MPL-2.0
"""What the keys of `xdh` and `eddsa` share: each is a string of bytes, with the same files."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar

from ecfast import _algorithms, _montgomery_core
from ecfast._algorithms import Algorithm, Module
from ecfast._core import Secret
from ecfast._errors import InvalidKey, InvalidPoint, UnknownCurve, quoted
from ecfast._montgomery_core import MontgomeryCore
from ecfast._values import BytesLike, Immutable, KeyData, KeyId, Password, view_of

if TYPE_CHECKING:
    from ecfast._formats.records import AnyRecord, OctetPrivateRecord, OctetPublicRecord

_Public = TypeVar("_Public", bound="OctetPublicKey")
_Record = TypeVar("_Record", "OctetPrivateRecord", "OctetPublicRecord")
_Private = TypeVar("_Private", bound="OctetPrivateKey")


def _algorithm_of(name: str, module: Module) -> Algorithm:
    if not isinstance(name, str):
        raise TypeError(f"an algorithm is given by its name, not by a {type(name).__name__}")
    return _require(name, module)


@functools.lru_cache(maxsize=64)
def _require(name: str, module: Module) -> Algorithm:
    algorithm = _algorithms.find(name)
    if algorithm and algorithm.module == module:
        return algorithm
    own = " and ".join(each.name for each in _algorithms.ALGORITHMS if each.module == module)
    hint = f"; {algorithm.name} is in ecfast.{algorithm.module}" if algorithm else ""
    raise UnknownCurve(f"ecfast.{module} has {own}, not {quoted(name)}{hint}")


def _core_of(algorithm: Algorithm) -> MontgomeryCore:
    return _montgomery_core.built_in_cores()[algorithm.curve]


def _wanted(name: str | None, module: Module) -> Algorithm | None:
    return None if name is None else _algorithm_of(name, module)


def _checked(record: AnyRecord, kind: type[_Record], module: Module, name: str | None) -> _Record:
    """Hold what a file has to the loader's module, and to the algorithm that its caller named."""
    from ecfast._formats import reading

    if not isinstance(record, kind) or record.algorithm.module != module:
        raise reading.for_another_module(record, module)
    if (wanted := _wanted(name, module)) and record.algorithm != wanted:
        raise InvalidKey(f"the key is for {record.algorithm.name}, not {wanted.name}")
    return record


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
    __slots__ = ()
    _MADE_BY = "PublicKey.from_bytes(name, data) or load_public_key(data)"

    @classmethod
    def _of(
        cls: type[_Public], algorithm: Algorithm, core: MontgomeryCore, public: bytes
    ) -> _Public:
        self = object.__new__(cls)
        self._algorithm, self._core, self._public = algorithm, core, public
        return self

    def _check(self) -> None:
        """Raise InvalidPoint if the scheme refuses these bytes, which have the right length."""

    @classmethod
    def from_bytes(cls: type[_Public], name: str, data: BytesLike) -> _Public:
        """Read the bare bytes of a public key, or raise InvalidPoint."""
        algorithm, view = _algorithm_of(name, cls._MODULE), view_of(data)
        if view.nbytes != algorithm.key_bytes:
            raise InvalidPoint(
                f"an {algorithm.name} public key has {algorithm.key_bytes} bytes, not {view.nbytes}"
            )
        self = cls._of(algorithm, _core_of(algorithm), view.tobytes())
        self._check()
        return self

    @classmethod
    def _from_record(cls: type[_Public], record: OctetPublicRecord) -> _Public:
        return cls.from_bytes(record.algorithm.name, record.public)

    @classmethod
    def _load(cls: type[_Public], data: KeyData, algorithm: str | None, kid: KeyId) -> _Public:
        from ecfast._formats import reading, records

        record = reading.only_public_key(data, _wanted(algorithm, cls._MODULE), kid)
        return cls._from_record(_checked(record, records.OctetPublicRecord, cls._MODULE, algorithm))

    @classmethod
    def from_cryptography(cls: type[_Public], key: object) -> _Public:
        """Convert a key of the `cryptography` package."""
        from ecfast._formats import pyca

        return cls._from_record(pyca.from_octet_public(key, cls._MODULE))

    def _record(self) -> OctetPublicRecord:
        from ecfast._formats.records import OctetPublicRecord

        return OctetPublicRecord(self._algorithm, self._public)

    def to_bytes(self) -> bytes:
        """Return the bare bytes of RFC 7748 or RFC 8032."""
        return self._public

    def to_der(self) -> bytes:
        """Encode as a SubjectPublicKeyInfo."""
        from ecfast._formats import writing

        return writing.octet_public_key(self._record()).der

    def to_pem(self) -> bytes:
        """Like `to_der`, as PEM."""
        from ecfast._formats import writing

        return writing.octet_public_key(self._record()).pem

    def to_jwk(self) -> dict[str, str]:
        """Return the members of a JSON Web Key."""
        from ecfast._formats import jwk

        return jwk.write_octets(self._algorithm, self._public)

    def to_cose(self, *, algorithm: int | None = None) -> bytes:
        """Encode as a COSE_Key. `algorithm` is the number of its `alg`, such as -8 for EdDSA."""
        from ecfast._formats import cose

        return cose.write_octets(self._algorithm, self._public, None, algorithm)

    def to_cryptography(self) -> Any:
        """Convert to a key of the `cryptography` package."""
        from ecfast._formats import pyca

        return pyca.to_octet_public(self._record())

    def __repr__(self) -> str:
        return f"<ecfast.{self._MODULE}.PublicKey {self.algorithm} {self._public.hex()}>"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_bytes, (self.algorithm, self._public)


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
        algorithm = _algorithm_of(name, cls._MODULE)
        core = _core_of(algorithm)
        return cls._of(algorithm, core, core.generate_key(algorithm.key_bytes))

    @classmethod
    def _from_bytes(cls: type[_Private], name: str, data: BytesLike) -> _Private:
        algorithm, view = _algorithm_of(name, cls._MODULE), view_of(data)
        if view.nbytes != (length := algorithm.key_bytes):
            hint = "; if the public key follows it, give the first half"
            raise InvalidKey(
                f"an {algorithm.name} private key has {length} bytes, not {view.nbytes}"
                + (hint if view.nbytes == 2 * length else "")
            )
        core = _core_of(algorithm)
        return cls._of(algorithm, core, core.secret_of(view))

    @classmethod
    def _from_record(cls: type[_Private], record: OctetPrivateRecord) -> _Private:
        self = cls._from_bytes(record.algorithm.name, record.private)
        if record.public not in (None, self._public):
            raise InvalidKey("the stored public key does not match the private key")
        return self

    @classmethod
    def _load(
        cls: type[_Private],
        data: KeyData,
        password: Password | None,
        algorithm: str | None,
        kid: KeyId,
    ) -> _Private:
        from ecfast._formats import reading, records

        record = reading.only_private_key(data, password, None, kid)
        return cls._from_record(
            _checked(record, records.OctetPrivateRecord, cls._MODULE, algorithm)
        )

    @classmethod
    def from_cryptography(cls: type[_Private], key: object) -> _Private:
        """Convert a key of the `cryptography` package."""
        from ecfast._formats import pyca

        return cls._from_record(pyca.from_octet_private(key, cls._MODULE))

    def _record(self) -> OctetPrivateRecord:
        from ecfast._formats.records import OctetPrivateRecord

        return OctetPrivateRecord(self._algorithm, self.to_bytes())

    def to_bytes(self) -> bytes:
        """Return the key as it was made or given, in ordinary bytes that nothing will wipe."""
        return bytes(self._secret.view)

    def to_der(self, *, password: Password | None = None) -> bytes:
        """Encode as PKCS #8, which a password encrypts."""
        from ecfast._formats import writing

        return writing.octet_private_key(self._record(), password).der

    def to_pem(self, *, password: Password | None = None) -> bytes:
        """Like `to_der`, as PEM."""
        from ecfast._formats import writing

        return writing.octet_private_key(self._record(), password).pem

    def to_jwk(self) -> dict[str, str]:
        """Like `PublicKey.to_jwk`, with the private member "d"."""
        from ecfast._formats import jwk

        return jwk.write_octets(self._algorithm, self._public, self.to_bytes())

    def to_cose(self, *, algorithm: int | None = None) -> bytes:
        """Like `PublicKey.to_cose`, with the private key too."""
        from ecfast._formats import cose

        return cose.write_octets(self._algorithm, self._public, self.to_bytes(), algorithm)

    def to_cryptography(self) -> Any:
        """Convert to a key of the `cryptography` package."""
        from ecfast._formats import pyca

        return pyca.to_octet_private(self._record())

    def __repr__(self) -> str:
        return f"<ecfast.{self._MODULE}.PrivateKey {self.algorithm}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key is never pickled; to move one on purpose, use to_der()")
