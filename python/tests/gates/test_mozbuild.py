# SPDX-License-Identifier: MPL-2.0
"""Patched NSS builds inside Firefox ESR's source, by Firefox's own build system.

`mach configure` and make build NSS for this machine, with separate libraries and with folded ones.
For other platforms, Firefox's gyp reader gives the rules: Clang assembles our code by them, and
what the patched files call across libraries must be in security/nss.symbols. It needs what
firefox_build.py lists, and LLVM 19.
"""

import functools
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pytest

from ecfast import nss
from ecfast._hosts.record import load
from gates import firefox_build
from gates.firefox_build import CLANG

pytestmark = pytest.mark.needs(*firefox_build.NEEDS, "llvm-nm-19")

PARTS = ("build", "config", "python", "security", "testing", "third_party")
ONLY_SECURITY = 'include("build/templates.mozbuild")\nDIRS += ["security"]\n'

# By Clang's name for each: Firefox's system, CPU and compiler.
PLATFORMS = {
    "x86_64-linux-gnu": ("Linux", "x86_64", "clang"),
    "aarch64-linux-gnu": ("Linux", "aarch64", "clang"),
    "aarch64-linux-android26": ("Android", "aarch64", "clang"),
    "x86_64-apple-macos11": ("Darwin", "x86_64", "clang"),
    "arm64-apple-macos11": ("Darwin", "aarch64", "clang"),
    "x86_64-pc-windows-msvc": ("WINNT", "x86_64", "clang-cl"),
    "aarch64-pc-windows-msvc": ("WINNT", "aarch64", "clang-cl"),
}

# Those that decide which of NSS's symbols a file calls, and not which system headers it needs.
PORTABLE_DEFINES = re.compile("FREEBL_|MP_API_|NSS_FIPS_|NSS_DISABLE_|USE_UTIL_|.*SHLIB_")

NO_CCACHE = os.environ | {"CCACHE_DISABLE": "1"}  # it does not know of --driver-mode

Rules = dict[str, dict[str, Any]]
"""What mozbuild_reader.py prints."""


def read_rules(firefox: Path, target: str) -> Rules:
    with tempfile.TemporaryDirectory() as top:
        for name in PARTS:
            Path(top, name).symlink_to(firefox / name)
        Path(top, "moz.build").write_text(ONLY_SECURITY)
        reader = Path(__file__).with_name("mozbuild_reader.py")
        command = [sys.executable, "-IS", reader, top, *PLATFORMS[target]]
        return json.loads(subprocess.check_output(command, text=True).replace(top, str(firefox)))


def reached(rules: Rules, name: str) -> list[dict[str, Any]]:
    """The rules of a library or program, and of the static libraries that it takes in."""
    static = (used for used in rules[name]["uses"] if used in rules and not rules[used]["linked"])
    return [rules[name], *(each for used in static for each in reached(rules, used))]


def symbols(path: Path, *options: str) -> set[str]:
    command = ["llvm-nm-19", "--extern-only", "--just-symbol-name", *options, path]
    return set(subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).split())


def freebl_gets_our_code(rules: Rules, ours: Path, target: str) -> bool:
    """Whether it has all of our C, and assembly for each curve that its own rules can assemble."""
    system, cpu, compiler = PLATFORMS[target]
    listed, defined = set(), set()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "assembled.o")
        for rule in reached(rules, "freeblpriv3" if "freeblpriv3" in rules else "freebl3"):
            for source in (Path(each) for each in rule["sources"] if each.startswith(str(ours))):
                listed.add(source)
                if source.suffix == ".S" and system == "WINNT":  # it would go to MASM
                    return False
                if source.suffix == ".S" or source.parent.name == "windows":
                    command = [CLANG, *["--driver-mode=cl"] * (compiler == "clang-cl"), "-Werror"]
                    command += [f"--target={target}", *(f"-I{path}" for path in rule["includes"])]
                    command += rule["flags"] if source.suffix == ".c" else []
                    command += ["-o", output, "-c", source.name]  # a path could read as an option
                    subprocess.run(command, cwd=source.parent, env=NO_CCACHE, check=True)
                    defined |= {name.lstrip("_") for name in symbols(output, "--defined-only")}
    in_c = {path for name in ("generated", "nss", "src") for path in (ours / name).glob("*.c")}
    prime = (curve for curve in nss.CURVES if curve.startswith("secp"))
    tuned = all(any(name.startswith(f"ecfast_{c}_field_{cpu}") for name in defined) for c in prime)
    return tuned and bool(in_c) and in_c <= listed


def unexported(rules: Rules, tree: Path, objects: Path, target: str) -> tuple[set[str], set[str]]:
    """Return what patched files take from the folded library, and which of that it would hide.

    They are compiled with this machine's headers, and with the platform's way of reaching NSS.
    """
    patched = {str(tree / path) for path in load(tree / ".ecfast").entries}
    inside = {id(rule) for rule in reached(rules, "nss")}
    headers = [objects / "dist/include" / name for name in ("nspr", "nss", "private/nss")]
    linked = (name for name, rule in rules.items() if rule["linked"] and name != "nss")
    outside = {id(r): r for name in linked for r in reached(rules, name) if id(r) not in inside}
    used = set()
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "compiled.o")
        for rule in outside.values():
            if rule is rules["ecfast"] or rule is rules.get("ecfast_assembly"):
                continue  # the core sees no header of NSS
            command = [CLANG, "-c", "-w", "-DXP_UNIX", "-DNO_NSPR_10_SUPPORT", "-o", output]
            command += [f"-I{path}" for path in (*rule["includes"], *headers)]
            for name, value in rule["defines"].items():
                command += [f"-D{name}={value}"] if PORTABLE_DEFINES.match(name) else []
            for source in patched.intersection(rule["sources"]):
                subprocess.run([*command, source], check=True)
                used |= symbols(output, "--undefined-only")

    maps = (tree / "lib" / path for path in ("nss/nss", "util/nssutil", "smime/smime", "ssl/ssl"))
    text = "".join(path.with_suffix(".def").read_text() for path in maps)
    used &= set(re.findall(r"^(\w+)[^;\n]*;", text, re.MULTILINE))
    text = (tree.parent / "nss.symbols").read_text()
    if PLATFORMS[target][0] != "WINNT":
        text = re.sub(r"#ifdef XP_WIN\n.*?#endif", "", text, flags=re.DOTALL)
    return used, used - set(re.findall(r"^\w+", text, re.MULTILINE))


def makes_certificates(objects: Path) -> bool:
    """Whether its certutil signs a request on an added curve, and then verifies it to issue."""
    programs = objects / "dist/bin"
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "noise").write_bytes(os.urandom(64))
        for name in ("nspr4", "nssutil3"):  # only on Linux, freebl looks these up by name
            Path(scratch, f"lib{name}.so").symlink_to(programs / "libnss3.so")
        return all(
            subprocess.run(
                [programs / "certutil", "-d", ".", *words.split()],
                cwd=scratch,
                env={"LD_LIBRARY_PATH": f"{programs}:{scratch}"},
                capture_output=True,
            ).returncode
            == 0
            for words in (
                "-N --empty-password",
                "-S -x -n root -s CN=root -t CT,, -m 1 -k ec -q nistp384 -z noise",
                "-R -s CN=leaf -k ec -q sect283k1 -z noise -o request",
                "-C -c root -m 2 -i request -o certificate",
            )
        )


@pytest.fixture(scope="module")
def firefox():
    with firefox_build.patched_source() as source:
        yield source


@pytest.fixture(scope="module")
def objects_with(firefox):
    return functools.cache(lambda kind: firefox_build.build(firefox, folded=kind == "folded"))


@pytest.mark.over(libraries=["separate", "folded"], sample=["separate"])
def test_nss_links_and_certutil_uses_an_added_curve(objects_with, libraries):
    objects = objects_with(libraries)
    assert (objects / "dist/bin/libssl3.so").exists() == (libraries == "separate")
    assert makes_certificates(objects)


@pytest.mark.over(target=PLATFORMS)
def test_the_rules_of_a_platform_bring_in_our_code(firefox, objects_with, target):
    rules, tree = read_rules(firefox, target), firefox / "security/nss"
    assert freebl_gets_our_code(rules, tree / "lib/freebl/ecl/ecfast", target)
    if PLATFORMS[target][0] != "Linux":
        used, hidden = unexported(rules, tree, objects_with("separate"), target)
        assert used
        assert hidden == set()
