# SPDX-License-Identifier: MPL-2.0
"""The releases other than 3.110, as far as that is quick. `ci/check releases` does the rest."""

import dataclasses
import hashlib
import shlex
import subprocess
from pathlib import Path

import pytest

import ecfast
from ecfast import nss
from ecfast._base.errors import ToolError
from ecfast._base.sources import source_dir
from ecfast._hosts.host import Release
from ecfast._hosts.overlay import Overlay
from ecfast._hosts.patch import patched_files
from ecfast._toolbox import apt
from ecfast._toolbox.toolchain import Toolchain
from ecfast.nss import _host, _releases
from nss.miniature import NSS, archive_of, words

GLUE = source_dir("freebl_ecl") / "hosts/nss"


@pytest.fixture(scope="module")
def ecgroup(patched, tmp_path_factory):
    """The lib/freebl of a patched 3.87.1, and a command that compiles against its headers."""
    tmp_path = tmp_path_factory.mktemp("ecgroup")
    _host.NSS.release("3.87.1").source.unpack(tmp_path)
    overlay = Overlay(tmp_path / "nss", tmp_path / "record")
    steps = _host.NSS.series(_host.NSS.generation_of(overlay.original), "patched")
    overlay.apply(patched_files((step.patch for step in steps), overlay.original))

    freebl = tmp_path / "nss/lib/freebl"
    folders = [GLUE / "ecgroup", GLUE, GLUE / "../../include", freebl, freebl / "../util"]
    folders += [freebl / "ecl", freebl / "mpi", patched / "dist/Release/include/nspr"]
    folders += [patched / "nss/lib/freebl/ecl/ecfast" / name for name in ("generated", "nss")]
    command = [*shlex.split(Toolchain.detect().cc), "-std=c99", "-Wall", "-Wshadow", "-Werror"]
    return freebl, [*command, *(f"-I{folder}" for folder in folders)]


def test_the_ecgroup_series_fits_its_release_and_compiles(ecgroup):
    freebl, command = ecgroup
    sources = [*GLUE.glob("*.c"), *GLUE.glob("ecgroup/*.c"), *freebl.glob("ec*.c")]
    subprocess.run([*command, "-c", *sources], check=True)


def test_the_ecgroup_glue_never_takes_the_order_from_its_caller(ecgroup, patched):
    sources = [Path(__file__).with_name("wrong_order.c"), GLUE / "ecgroup/ecfast_ec.c"]
    libraries = [patched / "nss/out/Release/libecfast.a", f"-L{patched}/dist/Release/lib"]
    libraries += ["-lnssutil3", "-lnspr4"]
    command = [*ecgroup[1], "-DUSE_UTIL_DIRECTLY", *sources, *libraries, "-o", "wrong_order"]
    env = nss.environment(patched)
    subprocess.run(command, check=True, env=env)
    lines = subprocess.check_output(["./wrong_order"], text=True, env=env).splitlines()

    assert [line.split()[0] for line in lines] == list(nss.CURVES)
    for name, drawn, public in map(str.split, lines):
        order = ecfast.curve(name).order
        width = (order.bit_length() + 7) // 8
        draws = (int.from_bytes(bytes([byte]) * width, "big") for byte in range(0xA5, 0, -1))
        masked = (draw % (1 << order.bit_length()) for draw in draws)
        assert int(drawn, 16) == next(value for value in masked if 0 < value < order)
        key = ecfast.PrivateKey.from_int(name, (256 ** (width + 1) - 1) % order)
        assert bytes.fromhex(public) == key.public_key().to_bytes()


@pytest.fixture
def publish_firefox(miniature, monkeypatch):
    """Return a function that makes a version the one that apt's index lists."""

    def publish(version, word):
        files = {f"security/nss/{path}": text for path, text in NSS.items()}
        files["security/nss/main.c"] = NSS["main.c"].replace("%s %s %s", f"{word} %s %s %s")
        files["third_party/security/nss/main.c"] = "another project's"
        name, content = f"firefox-esr_{version}.orig.tar.gz", archive_of("firefox", files)
        (miniature.served / name).write_bytes(content)
        listed = apt.Archive(f"{miniature.site}/{name}", name, hashlib.sha256(content).hexdigest())
        monkeypatch.setattr(apt, "upstream_archive", {"firefox-esr": listed}.get)
        release = Release("firefox-esr", "ecmethod", dataclasses.replace(_releases.FIREFOX))
        monkeypatch.setattr(_releases, "RELEASES", (release,))
        return miniature.served / name

    return publish


def test_a_build_follows_firefoxs_security_updates(publish_firefox):
    for version, word in (("1.0esr", "old"), ("1.1esr", "new")):
        publish_firefox(version, word)
        assert words(nss.build("firefox-esr")) == f"{word} nspr tool core table"


def test_a_firefox_archive_that_differs_from_the_index_is_refused(miniature, publish_firefox):
    publish_firefox("1.0esr", "any").write_bytes(b"other bytes")
    with pytest.raises(ToolError, match="is damaged"):
        nss.build("firefox-esr")
    assert miniature.leftovers() == []


def test_without_apt_the_message_says_so(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ToolError, match="firefox-esr comes from apt, which this machine lacks"):
        apt.upstream_archive("firefox-esr")
