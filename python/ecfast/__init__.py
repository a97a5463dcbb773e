# SPDX-License-Identifier: MPL-2.0
"""Elliptic-curve arithmetic, ECDSA and ECDH on generated constant-time code."""
