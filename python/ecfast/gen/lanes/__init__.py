# SPDX-License-Identifier: MPL-2.0
"""Field arithmetic in vector lanes: limbs, kernels, and the routines that call them."""
