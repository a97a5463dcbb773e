# SPDX-License-Identifier: MPL-2.0
"""Known answers, from SageMath. Needs the `sage` extra, or a full SageMath."""
