# SPDX-License-Identifier: MPL-2.0
"""Every kind of call works on every built-in curve, in a thread with Python's smallest stack.

A stack that is too small ends the process, so the calls are made in a child.
"""

import hashlib
import subprocess
import sys
import threading

import pytest

import ecfast
import limits
from ecfast import PrivateKey, PublicKey, eddsa, gen, gost, schnorr, sm2, xdh

MESSAGE = b"m"
DIGEST = hashlib.sha256(MESSAGE).digest()


def use_keys(curve):
    key = PrivateKey.generate(curve)
    public = key.public_key()
    public.verify(key.sign(MESSAGE), MESSAGE)
    item = public, key.sign(MESSAGE, scheme="ecdsa"), MESSAGE
    assert ecfast.verify_many([item] * 40, scheme="ecdsa", threads=1) == [True] * 40
    signature, number = key.sign_recoverable(MESSAGE, scheme="ecdsa")
    assert PublicKey.recover(curve, signature, MESSAGE, recovery_id=number) == [public]
    assert key.exchange(public) == key.exchange(PublicKey.from_bytes(curve, public.to_bytes(True)))
    assert key.exchange(public, cofactor=True)
    assert ecfast.load_private_key(key.to_pem()).public_key() == public
    sm2.verify_digest(public, sm2.sign_digest(key, DIGEST), DIGEST)
    gost.verify_digest(public, gost.sign_digest(key, DIGEST), DIGEST)
    assert gost.exchange(key, public)
    if curve.name == "secp256k1":
        schnorr.verify(public, schnorr.sign(key, MESSAGE), MESSAGE)


def use_points(curve):
    point = 3 * curve.generator
    assert 5 * point == 5 * point.precompute() == 16 * curve.generator - curve.generator
    assert curve.scalar(3) * curve.scalar(3).inverse() == curve.scalar(1)
    for count in (2, 40, 130):  # the last goes into buckets
        assert ecfast.multiscalar_vartime([2] * count, [point] * count) == 2 * count * point
    assert ecfast.multiscalar([2, 3], [point, point]) == 5 * point
    if curve.name in ("secp256r1", "secp384r1", "secp521r1", "secp256k1"):
        assert curve.hash_to_curve(MESSAGE, dst=b"tag") != point


# Each goes there and back. As a process's first call, each imports libraries too.
FORMATS = {
    "pem": lambda key: ecfast.load_private_key(key.to_pem()),
    "encrypted": lambda key: ecfast.load_private_key(key.to_der(password=b"x"), password=b"x"),
    "openssh": lambda key: ecfast.load_private_key(key.to_openssh()),
    "jwk": lambda key: ecfast.load_private_key(key.to_jwk()),
    "cose": lambda key: ecfast.load_private_key(key.to_cose()),
    "cryptography": lambda key: PrivateKey.from_cryptography(key.to_cryptography()),
}


def use_format(name):
    key = PrivateKey.generate("P-521")
    assert FORMATS[name](key).public_key() == key.public_key()
    print("done")


def use_everything():
    for name in gen.BUILT_IN:
        print(name, flush=True)
        use_keys(ecfast.curve(name))
        use_points(ecfast.curve(name))
    for name in ("X25519", "X448"):
        key = xdh.PrivateKey.generate(name)
        assert key.exchange(key.public_key())
    for name in ("Ed25519", "Ed448"):
        key = eddsa.PrivateKey.generate(name)
        key.public_key().verify(key.sign(MESSAGE), MESSAGE)
    print("done")


@pytest.fixture
def run_on_small_stack(monkeypatch, pytestconfig):
    def run(*arguments):
        done = subprocess.run(
            [sys.executable, __file__, *arguments], capture_output=True, text=True
        )
        assert (done.returncode, done.stderr, done.stdout.split()[-1:]) == (0, "", ["done"])

    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath / "python/tests"))
    return run


@pytest.mark.parametrize("backend", ["auto", "portable"])
def test_every_kind_of_call_fits(backend, monkeypatch, run_on_small_stack):
    monkeypatch.setenv("ECFAST_BACKEND", backend)
    run_on_small_stack()


@pytest.mark.parametrize("name", FORMATS)
def test_the_first_use_of_a_format_fits(name, run_on_small_stack):
    run_on_small_stack(name)


if __name__ == "__main__":
    threading.stack_size(limits.STACK_OF_A_PYTHON_THREAD)
    formats = sys.argv[1:]
    threading.Thread(target=use_format if formats else use_everything, args=formats).start()
