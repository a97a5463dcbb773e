# SPDX-License-Identifier: MPL-2.0
"""Public keys, and ECDSA's verification. Their files are in `_formats`, imported on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING, SupportsIndex

from ecfast import _curve, _recovery, _signatures
from ecfast._curve import Curve, Point, as_point
from ecfast._errors import Error, InvalidPoint, InvalidSignature
from ecfast._hashes import HashChoice, choose_hash
from ecfast._signatures import SignatureFormat
from ecfast._values import BytesLike, Immutable, as_bytes

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric import ec

    from ecfast._formats.records import Identifiers, PublicRecord


def checked_digest(digest: BytesLike) -> bytes:
    """Refuse an empty digest: it counts as zero, for which anyone can forge a signature."""
    digest = as_bytes(digest)
    if not digest:
        raise Error("the digest is empty")
    return digest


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
    def _from_record(cls, record: PublicRecord, curve: Curve | None = None) -> PublicKey:
        """`curve` is the record's, which is otherwise a built-in one."""
        key = cls._from_sec1(_curve.curve(curve or record.curve.name), record.point)
        return cls._of(key._curve, key._xy, record.identifiers)

    def _record(self, compressed: bool = False) -> PublicRecord:
        from ecfast._formats.records import PublicRecord

        return PublicRecord(self._curve._params, self.to_bytes(compressed), self._identifiers)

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
        from ecfast._formats import pyca

        return cls._from_record(pyca.from_public(key))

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
        ids = _recovery.ids_to_try(curve, recovery_id)
        raw = _signatures.decode(as_bytes(signature), format, curve._core.order_bytes)
        r, s = _signatures.to_integers(raw)
        found = _recovery.recover_vartime(curve, r, s, checked_digest(digest), ids)
        return [cls._of(curve, xy) for xy in found]

    @property
    def curve(self) -> Curve:
        return self._curve

    @property
    def point(self) -> Point:
        return Point._of(self._curve, self._xy)

    def to_bytes(self, compressed: bool = False) -> bytes:
        """Encode the point as in SEC 1."""
        return self.point.to_bytes(compressed)

    def to_der(self, *, compressed: bool = False, explicit: bool = False) -> bytes:
        """Encode as a SubjectPublicKeyInfo. `explicit` gives the curve's numbers, not its OID."""
        from ecfast._formats import writing

        return writing.public_key(self._record(compressed), explicit).der

    def to_pem(self, *, compressed: bool = False, explicit: bool = False) -> bytes:
        """Like `to_der`, as PEM."""
        from ecfast._formats import writing

        return writing.public_key(self._record(compressed), explicit).pem

    def to_jwk(self) -> dict[str, str]:
        """Return the members of a JSON Web Key, for P-256, P-384, P-521 or secp256k1."""
        from ecfast._formats import jwk

        return jwk.write(self._record())

    def to_cose(self, *, algorithm: int | None = None) -> bytes:
        """Encode as a COSE_Key. `algorithm` is the number of its `alg`, such as -7 for ES256."""
        from ecfast._formats import cose

        return cose.write(self._record(), None, algorithm)

    def to_openssh(self) -> bytes:
        """Return a line for `authorized_keys`, for P-256, P-384 or P-521."""
        from ecfast._formats import openssh

        return openssh.write_public(self._curve.name, self.to_der())

    def to_cryptography(self) -> ec.EllipticCurvePublicKey:
        """Convert to a key of the `cryptography` package, or raise UnknownCurve."""
        from ecfast._formats import pyca

        return pyca.to_public(self._record())

    def verify(
        self,
        signature: BytesLike,
        message: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat = "der",
        low_s: bool = False,
    ) -> None:
        """Raise InvalidSignature unless this key signed the message.

        With `low_s`, also refuse an s above half of the order.
        """
        function = choose_hash(hash, self._curve._params.order)
        try:
            self.verify_digest(signature, function.digest(message), format=format, low_s=low_s)
        except InvalidSignature as error:
            raise _signatures.assuming(error, "ECDSA", function.name, format) from None

    def verify_digest(
        self,
        signature: BytesLike,
        digest: BytesLike,
        *,
        format: SignatureFormat = "der",
        low_s: bool = False,
    ) -> None:
        """Like `verify`, for a message that the caller has hashed."""
        raw = self._decode(signature, format, low_s)
        if not self._curve._core.verify(raw, self._xy, checked_digest(digest)):
            raise InvalidSignature("the signature does not match this key and message")

    def _decode(self, signature: BytesLike, format: SignatureFormat, low_s: bool) -> bytes:
        raw = _signatures.decode(as_bytes(signature), format, self._curve._core.order_bytes)
        if low_s and _signatures.has_high_s(raw, self._curve.order):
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


def _identified_key(
    point: Point, algorithm: str | None, curve: str | None, gost_parameters: bytes | None
) -> PublicKey:
    """Stored pickles name this function and its module."""
    from ecfast._formats.records import Identifiers

    key = PublicKey.from_point(point)
    return PublicKey._of(key._curve, key._xy, Identifiers(algorithm, curve, gost_parameters))
