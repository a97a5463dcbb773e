# SPDX-License-Identifier: MPL-2.0
"""The other libraries that `--peers` times."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._toolbox.steps import say
from ecfast.bench import _gost_engine, _intel
from ecfast.bench._crates import AWS_LC, LIBSECP256K1, Crate
from ecfast.bench._curves import scheme
from ecfast.bench._library import Library
from ecfast.bench._timer import compile_timer

_INTEL_CURVES = {f"secp{bits}r1" for bits in (192, 224, 256, 384, 521)}


def build_peers(folder: Path, curves: Sequence[str]) -> list[Library]:
    """Write each peer's timer into `folder`."""
    openssl = build_openssl(folder)  # first, so that missing headers show before a long build
    peers = [build_aws_lc(folder)]
    if "secp256k1" in curves:
        peers.append(_peer(folder, "libsecp256k1", ["libsecp256k1.c"], LIBSECP256K1.build()))
    if _intel.RUNS_HERE and _INTEL_CURVES.intersection(curves):
        peers.append(_peer(folder, "intel", ["intel.c"], _intel.compiler_arguments()))
    peers.append(openssl)
    if "gost" in map(scheme, curves):
        if shutil.which("apt-get"):
            peers.append(build_gost_engine(folder))
        else:
            say("Leaving out the GOST engine: it comes from apt, which this machine lacks")
    return peers


def build_aws_lc(folder: Path, crate: Crate = AWS_LC) -> Library:
    """Write the timer for AWS-LC."""
    return _peer(folder, "aws-lc", ["libcrypto.c", "aws_lc_montgomery.c"], crate.build())


def build_gost_engine(folder: Path) -> Library:
    """Write the timer for Debian's GOST engine."""
    version = f'-DGOST_VERSION="{_gost_engine.version()}"'
    return gost_engine_timer(folder, "gost-engine", _gost_engine.engine(), version)


def gost_engine_timer(folder: Path, name: str, engine: Path, *flags: str) -> Library:
    """Write the timer for any build of the engine."""
    return _peer(folder, name, ["gost_engine.c"], [*flags, str(engine), "-lcrypto"])


def build_openssl(folder: Path) -> Library:
    """Write the timer for the OpenSSL that the compiler finds."""
    try:
        return _peer(folder, "openssl", ["libcrypto.c", "openssl_montgomery.c"], ["-lcrypto"])
    except ToolError as error:
        raise ToolError(
            f"{error}. --peers needs the headers and library of OpenSSL 3 or later "
            "(libssl-dev or openssl-devel)"
        ) from error


def _peer(folder: Path, name: str, adapters: Sequence[str], library: Sequence[str]) -> Library:
    return Library(name, compile_timer(folder / name, adapters, library))
