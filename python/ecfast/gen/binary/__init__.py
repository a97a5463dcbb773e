# SPDX-License-Identifier: MPL-2.0
"""The generator's part for curves over GF(2^m)."""
