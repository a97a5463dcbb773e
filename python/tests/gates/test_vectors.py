# SPDX-License-Identifier: MPL-2.0
"""OpenSSL agrees with the vectors of each curve of the catalogue, by TAP and by evp_test."""

import pytest

from ecfast import _catalogue, kat
from kat import libraries

CURVES = [each.name for each in _catalogue.entries()]


@pytest.fixture(scope="module")
def harness(tmp_path_factory):
    return libraries.openssl_harness(tmp_path_factory.mktemp("harness"))


@pytest.mark.over(seed=[0])
@pytest.mark.over(curve=CURVES, sample=CURVES[::4])
def test_openssl_agrees(harness, curve, seed, tmp_path):
    suites = [kat.make(curve, seed=seed)]
    tap = libraries.prove(tmp_path, suites, harness)
    assert tap.passed, tap.failed
    assert tap.ran
    assert tap.ran == libraries.names(suites, libraries.openssl_supports)
    text = kat.write(suites, "evp")
    assert libraries.run_evp_test(tmp_path, text) == (True, libraries.evp_count(text), 0, 0)
