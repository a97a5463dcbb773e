# SPDX-License-Identifier: MPL-2.0
"""Times batches on one core, and exits with 1 if one misses its target.

It sets `verify_many` beside single verifications by cryptography or coincurve, and the C functions
of ecfast_batch.h beside their namesakes. On a CPU with IFMA, it also sets those beside Intel's
multi-buffer library.
"""

import argparse
import random
import sys
import timeit
from functools import partial
from typing import NamedTuple

import coincurve
import intel_batches
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from verdicts import Verdicts

import ecfast
from ecfast._schemes.hashes import choose_hash
from ecfast.bench._machine import one_core
from this_cpu import RUNS

TARGETS = {"secp256r1": 0.4, "secp384r1": 0.2, "secp521r1": 0.3, "secp256k1": 0.5}
BESIDE_INTEL = 0.9
ITEMS, ROUNDS = 64, 200


class Item(NamedTuple):
    key: int
    nonce: int
    e: int
    x: int
    y: int
    secret: int  # of the nonce and the public key
    r: int
    s: int


def best_times(*calls):
    """They take turns, and each keeps its lowest time."""
    rounds = [[timeit.timeit(call, number=1) for call in calls] for _ in range(ROUNDS)]
    return [1e6 * min(times) for times in zip(*rounds, strict=True)]


def check_python(verdicts, curve):
    keys = [ecfast.PrivateKey.generate(curve) for _ in range(ITEMS)]
    items = [(key.public_key(), key.sign(bytes(64), low_s=True), bytes(64)) for key in keys]
    if curve.name == "secp256k1":
        peer, theirs = "coincurve", [coincurve.PublicKey(x.to_bytes()).verify for x, _, _ in items]
    else:
        ecdsa = ec.ECDSA(getattr(hashes, choose_hash(None, curve.order).name.upper())())
        verifiers = (public.to_cryptography().verify for public, _, _ in items)
        peer, theirs = "cryptography", [lambda s, m, f=f: f(s, m, ecdsa) for f in verifiers]

    def one_by_one():
        return [verify(*item[1:]) for verify, item in zip(theirs, items, strict=True)]

    assert False not in one_by_one() + ecfast.verify_many(items)
    ours, other = best_times(partial(ecfast.verify_many, items, threads=1), one_by_one)
    claim = f"{curve.name}: verify_many takes {ours / ITEMS:.1f} us, {ours / other:.2f} of {peer}'s"
    verdicts.note(f"{claim}, within {TARGETS[curve.name]}", ours / other <= TARGETS[curve.name])


def items_of(curve):
    rng, n = random.Random(1), curve.order
    for _ in range(ITEMS):
        key, nonce, e = rng.randrange(1, n), rng.randrange(1, n), rng.getrandbits(256) % n
        point, r = key * curve.generator, (nonce * curve.generator).x % n
        s = (e + key * r) * pow(nonce, -1, n) % n
        yield Item(key, nonce, e, point.x, point.y, (nonce * point).x, r, s)


def c_calls(core, items):
    """For each operation, a call of the batch function, and as many calls of the single one."""

    def column(*names, size=core.order_bytes):
        return b"".join(getattr(x, name).to_bytes(size, "big") for x in items for name in names)

    ffi, lib = core.module.ffi, core.module.lib
    output, other = (ffi.new("uint8_t[]", 2 * ITEMS * core.order_bytes) for _ in range(2))
    statuses, digests = ffi.new("ecfast_status[]", ITEMS), (column("e", size=32), 32)
    keys, nonces, points = column("key"), column("nonce"), column("x", "y")
    arguments = {
        "keygen": ("keygen{}", output, other, keys, ffi.NULL),
        "derive": ("ecdh{}", output, nonces, points, ffi.NULL),
        "sign": ("ecdsa_sign{}", output, keys, nonces, *digests, ffi.NULL),
        "verify": ("ecdsa_verify{}_vartime", column("r", "s"), points, *digests),
    }
    for operation, (name, *given) in arguments.items():
        many, one = (getattr(lib, f"ecfast_{name.format(x)}") for x in ("_many", ""))
        batch = partial(many, core.handle, core.cpu, statuses, *given, ITEMS)
        single = partial(one, core.handle, core.cpu, *given)
        assert batch() == single() == 0
        yield operation, batch, lambda single=single: [single() for _ in range(ITEMS)]


def check_c(verdicts, curve):
    core, items = curve._core, list(items_of(curve))
    beside_intel = "x86_64-ifma" in RUNS and curve.name in intel_batches.CURVES
    intel = intel_batches.calls(curve.name, core.order_bytes, items) if beside_intel else {}
    for operation, batch, singly in c_calls(core, items):
        ours, single, *theirs = best_times(batch, singly, *filter(None, [intel.get(operation)]))
        work = {"derive": "batch_point", "verify": "batch_verify"}.get(operation, "batch_base")
        line = f"{curve.name} {operation} on {core.backend_for(work)}: {ours / ITEMS:.1f} us"
        print(f"{line}, {ours / single:.2f} of a single call's", flush=True)
        for other in theirs:
            ratio = (ours / ITEMS) / (other / intel_batches.LANES)
            verdicts.note(
                f"    {ratio:.2f} of Intel's, within {BESIDE_INTEL}", ratio <= BESIDE_INTEL
            )


def main() -> int:
    parser = argparse.ArgumentParser("ci/check batches", description=__doc__)
    parser.add_argument("--curves", nargs="+", choices=TARGETS, default=TARGETS)
    curves, verdicts = list(map(ecfast.curve, parser.parse_args().curves)), Verdicts()
    with one_core():
        for curve in curves:
            check_python(verdicts, curve)
            check_c(verdicts, curve)
    return verdicts.status


if __name__ == "__main__":
    sys.exit(main())
