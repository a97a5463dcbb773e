# SPDX-License-Identifier: MPL-2.0
"""The other libraries that `--peers` times."""

from pathlib import Path

from ecfast._errors import ToolError
from ecfast.bench._crates import AWS_LC, LIBSECP256K1
from ecfast.bench._library import Library
from ecfast.bench._timer import compile_timer


def build_peers(folder: Path) -> list[Library]:
    """Write each peer's timer into `folder`."""
    openssl = build_openssl(folder)  # first, so that missing headers show before a long build
    return [
        Library("aws-lc", compile_timer(folder / "aws-lc", "libcrypto.c", AWS_LC.build())),
        Library(
            "libsecp256k1",
            compile_timer(folder / "libsecp256k1", "libsecp256k1.c", LIBSECP256K1.build()),
        ),
        openssl,
    ]


def build_openssl(folder: Path) -> Library:
    """Write the timer for the OpenSSL that the compiler finds."""
    try:
        return Library("openssl", compile_timer(folder / "openssl", "libcrypto.c", ["-lcrypto"]))
    except ToolError as error:
        raise ToolError(
            f"{error}. --peers needs the headers and library of OpenSSL 3 or later "
            "(libssl-dev or openssl-devel)"
        ) from error
