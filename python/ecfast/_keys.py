# SPDX-License-Identifier: MPL-2.0
"""Private and public keys: ECDSA and ECDH."""

from __future__ import annotations

from typing import NoReturn, SupportsIndex

from ecfast import _curve, _rfc6979, _signatures
from ecfast._core import Secret
from ecfast._curve import Curve, Point, to_fixed_bytes
from ecfast._errors import Error, InvalidKey, InvalidPoint, InvalidSignature
from ecfast._hashes import Hash, HashChoice, choose_hash
from ecfast._signatures import SignatureFormat
from ecfast._values import BytesLike, Immutable, as_bytes


def checked_digest(digest: BytesLike) -> bytes:
    """Refuse an empty digest: it counts as zero, for which anyone can forge a signature."""
    digest = as_bytes(digest)
    if not digest:
        raise Error("the digest is empty")
    return digest


class PublicKey(Immutable):
    """A point other than the identity, used to verify signatures and to agree on secrets."""

    __slots__ = ("_curve", "_xy")
    _MADE_BY = "PublicKey.from_bytes(curve, data) or PublicKey.from_point(point)"
    _curve: Curve
    _xy: bytes

    @classmethod
    def _of(cls, curve: Curve, xy: bytes) -> PublicKey:
        self = object.__new__(cls)
        self._curve, self._xy = curve, xy
        return self

    @classmethod
    def from_point(cls, point: Point) -> PublicKey:
        """Use a point as a public key. The identity raises InvalidPoint."""
        if not isinstance(point, Point):
            raise TypeError(f"expected a Point, not {type(point).__name__}")
        if point._xy is None:
            raise InvalidPoint("the identity cannot be a public key")
        return cls._of(point.curve, point._xy)

    @classmethod
    def from_bytes(cls, curve: Curve | str, data: BytesLike) -> PublicKey:
        """Read an uncompressed, compressed or hybrid point, or raise InvalidPoint."""
        return cls.from_point(_curve.curve(curve).decode_point(data))

    @property
    def curve(self) -> Curve:
        return self._curve

    @property
    def point(self) -> Point:
        return Point._of(self._curve, self._xy)

    def to_bytes(self, compressed: bool = False) -> bytes:
        """Encode the point as in SEC 1."""
        return self.point.to_bytes(compressed)

    def verify(
        self,
        signature: BytesLike,
        message: BytesLike,
        *,
        hash: HashChoice = None,
        format: SignatureFormat = "der",
    ) -> None:
        """Raise InvalidSignature unless this key signed the message."""
        digest = choose_hash(hash, self._curve.order).new(message).digest()
        self.verify_digest(signature, digest, format=format)

    def verify_digest(
        self, signature: BytesLike, digest: BytesLike, *, format: SignatureFormat = "der"
    ) -> None:
        """Like `verify`, for a message that the caller has hashed."""
        core = self._curve._core
        raw = _signatures.decode(as_bytes(signature), format, core.order_bytes)
        if not core.verify(raw, self._xy, checked_digest(digest)):
            raise InvalidSignature("the signature does not match this key and message")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicKey):
            return NotImplemented
        return self.point == other.point

    def __hash__(self) -> int:
        return hash(self.point)

    def __repr__(self) -> str:
        return f"<ecfast.PublicKey {self._curve.name} {self.to_bytes(compressed=True).hex()}>"

    def __reduce__(self) -> tuple[object, ...]:
        return PublicKey.from_point, (self.point,)


class PrivateKey(Immutable):
    """A scalar in [1, n - 1]. It lives in C memory, and is wiped when the key is freed."""

    __slots__ = ("_public", "_secret")
    _MADE_BY = "PrivateKey.generate(curve) or PrivateKey.from_int(curve, d)"
    _public: PublicKey
    _secret: Secret

    @classmethod
    def _of(cls, curve: Curve, secret: Secret, xy: bytes) -> PrivateKey:
        self = object.__new__(cls)
        self._secret, self._public = secret, PublicKey._of(curve, xy)
        return self

    @classmethod
    def generate(cls, curve: Curve | str) -> PrivateKey:
        """Make a key from the operating system's randomness."""
        curve = _curve.curve(curve)
        return cls._of(curve, *curve._core.generate_key())

    @classmethod
    def from_int(cls, curve: Curve | str, d: SupportsIndex) -> PrivateKey:
        """Use `d` as a key. It is never reduced: outside [1, n - 1] it raises InvalidKey."""
        curve = _curve.curve(curve)
        core = curve._core
        scalar = to_fixed_bytes(d, core.order_bytes)
        if scalar is None or (xy := core.mul_base(scalar)) is None:
            raise InvalidKey(f"a private key of {curve.name} must be in [1, order - 1]")
        return cls._of(curve, core.import_key(scalar), xy)

    @property
    def curve(self) -> Curve:
        return self._public._curve

    def public_key(self) -> PublicKey:
        return self._public

    def to_int(self) -> int:
        """Return the scalar, as an ordinary integer that nothing will wipe."""
        return int.from_bytes(self._secret.view, "big")

    def sign(
        self, message: BytesLike, *, hash: HashChoice = None, format: SignatureFormat = "der"
    ) -> bytes:
        """Sign with ECDSA, with the deterministic nonce of RFC 6979."""
        function = choose_hash(hash, self.curve.order)
        return self._sign(function.new(message).digest(), function, format)

    def sign_digest(
        self, digest: BytesLike, *, hash: HashChoice = None, format: SignatureFormat = "der"
    ) -> bytes:
        """Like `sign`, for a message that the caller has hashed.

        `hash` names the function that made the digest, which RFC 6979 uses for the nonce too.
        Without it the digest may have any length, and the curve's default hash makes the nonce.
        """
        digest, function = checked_digest(digest), choose_hash(hash, self.curve.order)
        if hash is not None and len(digest) != function.size:
            raise Error(f"a {function.name} digest has {function.size} bytes, not {len(digest)}")
        return self._sign(digest, function, format)

    def _sign(self, digest: bytes, function: Hash, format: SignatureFormat) -> bytes:
        curve = self.curve
        raw = _rfc6979.sign(curve._core, curve.order, self._secret, digest, function)
        return _signatures.encode(raw, format)

    def exchange(self, peer_public: PublicKey, *, cofactor: bool = False) -> bytes:
        """Return the ECDH secret: the shared point's x, at the field's full width.

        With `cofactor`, the shared point is also multiplied by the curve's cofactor.
        """
        if not isinstance(peer_public, PublicKey):
            raise TypeError(f"the peer must be a PublicKey, not {type(peer_public).__name__}")
        curve = self.curve
        if peer_public._curve != curve:
            raise InvalidKey(f"the peer's key is on {peer_public._curve.name}, not {curve.name}")
        if cofactor and curve.cofactor != 1:
            peer_public = PublicKey.from_point(curve.cofactor * peer_public.point)
        shared = curve._core.ecdh(self._secret, peer_public._xy)
        assert shared is not None
        return shared

    def __eq__(self, other: object) -> bool:
        # The public keys decide it, so no secret is compared.
        if not isinstance(other, PrivateKey):
            return NotImplemented
        return self._public == other._public

    def __hash__(self) -> int:
        return hash(self._public)

    def __repr__(self) -> str:
        return f"<ecfast.PrivateKey {self.curve.name}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a private key is never pickled; to move one on purpose, use to_int()")
