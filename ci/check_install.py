# SPDX-License-Identifier: MPL-2.0
"""Builds and audits the sdist and the wheel, and installs ecfast in each way on each Python.

The git URL installs the last commit. With the wheel and the `nss` extra, `ecfast bench` must run.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from environments import ROOT, Environment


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


def check_bench(environment: Environment, wheel: Path) -> None:
    environment.install(f"{wheel}[nss]")
    words = "bench --curves P-256 --iterations 32 --rounds 1 --json"
    results = json.loads(environment.run("ecfast", *words.split()))["results"]
    libraries = {result["library"] for result in results}
    assert libraries == {"stock", "patched"}, libraries
    print("with the nss extra, ecfast bench timed stock and patched NSS")


def main() -> None:
    parser = argparse.ArgumentParser("ci/check install", description=__doc__)
    parser.add_argument("--pythons", nargs="+", default=["python3.10", "python3.13"])
    pythons = parser.parse_args().pythons
    if missing := [python for python in pythons if not shutil.which(python)]:
        parser.error(f"there is no {missing[0]}: give paths with --pythons")
    with tempfile.TemporaryDirectory() as scratch:
        sdist, wheel = build_and_audit(Environment(Path(scratch, "tools"), pythons[0]))
        for way, source in {"wheel": wheel, "sdist": sdist, "URL": f"git+{ROOT.as_uri()}"}.items():
            for number, python in enumerate(pythons):
                environment = Environment(Path(scratch, f"{way}{number}"), python)
                environment.install(source)
                verdict = environment.run("python", ROOT / "ci" / "installed.py")
                print(f"from the {way}, on {verdict}", flush=True)
        check_bench(Environment(Path(scratch, "bench"), pythons[-1]), wheel)


if __name__ == "__main__":
    main()
