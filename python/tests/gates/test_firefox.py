# SPDX-License-Identifier: MPL-2.0
"""Debian's Firefox ESR runs on our freebl, and WebCrypto and TLS are faster than on stock NSS.

The browser also runs on all the libraries of NSS as Firefox's own build system makes them from the
patched source, which needs what firefox_build.py lists. It needs the firefox-esr package, `unshare`
and `ip`: Firefox and the servers run in a network namespace that has only the loopback interface.
docs/benchmarks.md has the method.
"""

import json
import subprocess

import pytest

import limits
from ecfast import nss
from ecfast.nss._host import NSS
from gates import firefox_build
from gates.firefox_isolated import INSTALLED
from gates.nested import helper_command
from gates.speed import judge

pytestmark = pytest.mark.needs("firefox-esr", "unshare", "ip")

RELEASE = "firefox-esr"


@pytest.fixture(autouse=True)
def _is_of_the_sources_version():
    version = NSS.release(RELEASE).source.version.partition("_")[2].removesuffix("esr")
    about = (INSTALLED / "application.ini").read_text().split()
    assert f"Version={version}" in about, (
        f"install firefox-esr {version}, as apt's newest source is"
    )


def isolated(*words):
    command = ["unshare", "--user", "--map-root-user", "--net"]
    return json.loads(
        subprocess.check_output([*command, *helper_command("firefox_isolated", *words)])
    )


@pytest.mark.needs(*firefox_build.NEEDS)
def test_it_runs_on_the_libraries_of_its_own_build():
    with firefox_build.patched_source() as source:
        built = firefox_build.build(source, folded=False) / "dist/bin"
        isolated("own_build", nss.build(stock=True), built)


@pytest.mark.quiet
@pytest.mark.parametrize("part", ["webcrypto", "handshakes"])
def test_it_is_right_and_faster_on_our_freebl(part, note):
    rows = isolated(part, *(nss.build(RELEASE, stock=stock) for stock in (True, False)))
    for side in rows[0]["ratios"]:
        judge(note, rows, side, limits.HOST_OVER_STOCK)
