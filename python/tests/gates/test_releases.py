# SPDX-License-Identifier: MPL-2.0
"""NSS's own suites, whole, and our tests of real builds pass on each patched release.

A case of NSS's that fails is run on the stock build too, and counts only if it passes there. The
releases are the oldest and the newest that can be downloaded, and 3.110. Our tests of real builds
are only for those, so give a source in a folder with `--with release=FOLDER -k suite`.
"""

import re
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ecfast import nss
from ecfast._toolbox.steps import step
from gates.nested import run_tests
from gates.nss_builds import RELEASES, cached_build
from nss.tools import stripped_size
from scope import EVERYTHING

# Each suite, and what must be built for it.
SUITES = {
    "freebl_gtest": ["freebl_gtest"],
    "pk11_gtest": ["pk11_gtest", "pkcs11testmodule"],
    "softoken_gtest": ["softoken_gtest", "nssckbi-testlib"],
    "cryptohi_gtest": ["cryptohi_gtest"],
    "ssl_gtest": ["ssl_gtest"],
    "ec": ["ecperf", "fbectest", "pk11ectest"],
}
AS_ALL_SH_DOES = 'cd ../common && . ./init.sh && cd "${0%/*}" && . "$0"'
OWN_TESTS = ("drop_in", "nist_only", "pkcs11", "small_subgroups", "certificates", "tls")
OWN_TESTS += ("tls_policy",)
CONFIGURATIONS = {
    "--stock": {"stock": True},
    "--nist-only --ecfast-only": {"curves": ["nist"], "settings": {"ecfast_only": 1}},
    "--nist-only": {"curves": ["nist"]},
    "--curves 25519": {"curves": ["25519"]},
    "--curves nist,25519": {"curves": ["nist", "25519"]},
    "all curves": {},
}


def build(release: str, suites: list[str], *, stock: bool) -> Path:
    targets = [name for suite in suites for name in SUITES[suite]]
    settings = {"whole_suites": 1}
    return cached_build(release, stock=stock, settings=settings, targets=["certutil", *targets])


def run_suite(folder: Path, suite: str, cases: str = "*") -> dict[str, bool]:
    """Run a suite by NSS's own script, and say of each case that ran whether it passed."""
    script = {"ec": "ec", "ssl_gtest": "ssl_gtests"}.get(suite, "gtests")
    scripts, log = folder / "nss" / "tests" / script, folder / "logs" / f"{suite}.log"
    for path in scripts.parent.rglob("*.sh"):  # a copy of a tree has the content, but not the modes
        path.chmod(0o755)
    with tempfile.TemporaryDirectory() as results, log.open("w") as sink, step(f"Running {suite}"):
        env = {"DIST": str(folder / "dist"), "OBJDIR": "Release", "TESTDIR": results}
        env |= {"HOST": "localhost", "DOMSUF": "localdomain", "GTESTS": suite, "GTESTFILTER": cases}
        subprocess.run(
            ["bash", "-c", AS_ALL_SH_DOES, scripts / f"{script}.sh"],
            cwd=scripts,
            env=nss.environment(folder) | env,
            stdin=subprocess.DEVNULL,
            stdout=sink,
            stderr=sink,
        )
        if suite == "ec":
            lines = re.findall(r"#(\d+: .*) - (PASSED|FAILED)", log.read_text())
            return {name: outcome == "PASSED" for name, outcome in lines}
        return {
            f"{case.get('classname')}.{case.get('name')}": case.find("failure") is None
            for report in Path(results).rglob("report.xml*")
            if report.suffix in (".xml", ".0")
            for case in ElementTree.parse(report).iter("testcase")
            if case.get("status") == "run" and case.get("result") != "skipped"
        }


# Each release takes a build of its own here. `long` runs the gtests of 3.110, and the next test has
# the newest release.
@pytest.mark.over(release=RELEASES, suite=SUITES, sample=[("3.87.1", "ec")])
def test_a_suite_of_nss(release, suite, note):
    patched = run_suite(build(release, [suite], stock=False), suite)
    assert patched, "no case ran, as when the program crashes"
    failed = [case for case, passed in patched.items() if not passed]
    note(f"{release} {suite}: {len(patched) - len(failed)} pass, and {len(failed)} fail")
    if failed:
        stock = run_suite(build(release, [suite], stock=True), suite, ":".join(failed))
        assert [case for case in failed if stock.get(case) is not False] == []


@pytest.mark.over(release=RELEASES, sample=["firefox-esr"])
def test_our_own_tests(release, note):
    """`make test` runs them on 3.110."""
    count = run_tests(*(f"nss/test_{name}.py" for name in OWN_TESTS), ECFAST_TEST_RELEASE=release)
    note(f"{release}: {count}")
    for label, options in CONFIGURATIONS.items() if EVERYTHING else ():
        size = stripped_size(cached_build(release, targets=(), **options))
        note(f"{release}, {label}: the stripped freebl has {size:,} bytes")
