# SPDX-License-Identifier: MPL-2.0
"""The sets of curves whose generated code ships."""

from ecfast import gen, prove
from ecfast.gen.curves import curve_file
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.core import generate
from ecfast.gen.output.digests import digest
from ecfast.gost_engine._host import CURVES as GOST_CURVES
from ecfast.nss._curves import ADDED_CURVES, CURVE_25519, NIST_CURVES

SHIPPED = {
    "the Python package": gen._IN_THE_PACKAGE,
    "NSS": (*NIST_CURVES, CURVE_25519, *ADDED_CURVES),
    "NSS, --nist-only": NIST_CURVES,
    "NSS, --curves 25519": (CURVE_25519,),
    "NSS, --curves nist,25519": (*NIST_CURVES, CURVE_25519),
    "the GOST engine": GOST_CURVES,
}


def proofs_and_digests():
    """The prover's tasks for each set, and the text of proved.sha256."""
    tasks, lines = {}, []
    for label, names in SHIPPED.items():
        curves = list(map(curve_file.read_any, names))
        files = generate(list(map(curve_of, curves)))
        tasks[label] = prove.tasks(curves, files)
        lines.append(f"{digest({name: text.encode() for name, text in files.items()})}  {label}\n")
    return tasks, "".join(lines)
