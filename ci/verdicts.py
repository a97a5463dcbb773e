# SPDX-License-Identifier: MPL-2.0
"""What the checks on NSS have in common: their choice of releases, and their lines of output."""

import argparse

from ecfast.nss._releases import RELEASES


def release_parser(name: str, description: str) -> argparse.ArgumentParser:
    names = [release.name for release in RELEASES]
    parser = argparse.ArgumentParser(f"ci/check {name}", description=description)
    parser.add_argument("--releases", nargs="+", default=names, choices=names)
    return parser


class Verdicts:
    """`status` is what the check exits with."""

    status = 0

    def note(self, claim: str, holds: bool) -> None:
        print(f"{claim}: {'yes' if holds else 'NO'}", flush=True)
        self.status |= not holds
