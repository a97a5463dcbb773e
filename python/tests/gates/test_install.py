# SPDX-License-Identifier: MPL-2.0
"""The sdist and the wheel pass their audits, and ecfast installs in each way on each Python.

The ways are the wheel, the sdist and a git URL. Each host must then build and do our work.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from gates.environments import Environment, python_of
from gates.ledger import files_of
from gates.nested import ROOT
from hosts import programs

pytestmark = pytest.mark.needs("git")

OLDEST, NEWEST = "3.10", "3.13"


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    tools = Environment(tmp_path_factory.mktemp("tools"), python_of(OLDEST))
    tools.install("abi3audit", "auditwheel", "build", "cibuildwheel", "patchelf")
    return tools


@pytest.fixture(scope="module")
def sdist(tools):
    return tools.build("sdist", ROOT)


@pytest.fixture(scope="module")
def wheel(tools, sdist):
    """The manylinux wheel that is made from the sdist."""
    shutil.unpack_archive(sdist, tools.folder / "source")
    [source] = (tools.folder / "source").iterdir()
    plain = tools.build("wheel", source)
    tools.run("auditwheel", "repair", "-w", "repaired", plain, PATH=str(tools.folder / "bin"))
    [wheel] = (tools.folder / "repaired").iterdir()
    return wheel


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """One commit of the tree as it is now, which the checkout's last commit may not be."""
    folder = tmp_path_factory.mktemp("repository")
    for name in files_of(ROOT):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    git = "git -c user.name=check -c user.email=check@ecfast.invalid"
    for words in ("init --quiet", "add --force .", "commit --quiet --message ecfast"):
        subprocess.run(f"{git} {words}".split(), cwd=folder, check=True)
    return folder


@pytest.fixture
def url(way, request):
    if way == "git":
        return f"git+{request.getfixturevalue('repository').as_uri()}"
    return request.getfixturevalue(way).as_uri()


def test_the_wheel_passes_its_audits(tools, sdist, wheel, note):
    tools.run("abi3audit", "--strict", wheel)
    assert "-cp310-abi3-manylinux" in wheel.name
    targets = tools.run("cibuildwheel", "--print-build-identifiers", "--platform=linux", ROOT)
    assert "cp310-manylinux_x86_64" in targets.split()
    note(", ".join(f"{each.name}: {each.stat().st_size / 1e6:.1f} MB" for each in (sdist, wheel)))


# Each other way builds the extension again. `limits` installs from the sdist.
@pytest.mark.over(
    way=["wheel", "sdist", "git"],
    python=[OLDEST, NEWEST],
    sample=[("wheel", OLDEST), ("wheel", NEWEST)],
)
def test_the_package_works_with_no_extras(way, url, python, tmp_path, note):
    environment = Environment(tmp_path / "fresh", python_of(python))
    environment.install(f"ecfast @ {url}")
    note(f"{way}, {environment.run('python', ROOT / 'ci/installed.py')}")


def check_nss(environment: Environment) -> None:
    words = "bench --curves P-256 --iterations 32 --rounds 1 --json"
    results = json.loads(environment.run("ecfast", *words.split()))["results"]
    libraries = {result["library"] for result in results}
    assert libraries == {"stock", "patched"}, libraries


def check_openssl(environment: Environment) -> None:
    provider = Path(environment.run("ecfast", "openssl", "build").splitlines()[-1])
    assert programs.openssl(provider, "genpkey -algorithm X25519").ran == {"keygen X25519"}


def check_gost_engine(environment: Environment) -> None:
    engine = Path(environment.run("ecfast", "gost-engine", "build").splitlines()[-1], "gost.so")
    line = f"openssl genpkey -engine {engine} -algorithm gost2012_256 -pkeyopt paramset:A"
    env = os.environ | {"ECFAST_TRACE": "1"}
    done = subprocess.run(line.split(), env=env, capture_output=True, text=True, check=True)
    assert programs.traced(done.stderr)


# The extras add up, so the smallest comes first.
HOSTS = {"openssl": check_openssl, "gost-engine": check_gost_engine, "nss": check_nss}


@pytest.mark.over(way=["wheel", "git"], sample=["wheel"])
def test_each_host_runs_our_code(url, tmp_path):
    environment = Environment(tmp_path / "fresh", python_of(NEWEST))
    for extra, check in HOSTS.items():
        environment.install(f"ecfast[{extra}] @ {url}")
        check(environment)
