# SPDX-License-Identifier: MPL-2.0
"""The provider passes its tests and beats OpenSSL's own code, in the system's and in the newest.

The newest is conda-forge's. `--with prefix=FOLDER` names another installed OpenSSL. nginx must
spend less on a handshake with the provider than without it.
"""

import os
import re
import subprocess
from functools import partial
from pathlib import Path

import pytest

import limits
from ecfast import openssl
from ecfast.bench._clock import take_turns
from ecfast.bench._curves import parameters, select_curves
from ecfast.bench._suites import provider as suite
from ecfast.bench._suites import row
from gates.nested import TESTS, run_tests
from gates.speed import judge
from hosts import programs
from outside_tools import installed
from scope import EVERYTHING

ROUNDS, SECONDS = 3, 4
HANDSHAKES = (("P-256", "X25519"), ("P-256", "P-256"), ("P-384", "P-384"))


@pytest.fixture
def folder(prefix, pytestconfig):
    if prefix == "system":
        return None
    return (
        installed("openssl") if prefix == "newest" else pytestconfig.invocation_params.dir / prefix
    )


@pytest.mark.over(prefix=["system", "newest"], sample=["newest"])
def test_the_providers_tests_pass(folder, prefix, note):
    """`make test` runs them with the system's."""
    tests = [
        *TESTS.glob("hosts/test_provider*.py"),
        "hosts/test_other_openssl.py",
        "hosts/test_tls.py",
    ]
    note(f"{prefix}: {run_tests(*tests, ECFAST_TEST_OPENSSL=str(folder or ''))}")


def limit_of(row):
    if parameters(row["curve"]).family == "binary":
        return limits.PROVIDER_OVER_STOCK_ON_BINARY_CURVES
    if row["curve"] == "secp384r1" and row["remark"].startswith("OpenSSL 3.0."):
        return limits.PROVIDER_OVER_OPENSSL_3_0_ON_P384
    return limits.HOST_OVER_STOCK


@pytest.mark.quiet
@pytest.mark.over(prefix=["system", "newest"])
def test_each_operation_is_faster(folder, note):
    curves = select_curves(None, beyond_nss=True) if EVERYTHING else suite.SUITE.curves
    rows = suite.measure(curves, suite.SUITE.iterations, suite.SUITE.rounds, prefix=folder)
    assert {each["curve"] for each in rows} >= set(suite.SUITE.curves)
    judge(note, rows, "stock OpenSSL", limit_of)


def handshake_time(provider, client, folder, group):
    """The microseconds of nginx's own CPU time for a full TLS 1.3 handshake."""
    port = programs.free_port()
    command = programs.nginx_command(folder, port, group)
    settings = folder / "client.cnf"
    settings.write_text(
        f'.include "{client}/openssl.cnf"\n[ecfast_init]\nssl_conf = ssl\n'
        f"[ssl]\nsystem_default = groups\n[groups]\nGroups = {group}\n"
    )
    env = programs.environment(provider, trace=False)
    with programs.server(command, port, env, folder / "log") as nginx:
        line = f"s_time -connect 127.0.0.1:{port} -new -tls1_3 -time {SECONDS}"
        env |= {"OPENSSL_CONF": str(settings)}
        report = subprocess.check_output(["openssl", *line.split()], env=env, text=True)
        nanoseconds = int(Path(f"/proc/{nginx.pid}/schedstat").read_text().split()[0])
    return nanoseconds / 1000 / int(re.search(r"(\d+) connections in", report)[1])


@pytest.mark.quiet
@pytest.mark.parametrize(("curve", "group"), HANDSHAKES)
def test_nginx_spends_less_on_a_handshake(curve, group, tmp_path, note):
    files = f"-keyout '{tmp_path}/key.pem' -out '{tmp_path}/cert.pem' -subj /CN=test"
    programs.openssl(None, f"req -x509 -newkey ec -pkeyopt group:{curve} -noenc {files}")
    client = openssl.build(config=os.devnull)
    sides = {
        side: partial(handshake_time, provider, client, tmp_path, group)
        for side, provider in (("provider", openssl.build()), ("stock", None))
    }
    times = {side: min(each) for side, each in take_turns(sides, ROUNDS).items()}
    judge(note, [row(curve, f"in nginx with {group}", times)], "stock", limits.HOST_OVER_STOCK)
