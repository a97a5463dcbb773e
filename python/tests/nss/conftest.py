# SPDX-License-Identifier: MPL-2.0
"""The real builds, which stay in the user's cache between runs, and a miniature one.

The real ones are of NSS 3.110, or of the release that ECFAST_TEST_RELEASE names.
"""

import pytest

from ecfast import nss
from nss.drivers import Driver, freebl_driver
from nss.miniature import Miniature
from nss.tools import RELEASE, Database


@pytest.fixture(scope="session")
def patched():
    return nss.build(RELEASE)


@pytest.fixture(scope="session")
def stock():
    return nss.build(RELEASE, stock=True, targets=("tstclnt",))


@pytest.fixture(scope="session")
def freebl(patched, tmp_path_factory):
    return freebl_driver(patched, tmp_path_factory.mktemp("driver"))


@pytest.fixture(scope="session")
def pk11(patched, tmp_path_factory):
    return Driver(
        "pk11_driver", "-lnss3 -lnssutil3 -lnspr4", patched, tmp_path_factory.mktemp("driver")
    )


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database(patched):
    return Database(patched)


@pytest.fixture
def miniature(tmp_path, monkeypatch):
    world = Miniature(tmp_path, monkeypatch)
    yield world
    world.close()
