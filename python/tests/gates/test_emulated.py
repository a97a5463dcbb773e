# SPDX-License-Identifier: MPL-2.0
"""On small CPUs, under an emulator, no constant-time function shows anything of its secrets.

Different secrets must give one trace, the same factors in each multiplication that may end early,
the same registers at the end, and this machine's results. The core may call only memcpy and memset.
GCC needs gcc-arm-none-eabi, gcc-riscv64-unknown-elf and gcc-aarch64-linux-gnu.
`--with functions=all` runs each function on each curve.
"""

import pytest

from evidence.build import CONSTANT_TIME, WITHOUT_STATUS, Build, functions_of
from evidence.emulator import Workshop, imports, native_samples
from evidence.machines import MACHINES
from gates.harness import require

FUNCTIONS = [*CONSTANT_TIME, *WITHOUT_STATUS]
# Every function runs on the first curve that it takes. The others add GLV, tau-adic digits, the
# ladder, an Edwards curve inside, XDH and EdDSA, and the functions of only some curves.
CURVES = "secp112r1", "secp160k1", "sect163k1", "sect113r1", "MDCurve201601", "Curve25519"
LARGER = "secp256r1", "secp256k1"
ON_EACH = "ecdh", "ecdsa_sign", "group_add", "point_compress", "point_decompress", "point_negate"
SECRETS = 3

# A phone's core, and three that lack a conditional move, for which compilers may add branches.
SAMPLE = [
    ("armv6-m", "gcc", "s"),
    ("armv8-m.base", "clang", "2"),
    ("armv7-a", "clang", "3"),
    ("rv32i", "gcc", "3"),
]


def is_sampled(curve, function):
    if curve == CURVES[0] or not functions_of(CURVES[0], [function]):
        return True
    return function in ON_EACH and curve not in LARGER


@pytest.fixture(scope="module")
def samples(functions, tmp_path_factory):
    driver = Build(tmp_path_factory.mktemp("native"), [*CURVES, *LARGER]).driver("portable32")
    found = native_samples(driver, [*CURVES, *LARGER], FUNCTIONS, SECRETS + 1)
    return {case: x[1:] for case, x in found.items() if functions == "all" or is_sampled(*case)}


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("emulated"), [*CURVES, *LARGER])


@pytest.mark.over(functions=["sampled"])
@pytest.mark.over(machine=MACHINES, compiler=["gcc", "clang"], level=list("0123sz"), sample=SAMPLE)
def test_no_secret_shows(workshop, samples, machine, compiler, level):
    assert {function for _, function in samples} == set(FUNCTIONS)
    if compiler == "gcc":
        require(MACHINES[machine].gcc)
    objects = workshop.compile(MACHINES[machine], compiler, [f"-O{level}"])
    assert imports(objects) <= {"memcpy", "memset"}
    emulator, planted = workshop.load(MACHINES[machine], objects), (CURVES[0], "ecdh")
    assert emulator.faults(samples) == {}
    assert emulator.faults({planted: samples[planted]}, "branch")
