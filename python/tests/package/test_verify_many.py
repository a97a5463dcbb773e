# SPDX-License-Identifier: MPL-2.0
"""`verify_many` gives the verdicts of `verify`, in order."""

import random

import pytest

import ecfast
from ecfast import PrivateKey, verify_many

KEY = PrivateKey.from_int("P-256", 5)


def accepts(public, signature, message, **options):
    try:
        public.verify(signature, message, **options)
    except ecfast.InvalidSignature:
        return False
    return True


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_every_curve_in_one_list(threads):
    cases = []
    for curve in ecfast.curves():
        key = PrivateKey.from_int(curve, 5)
        public, signature = key.public_key(), key.sign(b"m")
        cases += [((public, signature, b"m"), True), ((public, signature, b"n"), False)] * 2
        cases.append(((public, signature[:-1], b"m"), False))
    random.Random(0).shuffle(cases)
    found = verify_many((item for item, _ in cases), threads=threads)
    assert found == [valid for _, valid in cases]
    assert set(map(type, found)) == {bool}


def test_the_options():
    options = {"hash": "sha3_512", "format": "raw"}
    messages = [b"%d" % i for i in range(300)]
    items = [(KEY.public_key(), bytearray(KEY.sign(m, **options)), m) for m in messages]
    assert verify_many(items, **options) == [True] * len(items)
    strict = verify_many(items, low_s=True, **options)
    assert strict == [accepts(*item, low_s=True, **options) for item in items]
    assert set(strict) == {False, True}


def test_short_lists():
    assert verify_many([]) == []
    assert verify_many([(KEY.public_key(), KEY.sign(b""), b"")]) == [True]


def test_a_mistake_is_not_a_bad_signature():
    good = [(KEY.public_key(), KEY.sign(b""), b"")] * 50
    with pytest.raises(TypeError, match="PublicKey, not PrivateKey"):
        verify_many([*good, (KEY, b"", b"")])
    with pytest.raises(ecfast.Error, match="unknown signature format"):
        verify_many(good, format="pem")
    with pytest.raises(ecfast.Error, match="at least 1"):
        verify_many(good, threads=0)
