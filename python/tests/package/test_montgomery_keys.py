# SPDX-License-Identifier: MPL-2.0
"""The keys of `xdh` and `eddsa`: as objects, in files, and with OpenSSL and `cryptography`."""

import base64
import copy
import json
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography_vectors import open_vector_file

import ecfast
from ecfast import InvalidKey, InvalidPoint, InvalidSignature, UnknownCurve, eddsa, xdh
from ecfast._base import threads
from ecfast._formats import encryption
from package.montgomery import EDDSA, KEY_BYTES, MODULES, XDH, fixed_key
from package.openssl import openssl
from this_cpu import best_backend

for_each = pytest.mark.parametrize(("name", "module"), MODULES.items(), ids=list(MODULES))
ED, X = fixed_key("Ed25519"), fixed_key("X25519")
P256 = ecfast.PrivateKey.from_int("P-256", 5)


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(encryption, "_ITERATIONS_WRITTEN", 10)


def element(tag, *parts):
    content = b"".join(parts)
    return bytes([tag, *[0x81] * (len(content) > 127), len(content)]) + content


def identifier(key, parameters=b""):
    return element(0x30, key.public_key().to_der()[4:9], parameters)


def pkcs8(key, *more, version=0, parameters=b"", inner=None):
    inner = element(4, element(4, key.to_bytes()) if inner is None else inner)
    return element(0x30, bytes([2, 1, version]), identifier(key, parameters), inner, *more)


def stored(key):
    return element(0x81, b"\0", key.public_key().to_bytes())


@for_each
def test_files_are_those_of_openssl(name, module):
    pem = openssl(f"genpkey -algorithm {name}")
    key = module.load_private_key(pem, algorithm=name)
    public = key.public_key()
    assert (key.algorithm, public.algorithm, key.to_pem()) == (name, name, pem)
    assert key.to_der() == openssl("pkey -outform DER", stdin=pem)
    assert public.to_pem() == openssl("pkey -pubout", stdin=pem)
    assert public.to_der() == openssl("pkey -pubout -outform DER", stdin=pem)
    assert module.load_public_key(public.to_pem()) == public
    assert module.load_private_key(openssl("pkey -text", stdin=pem)) == key

    ours = module.PrivateKey.generate(name)
    assert openssl("pkey -pubout", stdin=ours.to_pem()) == ours.public_key().to_pem()


@for_each
def test_passwords_with_openssl(name, module):
    key = fixed_key(name)
    assert openssl("pkey -passin pass:é", stdin=key.to_pem(password="é")) == key.to_pem()
    locked = openssl("pkey -aes256 -passout pass:é", stdin=key.to_pem())
    assert module.load_private_key(locked, "é") == key
    for password, cause in (None, "no password was given"), ("e", "password is wrong"):
        with pytest.raises(InvalidKey, match=cause):
            module.load_private_key(locked, password)


@pytest.mark.parametrize("name", XDH)
def test_secrets_with_openssl_and_cryptography(name):
    theirs, ours = openssl(f"genpkey -algorithm {name}"), xdh.PrivateKey.generate(name)
    Path("key").write_bytes(theirs)
    Path("peer").write_bytes(ours.public_key().to_pem())
    peer = xdh.load_public_key(openssl("pkey -pubout", stdin=theirs))
    secret = ours.exchange(peer)
    assert secret == openssl("pkeyutl -derive -inkey key -peerkey peer")
    assert secret == ours.to_cryptography().exchange(peer.to_cryptography())


@pytest.mark.parametrize("name", EDDSA)
def test_signatures_and_certificates_with_openssl(name):
    key, message = fixed_key(name), bytes(range(256)) * 3
    files = {"key": key.to_pem(), "message": message, "signature": key.sign(message)}
    for file, content in files.items():
        Path(file).write_bytes(content)
    theirs = openssl("pkeyutl -sign -rawin -inkey key -in message")
    assert theirs == files["signature"]
    key.public_key().verify(theirs, message)
    assert b"Success" in openssl("pkeyutl -verify -rawin -inkey key -in message -sigfile signature")
    for form in ("", " -x509", " -x509 -outform DER"):
        signed = openssl(f"req -new -key key -subj /CN=me{form}")
        assert eddsa.load_public_key(signed) == key.public_key()


def test_the_x25519_certificate_of_rfc_8410():
    """Its key is Alice's, from RFC 7748."""
    with open_vector_file("x509/ed25519/ed25519-rfc8410.pem", "rb") as file:
        assert xdh.load_public_key(file.read()).to_bytes().hex().startswith("8520f0098930a754")


@for_each
def test_keys_of_cryptography(name, module):
    key = fixed_key(name)
    theirs = serialization.load_der_private_key(key.to_der(), None)
    assert module.PrivateKey.from_cryptography(theirs).to_bytes() == key.to_bytes()
    assert module.PublicKey.from_cryptography(theirs.public_key()) == key.public_key()
    assert key.to_cryptography().public_key() == theirs.public_key()
    assert key.public_key().to_cryptography() == theirs.public_key()
    other = (X if module is eddsa else ED).to_cryptography()
    for wrong in other, theirs.public_key():
        with pytest.raises(TypeError, match=f"expected an .*{name}PrivateKey"):
            module.PrivateKey.from_cryptography(wrong)


@pytest.mark.parametrize("name", EDDSA)
def test_a_long_message_is_signed_while_the_caller_waits(name):
    key, message = fixed_key(name), bytearray(b"m" * (threads._MOST_BYTES_UNINTERRUPTED + 1))
    with mock.patch.object(threads, "interruptibly", wraps=threads.interruptibly) as spy:
        signature = key.sign(message)
        key.public_key().verify(signature, message)
    assert spy.call_count == 2
    assert signature == key.to_cryptography().sign(bytes(message))


def test_a_buffer_that_changes_during_the_call_is_signed_as_it_was(monkeypatch):
    message, expected, sign = bytearray(b"message"), ED.sign(b"message"), ED._core.eddsa_sign

    def change_and_sign(*inputs):
        message[0] ^= 1
        return sign(*inputs)

    monkeypatch.setattr(ED._core, "eddsa_sign", change_and_sign)
    assert ED.sign(memoryview(message).toreadonly()) == expected


def test_the_jwk_of_rfc_8037():
    """Appendix A, by Liusvaara."""
    public = {"kty": "OKP", "crv": "Ed25519", "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo"}
    private = public | {"d": "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A"}
    key = eddsa.load_private_key(private)
    assert key.to_bytes().hex().startswith("9d61b19deffd5a60")
    assert (key.to_jwk(), key.public_key().to_jwk()) == (private, public)


@for_each
def test_files_as_people_save_them(name, module):
    """The key starts and ends with a zero, which must not be dropped as a number's would be."""
    key = module.PrivateKey.from_bytes(name, b"\0" + b"k" * (KEY_BYTES[name] - 2) + b"\0")
    for each, load in (key, module.load_private_key), (key.public_key(), module.load_public_key):
        pem, der, jwk = each.to_pem().decode(), each.to_der(), each.to_jwk()
        forms = [
            *(pem.replace("\n", "\r\n").encode("utf-16"), pem.encode("utf-8-sig"), pem.strip()),
            *(f"My key\n\n{pem}", json.dumps({"key": pem}), pem.replace("\n", " ")),
            *(bytearray(der), der + b"\n", der.hex(":"), base64.b64encode(der)),
            *(jwk, json.dumps(jwk, indent=1), {"keys": [jwk | {"use": "sig"}]}),
        ]
        assert {load(form).to_bytes() for form in forms} == {each.to_bytes()}


@for_each
def test_the_forms_of_pkcs8(name, module):
    key, attributes = fixed_key(name), element(0xA0, element(0x30, b"\6\1\x2a", element(0x31)))
    assert pkcs8(key) == key.to_der()
    second = pkcs8(key, attributes, stored(key), version=1)
    forms = [
        *(second, pkcs8(key, stored(key), version=1), pkcs8(key, attributes)),
        *(pkcs8(key, parameters=b"\5\0"), pkcs8(key, inner=key.to_bytes())),
        encryption.encrypt(second, "x"),
    ]
    assert {module.load_private_key(form, "x").to_der() for form in forms} == {key.to_der()}
    other = fixed_key(name, 9)
    for form in pkcs8(key, stored(other), version=1), key.to_jwk() | {"x": other.to_jwk()["x"]}:
        with pytest.raises(InvalidKey, match="stored public key does not match"):
            module.load_private_key(form)


@pytest.mark.parametrize("key", [P256, X, ED], ids=repr)
@pytest.mark.parametrize("form", ["to_pem", "to_jwk"])
def test_the_packages_loaders_read_any_kind_and_a_modules_only_its_own(key, form):
    home = MODULES.get(getattr(key, "algorithm", None), ecfast)
    for each, loader in (key, "load_private_key"), (key.public_key(), "load_public_key"):
        data = getattr(each, form)()
        assert getattr(ecfast, loader)(data) == getattr(home, loader)(data) == each
        for module in {xdh, eddsa} - {home}:
            with pytest.raises(InvalidKey, match=f"read it with ecfast.{loader}$"):
                getattr(module, loader)(data)


@pytest.mark.parametrize("key", [P256, X, ED], ids=repr)
def test_a_name_holds_a_loader_to_one_kind(key):
    own = getattr(key, "algorithm", "P-256")
    assert ecfast.load_private_key(key.to_pem(), curve=own) == key
    for other in {"P-256", "X25519", "Ed25519"} - {own}:
        with pytest.raises(InvalidKey, match="the key's curve is"):
            ecfast.load_public_key(key.public_key().to_pem(), curve=other)


@for_each
def test_a_name_points_to_its_module(name, module):
    for call in {ecfast.curve, *(each.PrivateKey.generate for each in (ecfast, xdh, eddsa))}:
        if call != module.PrivateKey.generate:
            with pytest.raises(UnknownCurve, match=f"{name} is .*in {module.__name__}$"):
                call(name.lower())


@pytest.mark.parametrize("name", ["x-25519", "Curve25519", "1.3.101.110"])
def test_other_spellings(name):
    assert xdh.PrivateKey.from_bytes(name, X.to_bytes()) == X


SHIFTED = element(0x30, identifier(X), element(3, b"\1", b"\2" * 32))
REFUSED = [
    (lambda: eddsa.load_private_key(ED.public_key().to_pem()), InvalidKey, "is a public key"),
    (lambda: eddsa.load_public_key(ED.to_pem()), InvalidKey, "is a private key"),
    (lambda: eddsa.load_private_key(ED.to_pem(), algorithm="Ed448"), InvalidKey, "not Ed448"),
    (lambda: xdh.load_public_key(X.public_key().to_der(), algorithm="X448"), InvalidKey, "X448"),
    (lambda: xdh.load_private_key(pkcs8(X, parameters=b"\2\1\0")), InvalidKey, "takes none"),
    (lambda: xdh.load_private_key(pkcs8(X, inner=b"\4\1k")), InvalidKey, "32 bytes, not 1"),
    (lambda: xdh.load_private_key(pkcs8(X, inner=b"k")), InvalidKey, "damaged"),
    (lambda: xdh.load_public_key(SHIFTED), InvalidKey, "whole bytes"),
    (lambda: xdh.load_private_key(X.to_jwk() | {"crv": "P-256"}), InvalidKey, "'crv' of this OKP"),
    (lambda: eddsa.load_public_key("ssh-ed25519 AAAAC3 me"), InvalidKey, "SSH key is damaged"),
    (lambda: eddsa.PrivateKey.from_bytes("Ed25519", bytes(64)), InvalidKey, "the first half"),
    (lambda: xdh.PublicKey.from_bytes("X448", bytes(32)), InvalidPoint, "56 bytes, not 32"),
    (lambda: X.exchange(fixed_key("X448").public_key()), InvalidKey, "for X448, not X25519"),
    (lambda: X.exchange(ED.public_key()), TypeError, "not ecfast.eddsa.PublicKey"),
    (lambda: X.exchange(P256.public_key()), TypeError, "xdh.PublicKey, not ecfast.PublicKey"),
    (lambda: P256.exchange(X.public_key()), TypeError, "not ecfast.xdh.PublicKey"),
    (lambda: ED.sign("text"), TypeError, "must be encoded"),
    (lambda: ED.sign(b"", context=bytes(256)), ecfast.Error, "at most 255 bytes"),
    (lambda: ED.sign_digest(bytes(32)), ecfast.Error, "must be 64 bytes"),
    (lambda: ED.public_key().verify(ED.sign(b"") + b"\0", b""), InvalidSignature, "not 65"),
    (lambda: xdh.PrivateKey(), TypeError, "made by PrivateKey.generate"),
    (lambda: pickle.dumps(ED), TypeError, "to_der"),
]


@pytest.mark.parametrize(("call", "error", "cause"), REFUSED, ids=[row[2] for row in REFUSED])
def test_a_refusal_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


@for_each
def test_keys_are_values(name, module):
    key, public = fixed_key(name), fixed_key(name).public_key()
    assert len({key, fixed_key(name), public, key.public_key(), fixed_key(name, 9)}) == 3
    assert copy.copy(key) is copy.deepcopy(key) is key
    assert pickle.loads(pickle.dumps(public)) == public
    assert repr(key) == f"<{module.__name__}.PrivateKey {name}>"
    assert public.to_bytes().hex() in repr(public)
    assert len({module.PrivateKey.generate(name).to_bytes()[-8:] for _ in range(9)}) == 9
    for attribute in "algorithm", "other":
        with pytest.raises(AttributeError):
            setattr(key, attribute, "X448")


def test_the_same_bytes_for_two_algorithms_are_two_keys():
    assert xdh.PublicKey.from_bytes("X25519", ED.public_key().to_bytes()) != ED.public_key()


def test_a_fault_or_a_lack_of_randomness_raises(monkeypatch):
    lib = ED._core._lib
    faulty = mock.Mock(ECFAST_FAULT=lib.ECFAST_FAULT, ECFAST_NO_RANDOMNESS=lib.ECFAST_NO_RANDOMNESS)
    for function in "xdh_public_key", "xdh", "eddsa_prepare", "eddsa_sign_prepared":
        getattr(faulty, f"ecfast_{function}").return_value = lib.ECFAST_FAULT
    faulty.ecfast_host_random.return_value = lib.ECFAST_NO_RANDOMNESS
    monkeypatch.setattr(ED._core, "_lib", faulty)
    making = (lambda: fixed_key("X25519"), lambda: fixed_key("Ed25519"))
    for call in *making, lambda: ED.sign(b""), lambda: X.exchange(X.public_key()):
        with pytest.raises(RuntimeError, match="withheld"):
            call()
    with pytest.raises(OSError, match="no randomness"):
        xdh.PrivateKey.generate("X25519")


def test_one_key_in_many_threads():
    start = threading.Barrier(4)

    def work(_):
        start.wait()
        return [(ED.sign(b"m", context=bytes([i])), X.exchange(X.public_key())) for i in range(99)]

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(work, range(4))
    assert others == [first] * 3


def test_the_back_end_can_be_chosen():
    assert ED.backend == X.public_key().backend == best_backend("Curve25519")
    script = "import ecfast; print(ecfast.eddsa.PrivateKey.generate('Ed448').backend)"
    environment = os.environ | {"ECFAST_BACKEND": "portable"}
    shown = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert shown == b"portable64\n"
