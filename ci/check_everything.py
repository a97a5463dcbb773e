# SPDX-License-Identifier: MPL-2.0
"""Runs the tests of `make test` on every curve where it takes a sample, and those it leaves out.

Other arguments go to pytest.
"""

import argparse
import subprocess
import sys
from pathlib import Path


def main() -> int:
    _, for_pytest = argparse.ArgumentParser(
        "ci/check everything", description=__doc__, allow_abbrev=False
    ).parse_known_args()
    command = [sys.executable, "-m", "pytest", "--numprocesses=logical", "--dist=loadgroup"]
    return subprocess.call([*command, *for_pytest], cwd=Path(__file__).parent.parent)


if __name__ == "__main__":
    sys.exit(main())
