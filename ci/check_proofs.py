# SPDX-License-Identifier: MPL-2.0
"""Proves all the generated code that ships, and compares its digests with the committed ones."""

import argparse
import sys

from ecfast._toolbox.processes import results_of
from ecfast.gen.output.digests import PROVED
from ecfast.prove import Task
from shipped import proofs_and_digests


def main() -> int:
    parser = argparse.ArgumentParser("ci/check proofs", description=__doc__)
    parser.add_argument("--write", action="store_true", help="record them, once all is proved")
    options = parser.parse_args()
    tasks, digests = proofs_and_digests()
    distinct = list(dict.fromkeys(task for each in tasks.values() for task in each))
    with results_of(Task.run, distinct) as results:
        for task, shown in zip(distinct, results, strict=True):
            print(f"proved  {task.file_name}: {shown}", flush=True)
    if options.write:
        PROVED.write_text(digests)
    if PROVED.read_text() != digests:
        print(f"{PROVED} is out of date: run this again with --write")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
