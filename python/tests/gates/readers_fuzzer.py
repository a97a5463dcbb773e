# SPDX-License-Identifier: MPL-2.0
"""readers_fuzzer (sound | planted) CORPUS OPTION...: the process that the gate `readers` starts."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["ecfast"]):
    import ecfast._formats.reading  # noqa: F401

from package import damage


def planted(data):
    """It fails on the first file that the readers refuse."""
    return len(data) and 1 / len(damage.keys_of(data))


if __name__ == "__main__":
    target = {"sound": damage.keys_of, "planted": planted}[sys.argv.pop(1)]
    for name, data in damage.sound_files().items():
        Path(sys.argv[1], name).write_bytes(data)
    damage.lower_the_costs_of_passwords()
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
