# SPDX-License-Identifier: MPL-2.0
"""Where the cryptography-vectors package keeps NIST CAVP's and RFC 6979's files."""

from pathlib import Path

import cryptography_vectors

RFC_6979 = "ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt"


def published(path):
    return Path(cryptography_vectors.__file__).parent / "asymmetric" / path
