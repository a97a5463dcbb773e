# SPDX-License-Identifier: MPL-2.0
"""Builds a provider that makes OpenSSL 3 and later use ecfast, in the user's cache folder."""

from ecfast.openssl._build import build

__all__ = ["build"]
