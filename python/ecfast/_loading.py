# SPDX-License-Identifier: MPL-2.0
"""The loaders of key files. `_formats`, which they import on first use, gives them records."""

from ecfast import _curve
from ecfast._curve import Curve
from ecfast._keys import PublicKey
from ecfast._private_key import PrivateKey
from ecfast._values import KeyData, KeyId, Password


def load_private_key(
    data: KeyData,
    password: Password | None = None,
    *,
    curve: Curve | str | None = None,
    kid: KeyId = None,
) -> PrivateKey:
    """Read the content of a file: PKCS #8, SEC 1, PKCS #12, OpenSSH, a JWK or a COSE_Key.

    With `curve`, the key must be on that curve, which need not be built in. `kid` picks one
    key of a set of JWKs or COSE keys.
    """
    from ecfast._formats import reading, records

    wanted = None if curve is None else _curve.curve(curve)
    record = reading.only_private_key(data, password, wanted._params if wanted else None, kid)
    if not isinstance(record, records.PrivateRecord):
        raise reading.for_another_module(record, None)
    return PrivateKey._from_record(record, wanted)


def load_public_key(
    data: KeyData, *, curve: Curve | str | None = None, kid: KeyId = None
) -> PublicKey:
    """Read the content of a file: a public key in any of those forms, a certificate or a request.

    Nothing about a certificate is checked. The options are as for `load_private_key`, and with
    `curve`, this also reads a bare point.
    """
    from ecfast._formats import reading, records

    wanted = None if curve is None else _curve.curve(curve)
    record = reading.only_public_key(data, wanted._params if wanted else None, kid)
    if not isinstance(record, records.PublicRecord):
        raise reading.for_another_module(record, None)
    return PublicKey._from_record(record, wanted)
