# SPDX-License-Identifier: MPL-2.0
"""What the commands that download and build other projects have in common."""
