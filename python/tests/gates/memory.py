# SPDX-License-Identifier: MPL-2.0
"""Prints a figure of memory in bytes. It is a process of its own, so that none of pytest's counts.

memory growth OPERATIONS [planted]
memory peak COMMAND...
"""

import mmap
import subprocess
import sys
from pathlib import Path

import ecfast
from ecfast import PrivateKey

OPERATIONS_IN_A_ROUND = 10


def one_round(name):
    key = PrivateKey.generate(name)
    public, signature = key.public_key(), key.sign(b"m", extra_entropy=True)
    public.verify(signature, b"m")
    assert ecfast.verify_many([(public, signature, b"n")]) == [False]
    key.exchange(ecfast.PublicKey.from_bytes(name, public.to_bytes(compressed=True)))
    ecfast.multiscalar_vartime([3], [5 * public.point + public.point])
    return signature


def growth(operations, planted=None):
    """The planted leak is one signature in each round."""
    kept = []

    def resident_after(operations):
        for count in range(operations // OPERATIONS_IN_A_ROUND):
            signature = one_round("K-163" if count % 4 == 0 else "secp160k1")
            if planted:
                kept.append(signature)
            if count % 100 == 0:
                key = ecfast.load_private_key(PrivateKey.generate("P-256").to_pem())
                key.public_key().point.precompute()
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    before = resident_after(50_000)
    return resident_after(int(operations)) - before


def peak(*command):
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    import resource  # which Windows lacks

    return 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


if __name__ == "__main__":
    print({"growth": growth, "peak": peak}[sys.argv[1]](*sys.argv[2:]))
