# SPDX-License-Identifier: MPL-2.0
"""The core's hashes and HMAC against hashlib and hmac. They are hidden, so this compiles them."""

import ctypes
import hashlib
import hmac
import os
import random
import shlex
import subprocess

import pytest

import ecfast
from ecfast._base.sources import core_files, core_folders, source_dir

FIXED_LENGTH = list(ecfast.curve("P-256")._core.hashes)
DATA = random.Random(0).randbytes(3 * 144 + 1)
ROOM = 1024  # for a state or a key


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("hashes") / "hashes.so"
    command = shlex.split(os.environ.get("CC") or "cc")
    command += ["-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", "-o", path]
    command += ["-U__ELF__", *(f"-I{folder}" for folder in core_folders())]  # hides nothing
    sources = [*source_dir("freebl_ecl").glob("src/hashes/*.c"), core_files()["ecfast_copy.c"]]
    subprocess.run(
        [*command, *(each for each in sources if "streebog" not in each.name)], check=True
    )
    return ctypes.CDLL(path)


def find(library, name):
    return ctypes.byref(ctypes.c_char.in_dll(library, f"ecfast_{name}"))


def digest(library, name, pieces, length):
    state, output = (ctypes.c_uint64 * ROOM)(), ctypes.create_string_buffer(length + 1)
    library.ecfast_hash_start(state, find(library, name))
    for piece in pieces:
        library.ecfast_hash_add(state, piece, ctypes.c_size_t(len(piece)))
    library.ecfast_hash_finish(state, output, ctypes.c_size_t(length))
    assert output.raw[length] == 0
    return output.raw[:length]


def test_the_core_has_all_of_sha():
    assert set(FIXED_LENGTH) == {
        *("sha1", "sha224", "sha256", "sha384", "sha512", "sha512_224", "sha512_256"),
        *(f"sha3_{bits}" for bits in (224, 256, 384, 512)),
    }


@pytest.mark.parametrize("name", FIXED_LENGTH)
def test_every_length_and_every_cut(library, name):
    messages = [[DATA[:at]] for at in range(len(DATA))]
    messages += [[DATA[:at], b"", DATA[at:]] for at in range(len(DATA))]
    for pieces in [*messages, [DATA * 3000]]:
        expected = hashlib.new(name, b"".join(pieces)).digest()
        assert digest(library, name, pieces, len(expected)) == expected


def test_shake256_at_every_length_of_input_and_output(library):
    for at in range(len(DATA)):
        expected = hashlib.shake_256(DATA[:at]).digest(len(DATA) - at)
        assert digest(library, "shake256", [DATA[:at]], len(expected)) == expected


@pytest.mark.parametrize("name", FIXED_LENGTH)
def test_one_hmac_key_for_many_messages(library, name):
    secret = hashlib.new(name).digest()
    key, state = (ctypes.c_uint64 * ROOM)(), (ctypes.c_uint64 * ROOM)()
    tag = ctypes.create_string_buffer(len(secret))
    library.ecfast_hmac_set_key(key, find(library, name), secret)
    for length in range(len(DATA)):
        library.ecfast_hmac_start(state, key)
        library.ecfast_hash_add(state, DATA, ctypes.c_size_t(length))
        library.ecfast_hmac_finish(state, key, tag)
        assert tag.raw == hmac.digest(secret, DATA[:length], name)
