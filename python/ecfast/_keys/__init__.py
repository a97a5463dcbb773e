# SPDX-License-Identifier: MPL-2.0
"""Public keys, and the verification of signatures. Their files are in `_formats`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, SupportsIndex

from ecfast import _curve, _formats, _schemes
from ecfast._base.errors import InvalidPoint, InvalidSignature
from ecfast._base.values import BytesLike, Immutable, as_bytes
from ecfast._core import Scheme
from ecfast._curve import Curve, Point, as_point
from ecfast._formats.records import Identifiers, Record
from ecfast._schemes import SchemeChoice, checked_digest, recovery, signature_forms
from ecfast._schemes.hashes import HashChoice, choose_hash
from ecfast._schemes.signature_forms import SignatureFormat

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric import ec


class PublicKey(Immutable):
    """A point other than the identity, used to verify signatures and to agree on secrets."""

    __slots__ = ("_curve", "_identifiers", "_xy")
    _MADE_BY = (
        "PublicKey.from_bytes(curve, data), PublicKey.from_point(point) or load_public_key(data)"
    )
    _curve: Curve
    # From the file that the key was read from. They play no part in equality.
    _identifiers: Identifiers | None
    _xy: bytes

    @classmethod
    def _of(cls, curve: Curve, xy: bytes, identifiers: Identifiers | None = None) -> PublicKey:
        self = object.__new__(cls)
        self._curve, self._xy, self._identifiers = curve, xy, identifiers
        return self

    @classmethod
    def _from_record(cls, record: Record, curve: Curve | None = None) -> PublicKey:
        """`curve` is the record's, which is otherwise a built-in one."""
        key = cls._from_sec1(curve or _curve.curve(record.curve.name), record.publics[0])
        key._identifiers = record.identifiers
        return key

    def _record(self, compressed: bool = False) -> Record:
        return Record(self._curve._params, (self.to_bytes(compressed),), None, self._identifiers)

    @classmethod
    def from_point(cls, point: Point) -> PublicKey:
        """Use a point as a public key. The identity raises InvalidPoint."""
        if as_point(point).is_identity:
            raise InvalidPoint("the identity cannot be a public key")
        return cls._of(point.curve, point._affine())

    @classmethod
    def from_bytes(cls, curve: Curve | str, data: BytesLike) -> PublicKey:
        """Read an uncompressed, compressed or hybrid point, or bare x || y. Raises InvalidPoint."""
        curve, data = _curve.curve(curve), as_bytes(data)
        size = curve._core.field_bytes
        if len(data) != 2 * size or size == 1:
            return cls._from_sec1(curve, data)
        try:
            return cls._from_sec1(curve, b"\x04" + data)
        except InvalidPoint as error:
            raise InvalidPoint(
                f"these {len(data)} bytes were read as x || y, but {error}"
            ) from None

    @classmethod
    def _from_sec1(cls, curve: Curve, data: bytes) -> PublicKey:
        return cls.from_point(curve.decode_point(data))

    @classmethod
    def from_cryptography(cls, key: ec.EllipticCurvePublicKey) -> PublicKey:
        """Convert a key of the `cryptography` package."""
        return cls._from_record(_formats.pyca.from_key(key, "public"))

    @classmethod
    def recover(
        cls,
        curve: Curve | str,
        signature: BytesLike,
        message: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat = "der",
        recovery_id: SupportsIndex | None = None,
    ) -> list[PublicKey]:
        """List the keys under which the signature is valid, in the order of their recovery ids.

        `recovery_id` narrows the list to one key. With no key to list, this raises
        InvalidSignature. Almost any signature has keys: compare them with one that you trust.
        """
        digest = choose_hash(hash, _curve.curve(curve).order).digest(message)
        return cls.recover_digest(curve, signature, digest, format=format, recovery_id=recovery_id)

    @classmethod
    def recover_digest(
        cls,
        curve: Curve | str,
        signature: BytesLike,
        digest: BytesLike,
        *,
        format: SignatureFormat = "der",
        recovery_id: SupportsIndex | None = None,
    ) -> list[PublicKey]:
        """Like `recover`, for a message that the caller has hashed."""
        curve = _curve.curve(curve)
        ids = recovery.ids_to_try(curve, recovery_id)
        raw = signature_forms.decode(as_bytes(signature), format, curve._core.order_bytes)
        r, s = signature_forms.to_integers(raw)
        found = recovery.recover_vartime(curve, r, s, checked_digest(digest), ids)
        return [cls._of(curve, xy) for xy in found]

    @property
    def curve(self) -> Curve:
        return self._curve

    @property
    def point(self) -> Point:
        return Point._of(self._curve, self._xy)

    def to_bytes(self, compressed: bool = False) -> bytes:
        """Encode the point as in SEC 1."""
        return self.point.to_bytes(compressed) if compressed else b"\x04" + self._xy

    def to_der(self, *, compressed: bool = False, explicit: bool = False) -> bytes:
        """Encode as a SubjectPublicKeyInfo. `explicit` gives the curve's numbers, not its OID."""
        return _formats.writing.public_key(self._record(compressed), False, bool(explicit))

    def to_pem(self, *, compressed: bool = False, explicit: bool = False) -> bytes:
        """Like `to_der`, as PEM."""
        return _formats.writing.public_key(self._record(compressed), True, bool(explicit))

    def to_jwk(self) -> dict[str, str]:
        """Return the members of a JSON Web Key, for P-256, P-384, P-521 or secp256k1."""
        return _formats.jwk.write(self._record())

    def to_cose(self, *, algorithm: int | None = None) -> bytes:
        """Encode as a COSE_Key. `algorithm` is the number of its `alg`, such as -7 for ES256."""
        return _formats.cose.write(self._record(), algorithm)

    def to_openssh(self) -> bytes:
        """Return a line for `authorized_keys`, for P-256, P-384 or P-521."""
        return _formats.openssh.write_public(self._record())

    def to_cryptography(self) -> ec.EllipticCurvePublicKey:
        """Convert to a key of the `cryptography` package, or raise UnknownCurve."""
        der = PublicKey._of(self._curve, self._xy).to_der()
        key: ec.EllipticCurvePublicKey = _formats.pyca.to_key(der, self._curve.name, private=False)
        return key

    def verify(
        self,
        signature: BytesLike,
        message: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat | None = None,
        low_s: bool = False,
        scheme: SchemeChoice = None,
    ) -> None:
        """Raise InvalidSignature unless this key signed the message.

        The options are those of `PrivateKey.sign`. With `low_s`, also refuse an s above half of the
        order.
        """
        scheme = _schemes.chosen(self._curve, scheme)
        self._verify_message(scheme, signature, message, hash, format, low_s, _schemes.SM2_ID)

    def verify_digest(
        self,
        signature: BytesLike,
        digest: BytesLike,
        *,
        format: SignatureFormat | None = None,
        low_s: bool = False,
        scheme: SchemeChoice = None,
    ) -> None:
        """Like `verify`, for a message that the caller has hashed."""
        scheme = _schemes.chosen(self._curve, scheme)
        format = _schemes.format_of(scheme, format, low_s)
        self._verify(scheme, signature, checked_digest(digest, scheme), format, low_s)

    def _verify_message(
        self,
        scheme: Scheme,
        signature: BytesLike,
        message: BytesLike,
        hash: HashChoice,
        format: SignatureFormat | None,
        low_s: bool,
        id: BytesLike,
    ) -> None:
        function = _schemes.hash_of(scheme, self._curve, hash)
        format = _schemes.format_of(scheme, format, low_s)
        digest = function.digest(
            message, _schemes.prefix_of(scheme, self._curve, self._xy, function, id)
        )
        try:
            self._verify(scheme, signature, digest, format, low_s)
        except InvalidSignature as error:
            raise _schemes.assuming(error, scheme, function, format, id) from None

    def _verify(
        self,
        scheme: Scheme,
        signature: BytesLike,
        digest: bytes,
        format: SignatureFormat,
        low_s: bool,
    ) -> None:
        raw = self._decode(signature, format, low_s)
        if not self._curve._core.verify(raw, self._xy, digest, scheme):
            raise InvalidSignature("the signature does not match this key and message")

    def _decode(self, signature: BytesLike, format: SignatureFormat, low_s: bool) -> bytes:
        raw = signature_forms.decode(as_bytes(signature), format, self._curve._core.order_bytes)
        if low_s and signature_forms.has_high_s(raw, self._curve.order):
            raise InvalidSignature("s is above half of the order, and low_s was asked for")
        return raw

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicKey):
            return NotImplemented
        return self.point == other.point

    def __hash__(self) -> int:
        return hash(self.point)

    def __repr__(self) -> str:
        return f"<ecfast.PublicKey {self._curve.name} {self.to_bytes(compressed=True).hex()}>"

    def __reduce__(self) -> tuple[object, ...]:
        if self._identifiers is None:
            return PublicKey.from_point, (self.point,)
        return _identified_key, (self.point, *self._identifiers)


def _identified_key(point: Point, *identifiers: Any) -> PublicKey:
    """Stored pickles name this function and its module."""
    key = PublicKey.from_point(point)
    key._identifiers = Identifiers(*identifiers)
    return key
