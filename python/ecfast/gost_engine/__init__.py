# SPDX-License-Identifier: MPL-2.0
"""Gets, patches and builds OpenSSL's GOST engine, in the user's cache folder."""

from ecfast.gost_engine._build import build

__all__ = ["build"]
