# SPDX-License-Identifier: MPL-2.0
"""The part of the gate `firefox` that runs in a network namespace with only loopback.

    firefox_isolated own_build TOOLS BUILT
    firefox_isolated (webcrypto | handshakes) STOCK PATCHED

It prints the rows of what it timed, as JSON.
"""

import json
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from ecfast import nss
from ecfast.bench._clock import microseconds, take_turns
from ecfast.bench._machine import one_core
from ecfast.bench._suites import row
from gates.firefox_session import CURVES, Json, visit
from gates.harness import require
from nss.tools import FREEBL, LOOPBACK, Database, issue

INSTALLED = Path("/usr/lib/firefox-esr")
LIBRARIES = ("freeblpriv3", "nss3", "nssutil3", "smime3", "softokn3", "ssl3")
CALLS, HANDSHAKES, ROUNDS = 300, 400, 3


def copy_of_firefox() -> Path:
    """It comes with the certificates for `browse`."""
    issue("root", "secp384r1")
    issue("server", "secp384r1", "root", "-addext basicConstraints=CA:false")
    return shutil.copytree(INSTALLED, Path("firefox")).resolve()


def browse(firefox: Path, tools: Path, calls: int) -> Json:
    profile = Database(tools, f"{tempfile.mkdtemp(dir='.')}/profile")
    profile.trust("root")
    report, mapped = visit(firefox, profile, calls)
    # The parent process does TLS, and a content process does WebCrypto.
    assert len(mapped) >= 2, mapped
    assert set(mapped) == {firefox / Path(FREEBL).name}, mapped
    assert all(report[curve]["confirmed"] for curve in CURVES), report
    return report


def own_build(tools: Path, built: Path) -> list[Json]:
    firefox = copy_of_firefox()
    for name in LIBRARIES:
        shutil.copy(built / f"lib{name}.so", firefox)
    assert b"NSS_DISABLE_ECFAST" in (firefox / Path(FREEBL).name).read_bytes()
    browse(firefox, tools, calls=3)
    return []


def webcrypto(stock: Path, patched: Path) -> list[Json]:
    firefox, name = copy_of_firefox(), Path(FREEBL).name

    def launch(freebl: Path) -> Json:
        shutil.copy(freebl, firefox / name)
        return browse(firefox, stock, CALLS)

    freebls = {"patched": patched / FREEBL, "stock": stock / FREEBL, "shipped": INSTALLED / name}
    reports = take_turns({side: partial(launch, x) for side, x in freebls.items()}, ROUNDS)

    def lowest(side: str, curve: str, operation: str) -> float:
        return min(report[curve]["microseconds"][operation] for report in reports[side])

    return [
        row(curve, operation, {side: lowest(side, curve, operation) for side in freebls})
        for curve in CURVES
        for operation in reports["patched"][0][curve]["microseconds"]
    ]


def handshakes(stock: Path, patched: Path) -> list[Json]:
    def one_turn(database: Database, build: Path, curve: str, group: str) -> float:
        database.folder, both = build, "-D -V tls1.2:tls1.2"
        with one_core(), database.selfserv(f"{both} -e {curve} -I {group}") as (port, _):
            # It fails unless each connection had a full handshake and a verified certificate.
            client = f"strsclnt {both} -N -4 -q -t 1 -c {HANDSHAKES} -p {port} {LOOPBACK}"
            return microseconds(partial(database.run, client)) / HANDSHAKES

    rows = []
    for label, curve in zip(CURVES, nss.NIST_CURVES, strict=True):
        issue(curve, curve)
        database = Database(stock, f"{curve}-db")
        database.adopt(curve)
        database.trust(curve)
        sides = {
            side: partial(one_turn, database, build, curve, label.replace("-", ""))
            for side, build in (("patched", patched), ("stock", stock))
        }
        times = {side: min(each) for side, each in take_turns(sides, ROUNDS).items()}
        rows.append(row(label, "handshake", times))
    return rows


if __name__ == "__main__":
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "this namespace is not isolated"
    subprocess.run([require("ip"), "link", "set", "lo", "up"], check=True)
    part = {each.__name__: each for each in (own_build, webcrypto, handshakes)}[sys.argv[1]]
    print(json.dumps(part(*map(Path, sys.argv[2:]))))
