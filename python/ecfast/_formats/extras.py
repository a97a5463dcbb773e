# SPDX-License-Identifier: MPL-2.0
"""The optional packages that some key files need."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ecfast._errors import Error

_LEAST_VERSIONS = {"bcrypt": 4, "cryptography": 43}


@contextmanager
def needing(package: str, what: str) -> Iterator[None]:
    """Turn a failure to import from this package into advice."""
    try:
        yield
    except ImportError:
        version = _LEAST_VERSIONS[package]
        raise Error(
            f"{what} needs the package `{package}`, version {version} or later: "
            f"run `pip install '{package}>={version}'`"
        ) from None


def plain_pkcs8(key: Any) -> bytes:
    """Return the DER of a private key of the `cryptography` package."""
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    return bytes(key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption()))
