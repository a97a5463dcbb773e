# SPDX-License-Identifier: MPL-2.0

import pytest

from evidence.build import BACKENDS, Build


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return Build(tmp_path_factory.mktemp("evidence"), plain_kernels=True)


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param
