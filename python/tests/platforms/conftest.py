# SPDX-License-Identifier: MPL-2.0
"""The library that these tests compile."""

import pytest

from ecfast import gen


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """One curve for each kind of field: the smallest that has all of its back ends."""
    folder = tmp_path_factory.mktemp("library")
    return gen.write_library(folder, ["secp160r1", "sect113r1"], proofs=False)
