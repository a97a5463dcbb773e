# SPDX-License-Identifier: MPL-2.0
"""Patched freebl builds with gyp and with Make, by each compiler, and each library works.

Each must compile without a warning, keep its hardening notes, probe its large frames, obey the
NSS_DISABLE_* switches, and pass the FIPS power-on self-tests. Each system must also be able to
leave ecfast out. FIPS mode must refuse the added curves, and where a release has a fuzzer mode,
ours must answer as stock's does. It needs Clang 19, and for every case Clang 14 too.
"""

import itertools
import os
import platform
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from ecfast import nss
from ecfast._hosts.tree import Tree
from ecfast.nss._host import NSS
from ecfast.nss._suites import MODES
from frames import PAGE, large_steps
from gates.harness import require
from gates.nss_builds import (
    RELEASES,
    back_ends,
    cached_build,
    check_marks,
    unpack,
    warnings,
    with_gyp,
    with_make,
)
from nss.drivers import SUCCESS, UNSUPPORTED_CURVE, der_of_curve, failure, freebl_driver
from nss.odd_inputs import FAMILIES, calls_of
from nss.tools import FREEBL, field_width
from this_cpu import SWITCHES, best_backend

COMPILERS = ("gcc", "clang-14", "clang-19")
SYSTEMS = {"gyp": with_gyp, "Make": with_make}
FIPS_TOOLS = ("certutil", "modutil", "shlibsign")
HARDENING = {
    "x86_64": ("-fcf-protection=full", {"IBT", "SHSTK"}),
    "aarch64": ("-mbranch-protection=standard", {"BTI", "PAC"}),
}

Tool = Callable[[str], subprocess.CompletedProcess[bytes]]


def check_switches(folder: Path) -> None:
    for names in (MODES["portable"], ["NSS_DISABLE_AVX", "NSS_DISABLE_ARM_NEON"]):
        assert set(back_ends(folder, nss.CURVES, *names)) == {"portable64"}
    assert set(back_ends(folder, nss.NIST_CURVES, "NSS_DISABLE_ECFAST")) == {"stock"}
    for switch in (None, *SWITCHES):
        expected = [best_backend(curve, switch) for curve in nss.CURVES]
        assert back_ends(folder, nss.CURVES, *[switch] * bool(switch)) == expected, switch


def fips_tools(release: str) -> Path:
    return cached_build(release, settings={"disable_fips": 0}, targets=FIPS_TOOLS)


def patched_source(release: str, folder: Path) -> Path:
    unpack(release, folder)
    Tree(NSS, folder).apply("patched")
    return folder


@pytest.fixture
def source(release, tmp_path):
    return patched_source(release, tmp_path / "source")


@contextmanager
def signed_copy(tools: Path, library: bytes) -> Iterator[Tool]:
    """Yield what runs a tool on a new database, with that freebl signed beside softoken."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(tools / "dist/Release", folder / "dist/Release")
        (folder / FREEBL).write_bytes(library)
        (folder / "noise").write_bytes(os.urandom(64))

        def run(words: str) -> subprocess.CompletedProcess[bytes]:
            tool, *options = words.split()
            env = nss.environment(folder)
            command = [nss.program(folder, tool), *options]
            return subprocess.run(command, cwd=folder, env=env, capture_output=True)

        for name in (FREEBL, "dist/Release/lib/libsoftokn3.so"):
            run(f"shlibsign -i {folder / name}").check_returncode()
        run("certutil -N -d . --empty-password").check_returncode()
        yield run


def works_in_fips_mode(tools: Path, library: bytes) -> bool:
    with signed_copy(tools, library) as run:
        run("modutil -dbdir . -fips true -force")
        made = run("certutil -G -d . -k ec -q nistp384 -z noise")
        return made.returncode == 0 and b"FIPS" in run("certutil -K -d .").stdout


@pytest.mark.over(release=RELEASES, sample=["3.110"])
def test_fips_mode_has_only_the_nist_curves(release):
    """Each curve's first key and certificate are made before the database enters FIPS mode."""

    def usable(run: Tool, curve: str) -> set[bool]:
        generate = f"certutil -G -d . -k ec -q {curve} -z noise"
        sign = f"certutil -R -d . -k {curve} -s CN=again -o request"
        return {run(words).returncode == 0 for words in (generate, sign)}

    tools = fips_tools(release)
    with signed_copy(tools, (tools / FREEBL).read_bytes()) as run:
        run("modutil -dbdir . -fips false -force")
        for curve in nss.CURVES:
            names = f"-n {curve} -s CN={curve} -m {nss.CURVES.index(curve) + 1}"
            run(f"certutil -S -d . -x {names} -t ,, -k ec -q {curve} -z noise")
        # A certificate on a smaller curve needs a policy of its own.
        with_keys = [curve for curve in nss.CURVES if field_width(curve) >= 32]
        assert [curve for curve in with_keys if usable(run, curve) != {True}] == []
        run("modutil -dbdir . -fips true -force").check_returncode()
        for curve in nss.CURVES:
            assert usable(run, curve) == {curve in nss.NIST_CURVES}, curve


def with_spoilt_combs(library: Path) -> bytes:
    """Only the self-test uses P-256 in `works_in_fips_mode`, so only it can notice this."""
    symbols = subprocess.check_output(["nm", "--print-size", library], text=True)
    content = bytearray(library.read_bytes())  # read-only data has its address as its place there
    for comb in re.findall(r"(\w+) (\w+) [rR] ecfast_secp256r1_tables\d+_comb", symbols):
        start, size = (int(each, 16) for each in comb)
        content[start : start + size] = bytes(size)
    return bytes(content)


@pytest.mark.over(
    release=RELEASES,
    system=SYSTEMS,
    compiler=COMPILERS,
    sample=[("3.110", "Make", "clang-19")],
)
def test_a_hardened_library(release, system, compiler, source):
    require(compiler)
    tools, (flag, marks) = fips_tools(release), HARDENING[platform.machine()]
    SYSTEMS[system](source, compiler, flag)
    assert warnings(source) == []
    check_marks(source, marks)
    assert set().union(*map(large_steps, source.glob("nss/**/lib/freebl/**/*ecfast_*.o"))) == {PAGE}
    check_switches(source)
    assert works_in_fips_mode(tools, (source / FREEBL).read_bytes())
    assert not works_in_fips_mode(tools, with_spoilt_combs(source / FREEBL))


@pytest.mark.over(release=RELEASES, system=SYSTEMS, sample=[("3.87.1", "Make")])
def test_the_build_option_leaves_nss_alone(system, source):
    SYSTEMS[system](source, "gcc", ecfast=False)
    added = [("new_key", der_of_curve(curve), b"a key") for curve in nss.ADDED_CURVES]
    assert b" ecfast_" not in subprocess.check_output(["nm", source / FREEBL])
    assert set(back_ends(source, nss.NIST_CURVES)) == {"stock"}
    assert set(freebl_driver(source, source).ask(source, added)) == {failure(UNSUPPORTED_CURVE)}


@pytest.mark.long
@pytest.mark.over(fuzzer_release=["firefox-esr"])
def test_the_fuzzer_mode_answers_as_stock_does(fuzzer_release, tmp_path):
    """The older releases have no such mode in their code for curves."""
    source = patched_source(fuzzer_release, tmp_path / "source")
    assert any(b"FUZZER" in path.read_bytes() for path in source.glob("nss/lib/freebl/ecl/*.c"))
    stock, patched = (
        cached_build(fuzzer_release, stock=stock, settings={"fuzz_tls": 1}, targets=())
        for stock in (True, False)
    )
    driver = freebl_driver(patched, tmp_path)
    calls = [
        call
        for curve, family in itertools.product(nss.NIST_CURVES, FAMILIES)
        for _, call in calls_of(curve, family, driver.lacks)
    ]
    assert calls
    assert driver.ask(patched, calls) == driver.ask(stock, calls)
    nonsense = [
        ("verify", der_of_curve(curve), b"\4" * (1 + 2 * field_width(curve)), b"rs", b"digest")
        for curve in nss.CURVES
    ]
    assert set(driver.ask(patched, nonsense)) == {SUCCESS}
