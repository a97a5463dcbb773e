# SPDX-License-Identifier: MPL-2.0
"""OpenSSL with our provider beside the same OpenSSL without it, by peers/evp.c."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ecfast import openssl
from ecfast._base.errors import ToolError
from ecfast._toolbox.cache import cache_dir
from ecfast.bench import _rounds
from ecfast.bench._library import Json, Library
from ecfast.bench._suites import Suite, rows_of
from ecfast.bench._timer import compile_timer


def measure(
    curves: Sequence[str], iterations: int, rounds: int, *, prefix: Path | None = None
) -> list[Json]:
    """`prefix` is as for `ecfast.openssl.build`. A curve that OpenSSL does not name is left out."""
    settings = openssl.build(prefix=prefix, config=os.devnull) / "openssl.cnf"
    if problem := openssl.status(prefix=prefix, config=settings).problem:
        raise ToolError(problem)
    flags = [f"-I{prefix}/include", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"] if prefix else []
    quiet = {name: value for name, value in os.environ.items() if name != "ECFAST_TRACE"}
    with tempfile.TemporaryDirectory(dir=cache_dir("peers")) as scratch:
        program = compile_timer(Path(scratch, "evp"), ["evp.c"], [*flags, "-lcrypto"])
        sides = [
            Library(name, program, quiet | {"OPENSSL_CONF": str(file)})
            for name, file in (("provider", settings), ("stock OpenSSL", os.devnull))
        ]
        report = _rounds.measure(sides, curves, iterations, rounds)
    remark = f"OpenSSL {report['libraries'][0]['version']}"
    return [each | {"remark": remark} for each in rows_of(report)]


SUITE = Suite(
    "OpenSSL's EVP calls with and without the provider",
    measure,
    curves=(
        *("secp256r1", "secp384r1", "secp521r1", "secp256k1", "brainpoolP256r1", "brainpoolP512r1"),
        *("sect163k1", "sect283r1", "sect571r1", "SM2", "X25519", "Ed25519", "X448", "Ed448"),
    ),
    iterations=64,
    rounds=3,
    takes_any_curve=True,
)
