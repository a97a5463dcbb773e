# SPDX-License-Identifier: MPL-2.0
"""The examples in the manual run, in order and in one folder, and its links lead somewhere.

Those in C are compiled by the tests of the libraries that they use.
"""

import os
import re
import shlex
import subprocess
import sysconfig
from importlib import metadata

import pytest

from ecfast.nss._host import NSS
from kat.published import published
from manual import PAGES, examples

RUNNABLE = {page for page in PAGES if {"python", "sh"} & dict(examples(page)).keys()}
# These build a host or a library, which takes minutes.
SLOW = {"README.md", "assurance.md", "bench-tools.md", "generator.md", "nss.md", "openssl.md"}
# These have tests of their own, which read what they print.
WITH_OUTPUT = {"commands.md", "vectors.md"}


def without_set_up(script):
    """This environment has the package already. `ci/check install` tries the ways to install it."""
    for extras in re.findall(r"^pip install '\.\[(.*)\]'$", script, re.MULTILINE):
        assert set(extras.split(",")) <= set(metadata.metadata("ecfast").get_all("Provides-Extra"))
    return re.sub(r"^(pip install .*|make (bench|test)\b.*)$", "", script, flags=re.MULTILINE)


def run_page(page, languages, folder, monkeypatch):
    """A shell example sees the variables of those before it, and so does a Python one."""
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    names, saved = {}, folder / "variables"
    saved.touch()
    assert any(language in languages for language, _ in examples(page))
    for language, text in examples(page):
        if language == "python" and language in languages:
            exec(text, names)
        elif language == "sh" and language in languages:
            text = without_set_up(text).replace("~/", "$HERE/").replace("$HOME", "$HERE")
            file = shlex.quote(str(saved))
            script = f". {file}; set -a; HERE=$PWD\n{text}\nexport -p > {file}"
            subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], check=True)


@pytest.mark.parametrize("page", sorted(RUNNABLE - SLOW - WITH_OUTPUT))
def test_the_quick_pages(page, tmp_path, monkeypatch):
    run_page(page, ("python", "sh"), tmp_path, monkeypatch)


def test_the_commands(tmp_path, monkeypatch, capfdbinary):
    run_page("commands.md", ("sh",), tmp_path, monkeypatch)
    assert capfdbinary.readouterr().out.startswith(b"good signature\nVerified OK\n")


def test_the_vectors(tmp_path, monkeypatch, capfd):
    (tmp_path / "SigVer.rsp").symlink_to(published("ECDSA/FIPS_186-3/SigVer.rsp"))
    run_page("vectors.md", ("python", "sh"), tmp_path, monkeypatch)
    assert capfd.readouterr().out.count("Result: PASS") == 3


def test_the_python_of_the_readme(tmp_path, monkeypatch):
    run_page("README.md", ("python",), tmp_path, monkeypatch)


@pytest.mark.long
@pytest.mark.parametrize("page", sorted(SLOW))
def test_the_slow_pages(page, tmp_path, monkeypatch):
    if any("~/src/nss" in text for _, text in examples(page)):
        own_nss(tmp_path / "src", monkeypatch)
    run_page(page, ("python", "sh"), tmp_path, monkeypatch)


def own_nss(folder, monkeypatch):
    """Give the reader a clone of NSS."""
    NSS.release("3.110").source.unpack(folder)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.com")
    for words in ("init --quiet", "add --force .", "commit --quiet --message=NSS"):
        subprocess.run(["git", *words.split()], cwd=folder / "nss", check=True)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES)
def test_the_links(page):
    text = PAGES[page].read_text(encoding="utf-8")
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists()
        assert not anchor or anchor in anchors(target)
