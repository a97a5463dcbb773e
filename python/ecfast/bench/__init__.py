# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench`: stock NSS, patched NSS and the peers, side by side. Its modules are private."""
