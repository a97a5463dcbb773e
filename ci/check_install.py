# SPDX-License-Identifier: MPL-2.0
"""Builds and audits the sdist and the wheel, and installs ecfast in each way on each Python.

The git URL installs the last commit. From the wheel and from that URL, each host must
 build and do our work.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from environments import ROOT, Environment

from hosts import programs


def build_and_audit(tools: Environment) -> tuple[Path, Path]:
    """Return the sdist, and the manylinux wheel that is made from it."""
    tools.install("abi3audit", "auditwheel", "build", "cibuildwheel", "patchelf")
    sdist = tools.build("sdist", ROOT)
    shutil.unpack_archive(sdist, tools.folder / "source")
    [source] = (tools.folder / "source").iterdir()
    plain = tools.build("wheel", source)
    tools.run("auditwheel", "repair", "-w", "repaired", plain, PATH=str(tools.folder / "bin"))
    [wheel] = (tools.folder / "repaired").iterdir()
    tools.run("abi3audit", "--strict", wheel)
    assert "-cp310-abi3-manylinux" in wheel.name, wheel.name
    for each in (sdist, wheel):
        print(f"{each.name}: {each.stat().st_size / 1e6:.1f} MB")
    targets = tools.run("cibuildwheel", "--print-build-identifiers", "--platform=linux", source)
    print("auditwheel and abi3audit pass; cibuildwheel would build", *targets.split(), flush=True)
    return sdist, wheel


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


def main() -> None:
    parser = argparse.ArgumentParser("ci/check install", description=__doc__)
    parser.add_argument("--pythons", nargs="+", default=["python3.10", "python3.13"])
    pythons = parser.parse_args().pythons
    if missing := [python for python in pythons if not shutil.which(python)]:
        parser.error(f"there is no {missing[0]}: give paths with --pythons")
    with tempfile.TemporaryDirectory() as scratch:
        sdist, wheel = build_and_audit(Environment(Path(scratch, "tools"), pythons[0]))
        url = f"git+{ROOT.as_uri()}"
        for way, source in {"wheel": wheel, "sdist": sdist, "URL": url}.items():
            for number, python in enumerate(pythons):
                environment = Environment(Path(scratch, f"{way}{number}"), python)
                environment.install(source)
                verdict = environment.run("python", ROOT / "ci" / "installed.py")
                print(f"from the {way}, on {verdict}", flush=True)
        for way, source in {"wheel": wheel.as_uri(), "URL": url}.items():
            environment = Environment(Path(scratch, f"hosts-{way}"), pythons[-1])
            for extra, check in HOSTS.items():
                environment.install(f"ecfast[{extra}] @ {source}")
                check(environment)
                print(f"from the {way}, the host {extra} runs our code", flush=True)


if __name__ == "__main__":
    main()
