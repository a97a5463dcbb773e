# SPDX-License-Identifier: MPL-2.0
"""The everyday commands with keys for XDH and EdDSA, each run within this process."""

import json
import stat
from pathlib import Path

import pytest

import ecfast
from ecfast import _catalogue, cli
from ecfast._formats import encryption
from package.montgomery import EDDSA, MODULES, XDH, fixed_key
from package.openssl import openssl

MESSAGE = bytes(range(256)) * 5000  # More than one chunk.


@pytest.fixture
def run(tmp_path, monkeypatch, capfdbinary):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(encryption, "_ITERATIONS_WRITTEN", 10)
    keys = {name: fixed_key(name) for name in MODULES}
    for name, key in (keys | {"P-256": ecfast.PrivateKey.from_int("P-256", 5)}).items():
        Path(f"{name}.key").write_bytes(key.to_pem())
        Path(f"{name}.pub").write_bytes(key.public_key().to_pem())
    Path("zero.pub").write_bytes(ecfast.xdh.PublicKey.from_bytes("X25519", bytes(32)).to_pem())
    Path("message").write_bytes(MESSAGE)
    Path("password").write_text("secret\n")

    def run(words, status=0):
        """Return stdout, or for a failure its one line."""
        assert cli.main(words.split(" ")) == status
        out, error = capfdbinary.readouterr()
        assert (out, error.count(b"\n")) == ((b"", 1) if status else (out, 0))
        return error.decode() if status else out

    return run


@pytest.mark.parametrize("name", MODULES)
def test_keygen_and_pubkey(run, name):
    for options in "--format pem", "--format der", "--format jwk", "--password-file password":
        run(f"keygen --curve {name.lower()} {options} -o key --force")
        assert stat.S_IMODE(Path("key").stat().st_mode) == 0o600
        key = MODULES[name].load_private_key(Path("key").read_bytes(), "secret", algorithm=name)
        assert run("pubkey key --password-file password") == key.public_key().to_pem()
    public = fixed_key(name).public_key()
    assert run(f"pubkey {name}.pub --curve {name} --format der") == public.to_der()
    assert json.loads(run(f"pubkey {name}.key --format jwk")) == public.to_jwk()
    assert run(f"pubkey {name}.key --format point").decode() == public.to_bytes().hex() + "\n"


@pytest.mark.parametrize("name", EDDSA)
@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--format raw", {}),
        ("--context é", {"context": "é".encode()}),
        ("--prehash", {"prehash": True}),
        ("--prehash --context-hex 00ff", {"prehash": True, "context": b"\0\xff"}),
    ],
)
def test_sign_and_verify(run, name, flags, options):
    assert run(f"sign -k {name}.key {flags} message") == fixed_key(name).sign(MESSAGE, **options)
    run(f"sign -k {name}.key {flags} message --encoding base64 -o signature")
    assert run(f"verify -k {name}.pub -s signature {flags} message") == b"good signature\n"
    assert "bad signature" in run(f"verify -k {name}.pub -s signature --context x message", 1)


@pytest.mark.parametrize("name", XDH)
def test_derive(run, name):
    openssl(f"genpkey -algorithm {name} -out key")
    secret = openssl(f"pkeyutl -derive -inkey key -peerkey {name}.pub")
    assert run(f"derive -k key -p {name}.pub") == secret


def test_curves(run):
    rows = json.loads(run("curves --all --json"))
    count = len(built_in := json.loads(run("curves --json")))
    assert rows[:count] == built_in
    assert [(row["name"], row["bits"], row["cofactor"]) for row in rows[count:][:4]] == [
        *(("X25519", 253, 8), ("X448", 446, 4), ("Ed25519", 253, 8), ("Ed448", 446, 4))
    ]
    assert {row["backend"] for row in rows[count + 4 :]} == {None}
    assert {row["name"] for row in rows} > {params.name for params in _catalogue.entries()}
    assert b"\nsecp112r1 " in run("curves --all")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("keygen --curve X448 --explicit", "--explicit does not apply to a key for X448"),
        ("pubkey Ed448.key --compressed", "--compressed does not apply"),
        ("pubkey Ed448.key --explicit", "--explicit does not apply"),
        ("pubkey Ed25519.key --curve X25519", "curve is Ed25519, not X25519"),
        ("pubkey Ed25519.key --curve P-256", "curve is Ed25519, not secp256r1"),
        ("pubkey P-256.key --curve Ed25519", "curve is secp256r1, not Ed25519"),
        *(
            (f"sign -k Ed25519.key message {flag}", f"{flag.split()[0]} ")
            for flag in ("--hash sha512", "--low-s", "--scheme ecdsa", "--id x", "--format der")
        ),
        ("sign -k Ed25519.key message --extra-entropy", "--extra-entropy does not apply"),
        (f"sign -k Ed448.key message --context {'x' * 256}", "at most 255 bytes"),
        ("sign -k Ed448.pub message", "not a private key"),
        ("sign -k P-256.key message --prehash", "--prehash does not apply"),
        ("verify -k P-256.key -s password message --context x", "--context does not apply"),
        ("verify -k Ed448.pub -s password message --low-s", "--low-s does not apply"),
        ("sign -k X25519.key message", "only agrees on secrets"),
        ("verify -k X25519.pub -s password message", "only agrees on secrets"),
        ("derive -k Ed25519.key -p Ed25519.pub", "only signs"),
        ("derive -k X25519.key -p X25519.pub --cofactor", "--cofactor does not apply"),
        ("derive -k X25519.key -p X448.pub", "X448.pub: the key's curve is X448, not X25519"),
        ("derive -k X25519.key -p P-256.pub", "curve is secp256r1, not X25519"),
        ("derive -k P-256.key -p X25519.pub", "curve is X25519, not secp256r1"),
        ("derive -k X25519.key -p zero.pub", "zero.pub: the secret would be all zeros"),
    ],
    ids=lambda value: value[:50],
)
def test_what_does_not_apply_is_refused(run, words, cause):
    assert cause in run(words, 2)
