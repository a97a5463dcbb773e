# SPDX-License-Identifier: MPL-2.0
"""The work that one file may ask for, over all its parts and all the passwords that are tried."""

from ecfast._base.errors import Error

# Each is at most a few seconds of work.
HASHES, ELEMENTS = "hashes in all for its password", "elements that are in BER or in PKCS #12"
LIMITS = {HASHES: 10_000_000, ELEMENTS: 100_000}


class Budget:
    def __init__(self) -> None:
        self._left = dict(LIMITS)

    def spend(self, kind: str, count: int = 1) -> None:
        """Refuse before the work is done."""
        self._left[kind] -= count
        if self._left[kind] < 0:
            raise Error(f"this file is over the limit of {LIMITS[kind]:,} {kind}")
