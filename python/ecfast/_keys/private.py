# SPDX-License-Identifier: MPL-2.0
"""Private keys: signing and ECDH. Their files are in `_formats`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NoReturn, TypeAlias, TypeVar

from ecfast import _curve, _formats, _schemes
from ecfast._base.errors import Error, InvalidKey, InvalidPoint
from ecfast._base.values import BytesLike, Immutable, Password, type_name, view_of
from ecfast._core import Scheme, Secret
from ecfast._curve import Curve, to_fixed_bytes
from ecfast._curve.scalar import Multiplier, Scalar
from ecfast._formats.records import Identifiers, Record
from ecfast._keys import PublicKey
from ecfast._schemes import SchemeChoice, checked_digest, recovery, rfc6979, signature_forms
from ecfast._schemes.hashes import Hash, HashChoice, choose_hash
from ecfast._schemes.rfc6979 import ExtraEntropy
from ecfast._schemes.signature_forms import SignatureFormat

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric import ec

KeyFormat: TypeAlias = Literal["pkcs8", "sec1"]
_Key = TypeVar("_Key", "PrivateKey", PublicKey)


def unreduced(curve: Curve, value: Multiplier) -> Secret:
    """Return a key or a nonce at the order's width, or zero, which is never one, if it has none."""
    core = curve._core
    if isinstance(value, Scalar):
        return core.secret_of(curve.scalar(value)._value)
    return core.secret_of(to_fixed_bytes(value, core.order_bytes) or bytes(core.order_bytes))


class PrivateKey(Immutable):
    """A scalar in [1, n - 1]. It lives in C memory, and is wiped when the key is freed."""

    __slots__ = ("_curve", "_identifiers", "_secret", "_xy")
    _MADE_BY = "PrivateKey.generate(curve), PrivateKey.from_int(curve, d) or load_private_key(data)"
    _curve: Curve
    _identifiers: Identifiers | None
    _secret: Secret
    _xy: bytes

    @classmethod
    def _of(
        cls, curve: Curve, secret: Secret, xy: bytes, identifiers: Identifiers | None = None
    ) -> PrivateKey:
        self = object.__new__(cls)
        self._curve, self._secret, self._xy, self._identifiers = curve, secret, xy, identifiers
        return self

    @classmethod
    def _from_record(cls, record: Record, curve: Curve | None = None) -> PrivateKey:
        """`curve` is the record's, which is otherwise a built-in one."""
        curve = curve or _curve.curve(record.curve.name)
        # Writers differ in how many leading zeros they give a scalar.
        size, scalar = curve._core.order_bytes, record.private or b""
        scalar = b"" if any(scalar[:-size]) else scalar[-size:]
        key = cls.from_bytes(curve, scalar.rjust(size, b"\0"))
        if not all(map(key._has_public_point, record.publics)):
            raise InvalidKey("the stored public point does not match the private scalar")
        return cls._of(key._curve, key._secret, key._xy, record.identifiers)

    def _has_public_point(self, encoded: bytes) -> bool:
        try:
            return (
                encoded == b"\x04" + self._xy
                or PublicKey._from_sec1(self._curve, encoded)._xy == self._xy
            )
        except InvalidPoint:
            return False

    def _record(self) -> Record:
        scalar, point = self.to_bytes(), b"\x04" + self._xy
        return Record(self._curve._params, (point,), scalar, self._identifiers)

    @classmethod
    def generate(cls, curve: Curve | str) -> PrivateKey:
        """Make a key from the operating system's randomness."""
        curve = _curve.curve(curve)
        secret, xy = curve._core.generate_key()
        return cls._of(curve, secret, xy)

    @classmethod
    def from_int(cls, curve: Curve | str, d: Multiplier) -> PrivateKey:
        """Use `d` as a key. It is never reduced: outside [1, n - 1] it raises InvalidKey."""
        curve = _curve.curve(curve)
        return cls._from_secret(curve, unreduced(curve, d))

    @classmethod
    def from_bytes(cls, curve: Curve | str, data: BytesLike) -> PrivateKey:
        """As `from_int`, for a big-endian number at the order's width."""
        curve, view = _curve.curve(curve), view_of(data)
        if view.nbytes != (size := curve._core.order_bytes):
            raise InvalidKey(f"a private key of {curve.name} has {size} bytes, not {view.nbytes}")
        return cls._from_secret(curve, curve._core.secret_of(view))

    @classmethod
    def from_scalar(cls, scalar: Scalar) -> PrivateKey:
        """Use a Scalar other than zero as a key on its curve."""
        if not isinstance(scalar, Scalar):
            raise TypeError(f"expected a Scalar, not {type_name(scalar)}")
        return cls.from_int(scalar.curve, scalar)

    @classmethod
    def _from_secret(cls, curve: Curve, secret: Secret) -> PrivateKey:
        if (xy := curve._core.public_point(secret.memory)) is None:
            raise InvalidKey(f"a private key of {curve.name} must be in [1, order - 1]")
        return cls._of(curve, secret, xy)

    @classmethod
    def from_cryptography(cls, key: ec.EllipticCurvePrivateKey) -> PrivateKey:
        """Convert a key of the `cryptography` package."""
        return cls._from_record(_formats.pyca.from_key(key, "private"))

    @property
    def curve(self) -> Curve:
        return self._curve

    def public_key(self) -> PublicKey:
        return PublicKey._of(self._curve, self._xy, self._identifiers)

    def to_int(self) -> int:
        """Return the scalar, as an ordinary integer that nothing will wipe."""
        return int.from_bytes(self._secret.view, "big")

    def to_bytes(self) -> bytes:
        """Return what `from_bytes` reads, in ordinary bytes that nothing will wipe."""
        return bytes(self._secret.view)

    def to_scalar(self) -> Scalar:
        """Return the key as a Scalar, without taking it out of wiped memory."""
        return self._curve.scalar_from_bytes(self._secret.view)

    def to_der(
        self,
        *,
        format: KeyFormat = "pkcs8",
        password: Password | None = None,
        explicit: bool = False,
    ) -> bytes:
        """Encode as PKCS #8, which a password encrypts, or as SEC 1.

        `explicit` gives the curve's numbers, not its OID.
        """
        return _formats.writing.private_key(self._record(), False, password, format, bool(explicit))

    def to_pem(
        self,
        *,
        format: KeyFormat = "pkcs8",
        password: Password | None = None,
        explicit: bool = False,
    ) -> bytes:
        """Like `to_der`, as PEM."""
        return _formats.writing.private_key(self._record(), True, password, format, bool(explicit))

    def to_jwk(self) -> dict[str, str]:
        """Like `PublicKey.to_jwk`, with the private member "d"."""
        return _formats.jwk.write(self._record())

    def to_cose(self, *, algorithm: int | None = None) -> bytes:
        """Like `PublicKey.to_cose`, with the private key too."""
        return _formats.cose.write(self._record(), algorithm)

    def to_openssh(self, *, password: Password | None = None) -> bytes:
        """Return OpenSSH's private key file, which a password encrypts."""
        return _formats.openssh.write_private(self._record(), password)

    def to_cryptography(self) -> ec.EllipticCurvePrivateKey:
        """Convert to a key of the `cryptography` package, or raise UnknownCurve."""
        der = PrivateKey._of(self._curve, self._secret, self._xy).to_der()
        key: ec.EllipticCurvePrivateKey = _formats.pyca.to_key(der, self._curve.name, private=True)
        return key

    def sign(
        self,
        message: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat | None = None,
        low_s: bool = False,
        extra_entropy: ExtraEntropy = False,
        scheme: SchemeChoice = None,
    ) -> bytes:
        """Sign by the key's own scheme: SM2 or GOST on their curves, and otherwise ECDSA.

        The nonce is deterministic, and for ECDSA is that of RFC 6979. `extra_entropy` mixes its
        bytes into the nonce, or with True, fresh ones from the operating system. With `low_s`, an s
        above half of the order is replaced by order - s. The format is "der", but for GOST "raw".
        """
        curve = self._curve
        scheme = _schemes.chosen(curve, scheme)
        function = _schemes.hash_of(scheme, curve, hash)
        digest = function.digest(message, _schemes.prefix_of(scheme, curve, self._xy, function))
        return self._sign(scheme, digest, function, format, low_s, extra_entropy)

    def sign_digest(
        self,
        digest: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat | None = None,
        low_s: bool = False,
        extra_entropy: ExtraEntropy = False,
        scheme: SchemeChoice = None,
    ) -> bytes:
        """Like `sign`, for a message that the caller has hashed.

        `hash` names the function that made the digest, which RFC 6979 uses for the nonce too.
        Without it the digest may have any length, and the curve's default hash makes the nonce.
        """
        scheme = _schemes.chosen(self._curve, scheme)
        digest, function = self._digest_and_hash(digest, hash, scheme)
        return self._sign(scheme, digest, function, format, low_s, extra_entropy)

    def sign_recoverable(
        self,
        message: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat = "der",
        low_s: bool = False,
        extra_entropy: ExtraEntropy = False,
        scheme: SchemeChoice = None,
    ) -> tuple[bytes, int]:
        """Return what `sign` does, and the id with which `PublicKey.recover` finds this key."""
        self._require_ecdsa(scheme)
        function = choose_hash(hash, self._curve._params.order)
        return self._sign_with_id(function.digest(message), function, format, low_s, extra_entropy)

    def sign_digest_recoverable(
        self,
        digest: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat = "der",
        low_s: bool = False,
        extra_entropy: ExtraEntropy = False,
        scheme: SchemeChoice = None,
    ) -> tuple[bytes, int]:
        """Like `sign_recoverable`, with a digest as for `sign_digest`."""
        self._require_ecdsa(scheme)
        digest, function = self._digest_and_hash(digest, hash)
        return self._sign_with_id(digest, function, format, low_s, extra_entropy)

    def _require_ecdsa(self, choice: SchemeChoice) -> None:
        if (scheme := _schemes.chosen(self._curve, choice)) != "ecdsa":
            raise Error(f"only ECDSA has recovery, and not {scheme.upper()}: pass scheme='ecdsa'")

    def _digest_and_hash(
        self, digest: BytesLike, hash: HashChoice, scheme: Scheme = "ecdsa"
    ) -> tuple[bytes, Hash]:
        digest, function = (
            checked_digest(digest, scheme),
            choose_hash(hash, self._curve._params.order),
        )
        if hash is not None and len(digest) != function.size:
            raise Error(f"a {function.name} digest has {function.size} bytes, not {len(digest)}")
        return digest, function

    def _sign(
        self,
        scheme: Scheme,
        digest: bytes,
        function: Hash,
        format: SignatureFormat | None,
        low_s: bool,
        extra: ExtraEntropy,
    ) -> bytes:
        curve, format = self._curve, _schemes.format_of(scheme, format, low_s)
        core, order = curve._core, curve._params.order
        if scheme == "ecdsa":
            raw = rfc6979.sign(core, order, self._secret, digest, function, scheme, b"", extra)
        else:
            raw = _schemes.sign_national(scheme, curve, self._secret, self._xy, digest, extra)
        return signature_forms.encode(
            signature_forms.with_low_s(raw, order) if low_s else raw, format
        )

    def _sign_with_id(
        self,
        digest: bytes,
        function: Hash,
        format: SignatureFormat,
        low_s: bool,
        extra: ExtraEntropy,
    ) -> tuple[bytes, int]:
        core, order = self._curve._core, self._curve._params.order
        both = rfc6979.sign(core, order, self._secret, digest, function, "recoverable", b"", extra)
        raw, commitment = both[: 2 * core.order_bytes], both[2 * core.order_bytes :]
        chosen = signature_forms.with_low_s(raw, order) if low_s else raw
        # The other s is that of the opposite nonce, whose point has the other compression bit.
        recovery_id = recovery.id_of(commitment, order) ^ (chosen != raw)
        return signature_forms.encode(chosen, format), recovery_id

    def exchange(self, peer_public: PublicKey, *, cofactor: bool = False) -> bytes:
        """Return the ECDH secret: the shared point's x, at the field's full width.

        With `cofactor`, the shared point is also multiplied by the curve's cofactor.
        """
        if not isinstance(peer_public, PublicKey):
            raise TypeError(f"the peer must be an ecfast.PublicKey, not {type_name(peer_public)}")
        curve = self._curve
        if peer_public._curve is not curve and peer_public._curve != curve:
            raise InvalidKey(f"the peer's key is on {peer_public._curve.name}, not {curve.name}")
        shared = curve._core.ecdh(self._secret, peer_public._xy, cofactor)
        assert shared is not None
        return shared

    def __eq__(self, other: object) -> bool:
        # The public keys decide it, so no secret is compared.
        if not isinstance(other, PrivateKey):
            return NotImplemented
        return self.public_key() == other.public_key()

    def __hash__(self) -> int:
        return hash(self.public_key())

    def __repr__(self) -> str:
        return f"<ecfast.PrivateKey {self.curve.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key is never pickled; to move one on purpose, use to_der()")


def expect(kind: type[_Key], key: _Key) -> _Key:
    """For the functions that take a key as an argument."""
    if not isinstance(key, kind):
        raise TypeError(f"expected a {kind.__name__}, not {type(key).__name__}")
    return key
