# SPDX-License-Identifier: MPL-2.0
from unittest import mock

import pytest

from ecfast import openssl
from ecfast.gen.output import library
from hosts.programs import PREFIX
from scope import EVERYTHING

SAMPLE = ("P-256", "P-384", "K-163", "SM2", "MDCurve201601", "Curve25519", "Curve448", "edwards448")


@pytest.fixture(scope="session")
def provider():
    """The sample's files are proved with the package's, so here they are not proved again."""
    with mock.patch.object(library, "is_proved", return_value=True):
        return openssl.build(None if EVERYTHING else SAMPLE, prefix=PREFIX)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
