# SPDX-License-Identifier: MPL-2.0
"""Key files load and save within their limit, in `ecfast bench --suite key-files`."""

import pytest

import limits
from ecfast.bench import _suites
from gates.speed import judge

pytestmark = pytest.mark.quiet


def limit_of(row):
    always_enough = limits.KEY_FILE_MICROSECONDS / row["times"]["cryptography"]
    return max(limits.KEY_FILE_OVER_CRYPTOGRAPHY, always_enough)


def test_each_kind_of_file(note):
    judge(note, _suites.run("key-files")["results"], "cryptography", limit_of)
