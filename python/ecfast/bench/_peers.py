# SPDX-License-Identifier: MPL-2.0
"""Builds each peer into a program, from `peers/` and ecperf's own measuring code."""

import json
import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from ecfast._errors import ToolError
from ecfast._sources import source_dir
from ecfast._toolbox.cache import beside, cache_dir, locked, made_once
from ecfast._toolbox.steps import run_step
from ecfast._toolbox.toolchain import Toolchain
from ecfast.bench._library import Library

_ADAPTERS = Path(__file__).with_name("peers")

# The parts of ecperf that know nothing of NSS.
_MEASURING_PARTS = ("counter", "measure", "plan", "report", "stats", "workload")

# This crate, which AWS publishes, holds the source of AWS-LC 5.16.0 with its assembly generated.
_CRATE_VERSION = "0.48.0"
_CRATE_SHA256 = "82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563"
_CRATE_MANIFEST = f"""\
[package]
name = "fetch-aws-lc"
version = "0.0.0"
edition = "2021"

[lib]
path = "unused.rs"

[dependencies]
aws-lc-sys = "={_CRATE_VERSION}"

[workspace]
"""
_AWS_LC_OPTIONS = (
    "-DCMAKE_BUILD_TYPE=Release",
    "-DBUILD_LIBSSL=OFF",
    "-DBUILD_SHARED_LIBS=OFF",
    "-DBUILD_TESTING=OFF",
    "-DBUILD_TOOL=OFF",
    "-DDISABLE_GO=ON",
    "-DDISABLE_PERL=ON",
)


def build_peers() -> list[Library]:
    """Build every peer. What is missing from the machine shows before anything long starts."""
    toolchain = Toolchain.detect()
    aws_lc = cache_dir("peers") / f"aws-lc-sys-{_CRATE_VERSION}-{toolchain.fingerprint}"
    missing = [tool for tool in ("cargo", "cmake") if not shutil.which(tool)]
    if missing and not aws_lc.is_dir():
        raise ToolError(
            f"--peers needs {' and '.join(missing)} on PATH: cargo fetches AWS-LC, cmake builds it"
        )
    openssl = build_openssl(toolchain)
    made_once(aws_lc, lambda folder: _build_aws_lc(folder, toolchain))
    flags = [f"-I{aws_lc / 'include'}", str(aws_lc / "libcrypto.a"), "-pthread"]
    return [build_peer("aws-lc", _ADAPTERS / "libcrypto.c", flags, toolchain), openssl]


def build_openssl(toolchain: Toolchain) -> Library:
    """Build the peer for the OpenSSL that the compiler finds."""
    try:
        return build_peer("openssl", _ADAPTERS / "libcrypto.c", ["-lcrypto"], toolchain)
    except ToolError as error:
        raise ToolError(
            "--peers needs the headers and library of OpenSSL 3 or later "
            f"(libssl-dev or openssl-devel): {error}"
        ) from error


def build_peer(name: str, adapter: Path, flags: Sequence[str], toolchain: Toolchain) -> Library:
    """Compile `adapter`, which implements peer.h. That takes a second, so it is never skipped."""
    ecperf = source_dir("cmd_ecperf")
    program = cache_dir("peers") / f"{name}-{toolchain.fingerprint}"
    partial = beside(program, ".partial")
    command: list[str | Path] = [*shlex.split(toolchain.cc), "-O2", "-o", partial]
    command += [f"-I{ecperf}", f"-I{_ADAPTERS}", adapter, _ADAPTERS / "peer_main.c"]
    command += [ecperf / f"ecperf_{part}.c" for part in _MEASURING_PARTS]
    # The peer's own folders come first, so that the user's cannot put another libcrypto there.
    command += flags
    for variable in ("CPPFLAGS", "CFLAGS", "LDFLAGS"):
        command += shlex.split(os.environ.get(variable, ""))
    with locked(program):
        title = f"Compiling the timer for {name}"
        run_step(title, command, cwd=program.parent, log=_log(f"{name}-timer"))
        partial.replace(program)
    return Library(name, program)


def _log(name: str) -> Path:
    return cache_dir("peers", "logs") / f"{name}.log"


def _fetch_aws_lc(work: Path) -> Path:
    """Have cargo get the crate from whichever registry it is set to; return AWS-LC's source."""
    (work / "Cargo.toml").write_text(_CRATE_MANIFEST)
    command = ["cargo", "vendor", "--respect-source-config", "crates"]
    run_step("Fetching AWS-LC", command, cwd=work, log=_log("aws-lc-fetch"))
    crate = work / "crates" / "aws-lc-sys"
    if json.loads((crate / ".cargo-checksum.json").read_bytes())["package"] != _CRATE_SHA256:
        raise ToolError(f"the aws-lc-sys {_CRATE_VERSION} that cargo got has the wrong SHA-256")
    return crate / "aws-lc"


def _build_aws_lc(folder: Path, toolchain: Toolchain) -> None:
    """Leave `libcrypto.a` and `include/` in `folder`."""
    work = folder / "work"
    work.mkdir()
    source = _fetch_aws_lc(work)
    jobs = str(os.cpu_count() or 1)
    for verb, command in (
        ("Configuring", ["cmake", "-S", str(source), "-B", "build", *_AWS_LC_OPTIONS]),
        ("Building", ["cmake", "--build", "build", "--target", "crypto", "--parallel", jobs]),
    ):
        log = _log(f"aws-lc-{verb.lower()}")
        run_step(f"{verb} AWS-LC", command, cwd=work, log=log, env=toolchain.environment())
    (work / "build" / "crypto" / "libcrypto.a").rename(folder / "libcrypto.a")
    (source / "include").rename(folder / "include")
    shutil.rmtree(work)
