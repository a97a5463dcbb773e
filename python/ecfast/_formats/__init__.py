# SPDX-License-Identifier: MPL-2.0
"""The files that hold keys and curves. `import ecfast` loads none of this, as pyasn1 is slow to."""
