# SPDX-License-Identifier: MPL-2.0
"""What the checks have in common: their lines of output, and a choice of releases of NSS."""

import argparse
from pathlib import Path

from ecfast.nss._releases import RELEASES


def release_parser(name: str, description: str) -> argparse.ArgumentParser:
    names = [release.name for release in RELEASES]
    parser = argparse.ArgumentParser(f"ci/check {name}", description=description)

    def origin(word: str) -> str | Path:
        if word not in names and not Path(word).is_dir():
            raise argparse.ArgumentTypeError(f"{word} is no folder, and none of {', '.join(names)}")
        return word if word in names else Path(word).resolve()

    choices = f"any of {', '.join(names)}, or the folder of any other source of NSS"
    parser.add_argument("--releases", nargs="+", type=origin, default=names, help=choices)
    return parser


class Verdicts:
    """`status` is what the check exits with."""

    status = 0

    def note(self, claim: str, holds: bool) -> None:
        print(f"{claim}: {'yes' if holds else 'NO'}", flush=True)
        self.status |= not holds
