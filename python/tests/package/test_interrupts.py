# SPDX-License-Identifier: MPL-2.0
"""Ctrl-C ends a long call, though Python takes no signal while its main thread is in C."""

import hashlib
import signal
import threading

import pytest

import ecfast
from ecfast import PrivateKey
from ecfast._core import Core
from ecfast._curve import sums
from ecfast._formats import encryption
from ecfast._schemes.hashes import Hash

KEY = PrivateKey.from_int("P-521", 5)
G = KEY.curve.generator


@pytest.fixture
def interrupt_within(monkeypatch):
    """Interrupts a call once it is in `owner.name`, which then holds its thread, as C would."""

    def run(owner, name, call):
        original, released, threads = getattr(owner, name), threading.Event(), []

        def hold(*arguments, **options):
            threads.append(threading.current_thread())
            if threads[0] is threading.current_thread():
                signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            released.wait()
            return original(*arguments, **options)

        monkeypatch.setattr(owner, name, hold)
        handler = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with pytest.raises(KeyboardInterrupt):
                call()
        finally:
            released.set()
            signal.signal(signal.SIGINT, handler)
        assert threading.main_thread() not in threads
        for thread in threads:
            assert thread.daemon
            thread.join()
        return len(threads)

    return run


@pytest.mark.parametrize("count", [200, 70_000])
def test_a_long_sum_starts_no_further_batch(interrupt_within, monkeypatch, count):
    monkeypatch.setattr(sums, "_BATCH", 300)
    arguments = [3] * count, [G] * count
    calls = interrupt_within(
        Core, "multiscalar_vartime", lambda: ecfast.multiscalar_vartime(*arguments)
    )
    assert calls == 1


def test_many_signatures(interrupt_within):
    items = [(KEY.public_key(), KEY.sign(b"m"), b"m")] * 1000
    assert interrupt_within(Core, "verify_many", lambda: ecfast.verify_many(items, threads=2)) <= 2


def test_key_derivation(interrupt_within, monkeypatch):
    monkeypatch.setattr(encryption, "_ITERATIONS_WRITTEN", 1)
    locked = KEY.to_pem(password="x")
    calls = interrupt_within(hashlib, "pbkdf2_hmac", lambda: ecfast.load_private_key(locked, "x"))
    assert calls == 1


@pytest.mark.parametrize("stride", [1, 2])
def test_a_long_message_is_hashed_in_pieces(stride):
    message, pieces = memoryview(bytes(range(251)) * 30_000)[::stride], []

    class Noting:
        def __init__(self, prefix):
            self.digest = lambda: prefix + b"".join(pieces)
            self.update = pieces.append

    function = Hash("sha256")
    assert function.digest(message, b"Z") == hashlib.sha256(b"Z" + bytes(message)).digest()
    function.new = Noting
    assert function.digest(message, b"Z") == b"Z" + bytes(message)
    assert max(map(len, pieces)) == 1 << 20


@pytest.mark.parametrize("scalars", [range(25), [1] * 8 + [-1] * 8, [0] * 9])
def test_the_batches_of_a_sum_add_up(monkeypatch, scalars):
    monkeypatch.setattr(sums, "_BATCH", 8)
    assert ecfast.multiscalar_vartime(scalars, [7 * G] * len(scalars)) == 7 * sum(scalars) * G


@pytest.mark.parametrize("allowed", [0, 1])
def test_the_work_is_done_when_threads_cannot_be_had(monkeypatch, allowed):
    start, asked = threading.Thread.start, []

    def start_within_the_cap(thread):
        asked.append(thread)
        if len(asked) > allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_within_the_cap)
    monkeypatch.setattr(encryption, "_ITERATIONS_WRITTEN", 1)
    items = [(KEY.public_key(), KEY.sign(b"m"), message) for message in (b"m", b"n")] * 100
    assert ecfast.verify_many(items, threads=3) == [True, False] * 100
    assert ecfast.load_private_key(KEY.to_pem(password="x"), "x") == KEY
    signer, message = ecfast.eddsa.PrivateKey.generate("Ed25519"), bytes(5 << 20)
    signer.public_key().verify(signer.sign(message), message)
    assert len(asked) >= 5 + allowed
