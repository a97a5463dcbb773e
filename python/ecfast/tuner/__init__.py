# SPDX-License-Identifier: MPL-2.0
"""The tuner: times other settings on this CPU, and finds what belongs in tuning.json."""
