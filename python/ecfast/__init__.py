# SPDX-License-Identifier: MPL-2.0
"""Elliptic-curve arithmetic, ECDSA, ECDH, EdDSA and XDH on generated constant-time code.

Importing the package loads neither the compiled core nor anything outside the standard library:
the generator, which builds that core, lives inside it. The first curve loads the core.
"""

from ecfast._base import search_path as _search_path  # noqa: F401 (it acts on import)

# isort: split
from ecfast import eddsa, gost, hazmat, schnorr, sm2, xdh
from ecfast._base.errors import Error, InvalidKey, InvalidPoint, InvalidSignature, UnknownCurve
from ecfast._curve import Curve, Point, curve, curves
from ecfast._curve.scalar import Scalar
from ecfast._curve.sums import multiscalar, multiscalar_vartime
from ecfast._keys import PublicKey
from ecfast._keys.batch import verify_many
from ecfast._keys.loading import load_private_key, load_public_key
from ecfast._keys.private import PrivateKey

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
