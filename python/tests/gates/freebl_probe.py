# SPDX-License-Identifier: MPL-2.0
"""Builds and runs freebl_probe.c."""

import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ecfast import _catalogue, nss
from ecfast._base.sources import source_dir
from ecfast._toolbox.toolchain import Toolchain
from nss.odd_inputs_25519 import OIDS as OIDS_25519

_HEADERS = (
    "dist/public/nss",
    "dist/private/nss",
    "dist/Release/include/nspr",
    "nss/lib/freebl",
    *(f"nss/lib/freebl/ecl/ecfast/{name}" for name in ("include", "generated", "nss")),
)


class Calls(NamedTuple):
    backend: str
    ticks: list[int]
    reports: int


class Probe:
    """Calls the freebl of an NSS build, under `wrapper` if there is one."""

    def __init__(self, build: Path, scratch: Path, wrapper: Sequence[str] = ()) -> None:
        program, libraries = scratch / "freebl_probe", build / "dist/Release/lib"
        ecperf = source_dir("cmd_ecperf") / "measure"
        self._environment = nss.environment(build)
        self._command = [*wrapper, program]
        subprocess.run(
            [
                *shlex.split(Toolchain.detect().cc),
                *("-O2", Path(__file__).with_suffix(".c"), ecperf / "ecperf_counter.c"),
                *(f"-I{folder}" for folder in (ecperf, *(build / name for name in _HEADERS))),
                *(f"-L{libraries}", "-lfreeblpriv3", "-lnssutil3", "-lnspr4", "-o", program),
            ],
            env=self._environment,
            check=True,
        )

    def run(self, curve: str, operation: str, secrets: Sequence[int], planted: bool) -> Calls:
        if curve in OIDS_25519:
            oid, width = OIDS_25519[curve], 32
        else:
            params = _catalogue.require(curve)
            oid, width = str(params.oid), (params.order.bit_length() + 7) // 8
        backend, *figures = subprocess.check_output(
            [*self._command, oid, operation, *["planted"] * planted],
            input=b"".join(secret.to_bytes(width, "big") for secret in secrets),
            env=self._environment,
        ).split()
        assert len(figures) == 2 * len(secrets)
        return Calls(backend.decode(), list(map(int, figures[::2])), sum(map(int, figures[1::2])))
