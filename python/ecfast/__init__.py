# SPDX-License-Identifier: MPL-2.0
"""Elliptic-curve arithmetic, ECDSA, ECDH, EdDSA and XDH on generated constant-time code.

Importing the package loads neither the compiled core nor anything outside the standard library:
the generator, which builds that core, lives inside it. The first curve loads the core.
"""

from ecfast import _search_path, eddsa, gost, hazmat, schnorr, sm2, xdh  # noqa: F401 (the first acts on import)
from ecfast._batch import verify_many
from ecfast._curve import Curve, Point, curve, curves
from ecfast._errors import Error, InvalidKey, InvalidPoint, InvalidSignature, UnknownCurve
from ecfast._keys import PublicKey
from ecfast._loading import load_private_key, load_public_key
from ecfast._private_key import PrivateKey
from ecfast._scalar import Scalar
from ecfast._sums import multiscalar, multiscalar_vartime

__all__ = [
    "Curve",
    "Error",
    "InvalidKey",
    "InvalidPoint",
    "InvalidSignature",
    "Point",
    "PrivateKey",
    "PublicKey",
    "Scalar",
    "UnknownCurve",
    "curve",
    "curves",
    "eddsa",
    "gost",
    "hazmat",
    "load_private_key",
    "load_public_key",
    "multiscalar",
    "multiscalar_vartime",
    "schnorr",
    "sm2",
    "verify_many",
    "xdh",
]
