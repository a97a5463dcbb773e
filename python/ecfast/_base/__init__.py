# SPDX-License-Identifier: MPL-2.0
"""What all of the package shares. It imports nothing here, so that `search_path` runs first."""
