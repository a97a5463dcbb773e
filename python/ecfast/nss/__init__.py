# SPDX-License-Identifier: MPL-2.0
"""Gets, patches, builds and tests NSS, in the user's cache folder."""

from ecfast.nss._build import build, environment, program
from ecfast.nss._curves import ADDED_CURVES, CURVES, NIST_CURVES

__all__ = ["ADDED_CURVES", "CURVES", "NIST_CURVES", "build", "environment", "program"]
