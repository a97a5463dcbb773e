# SPDX-License-Identifier: MPL-2.0
"""Gets, patches, builds and tests NSS, in the user's cache folder."""

from ecfast.nss._build import build, environment, program
from ecfast.nss._series import CURVES

__all__ = ["CURVES", "build", "environment", "program"]
