# SPDX-License-Identifier: MPL-2.0
"""The everyday commands, each run as a process."""

import base64
import json
import os
import stat
import subprocess
import sys
from importlib import metadata

import pytest

import ecfast
from ecfast import PrivateKey, load_private_key, load_public_key, sm2
from package.openssl import openssl

KEY, PEER = PrivateKey.from_int("K-233", 5), PrivateKey.from_int("K-233", 7)
SM2_KEY = PrivateKey.from_int("SM2", 5)
MESSAGE = bytes(range(256)) * 5000  # More than one chunk.
SIGNATURE = KEY.sign(MESSAGE)
ECFAST = [sys.executable, "-m", "ecfast"]
FILES = {
    "key": KEY.to_pem(),
    "public": KEY.public_key().to_pem(),
    "peer": PEER.public_key().to_der(),
    "locked": openssl("pkey -aes256 -passout pass:sécret", stdin=KEY.to_pem()),
    "sm2": SM2_KEY.to_pem(),
    "message": MESSAGE,
    "signature": SIGNATURE,
    "latin": "sécret".encode("latin-1"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path


def run(words, stdin=b"", stdout=subprocess.PIPE):
    """A session of its own leaves the command no terminal to ask at."""
    options = {
        "stdout": stdout,
        "stderr": subprocess.PIPE,
        "start_new_session": True,
        "umask": 0o22,
    }
    return subprocess.run([*ECFAST, *words.split(" ")], input=stdin, timeout=60, **options)


def output(words, stdin=b""):
    result = run(words, stdin)
    assert (result.returncode, result.stderr) == (0, b"")
    return result.stdout


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_the_version():
    assert output("--version").decode() == f"ecfast {metadata.version('ecfast')}\n"


def test_curves():
    names = [curve.name for curve in ecfast.curves()]
    assert [line.split()[0] for line in output("curves").decode().splitlines()] == ["name", *names]
    rows = {row["name"]: row for row in json.loads(output("curves --json"))}
    assert list(rows) == names
    assert rows["sect233k1"] == {
        "name": "sect233k1",
        "aliases": ["K-233"],
        "field": "binary",
        "bits": 232,
        "cofactor": 4,
        "backend": KEY.curve.backend,
        "oid": "1.3.132.0.26",
    }


@pytest.mark.parametrize(
    ("options", "name", "start"),
    [
        ("", "secp256r1", b"-----BEGIN PRIVATE KEY-----"),
        (" --curve p384 --format der --explicit", "secp384r1", b"\x30\x82"),
        (" --curve secp256k1 --format jwk", "secp256k1", b'{"kty": "EC"'),
    ],
)
def test_keygen_into_pubkey(options, name, start):
    data = output(f"keygen{options}")
    key = load_private_key(data)
    assert (key.curve.name, data[: len(start)]) == (name, start)
    assert output("pubkey", data) == key.public_key().to_pem()


def test_the_formats_of_a_public_key():
    public = KEY.public_key()
    der = output("pubkey public --format der --compressed --explicit")
    assert der == public.to_der(compressed=True, explicit=True)
    assert output("pubkey key --format point").decode() == f"{public.to_bytes().hex()}\n"


def test_secrets_are_for_the_owner_only(folder):
    output("keygen -o new")
    output("derive -k key -p peer -o secret")
    output("keygen -o public --force")
    with (folder / "redirected").open("wb") as file:
        assert run("keygen", stdout=file).returncode == 0
    output("pubkey new -o open")
    assert {mode(folder / name) for name in ("new", "secret", "public", "redirected")} == {0o600}
    assert mode(folder / "open") == 0o644
    assert load_private_key((folder / "public").read_bytes())


def test_force_follows_a_link_and_leaves_a_pipe_in_place(folder):
    (folder / "link").symlink_to("signature")
    output("pubkey key -o link --force")
    assert load_public_key((folder / "signature").read_bytes()) == KEY.public_key()
    assert output("pubkey key -o /dev/stdout") == FILES["public"]


def test_signing():
    assert output("sign -k key message") == output("sign -k key", MESSAGE) == SIGNATURE
    assert output("sign -k - message --encoding base64", FILES["key"]).strip() == base64.b64encode(
        SIGNATURE
    )
    options = "--hash SHA-512 --format raw --low-s"
    raw = output(f"sign -k key message {options}")
    assert raw == KEY.sign(MESSAGE, hash="sha512", format="raw", low_s=True)
    assert output(f"verify -k key -s - message {options}", raw) == b"good signature\n"
    randomised = output("sign -k key message --extra-entropy")
    KEY.public_key().verify(randomised, MESSAGE)
    assert randomised != SIGNATURE


def test_sm2():
    signature = output("sign -k sm2 message --scheme sm2 --id me")
    assert signature == sm2.sign(SM2_KEY, MESSAGE, id=b"me")
    signature = sm2.sign(SM2_KEY, MESSAGE)
    output("verify -k sm2 -s - message --scheme sm2", signature)
    assert b"assuming ECDSA" in run("verify -k sm2 -s - message --scheme ecdsa", signature).stderr


@pytest.mark.parametrize(
    "saved",
    [
        SIGNATURE,
        base64.encodebytes(SIGNATURE),
        f"{SIGNATURE.hex()}\r\n".encode("utf-16"),
        f"EC-SHA2-256(message)= {SIGNATURE.hex()}\n".encode(),
        f"{SIGNATURE.hex()} *message\n".encode(),
    ],
    ids=["binary", "base64", "hex", "dgst -hex", "dgst -r"],
)
def test_a_good_signature(saved):
    assert output("verify -k public -s - message", saved) == b"good signature\n"


@pytest.mark.parametrize(
    ("signature", "cause"),
    [
        (PEER.sign(MESSAGE), "does not match"),
        (KEY.sign(MESSAGE, hash="sha512"), "assuming ECDSA with the hash sha256, format 'der'"),
        (KEY.sign(MESSAGE, format="raw"), "needs the format 'raw'"),
        (b"", "is empty"),
    ],
    ids=["other key", "other hash", "raw", "empty"],
)
def test_a_bad_signature(signature, cause):
    result = run("verify -k public -s - message", signature)
    [line] = result.stderr.decode().splitlines()
    assert (result.returncode, result.stdout) == (1, b"")
    assert cause in line


def test_derive():
    assert output("derive -k key", FILES["peer"]) == PEER.exchange(KEY.public_key())
    secret = PEER.exchange(KEY.public_key(), cofactor=True)
    assert output("derive -k key -p peer --cofactor --encoding hex").decode() == f"{secret.hex()}\n"


@pytest.mark.parametrize("content", ["sécret".encode(), "sécret\r\nmore".encode("utf-16")])
def test_a_password_file(content):
    assert output("sign -k locked message --password-file -", content) == SIGNATURE


def test_an_encrypted_key():
    data = output("keygen --password-file -", b"secret\n")
    assert b"ENCRYPTED" in data
    assert load_private_key(data, "secret").curve.name == "secp256r1"


def test_at_a_terminal():
    """The password is asked for and not shown, and the signature is in hex."""
    main, side = os.openpty()
    command = [*ECFAST, "sign", "-k", "locked", "message"]
    streams = {"stdin": side, "stdout": side, "stderr": side}
    with subprocess.Popen(command, start_new_session=True, **streams) as process:
        assert os.read(main, 100) == b"Password: "
        os.write(main, "sécret\n".encode())
    assert process.returncode == 0
    assert os.read(main, 1000).decode().split() == [SIGNATURE.hex()]
    os.close(main)
    os.close(side)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("keygen -o key", "key exists; to replace it, add --force"),
        ("pubkey key -o key --force", "key is also an input"),
        ("keygen -o absent/key", "absent/key: No such file"),
        ("keygen -o /dev/full", "No space left"),
        ("keygen --curve P-385 -o new", "did you mean P-384"),
        ("keygen --format jwk --encrypt", "JWK can be neither encrypted"),
        ("keygen --password-file -", "password is empty"),
        ("keygen --password secret", "unrecognized arguments"),
        ("sign message", "required: -k/--key"),
        ("sign -k -", "only one input can come from stdin"),
        ("sign -k public message -o new", "public: this is a public key"),
        ("sign -k /dev/zero message", "/dev/zero: the input is over the limit of 1 MB"),
        ("sign -k locked message", "needs a password: give --password-file"),
        ("sign -k locked message --password-file public", "locked: the password is wrong"),
        ("sign -k locked message --password-file latin", "must be in UTF-8 or UTF-16"),
        ("sign -k key message --hash sha265", "did you mean"),
        ("sign -k key message --id me", "--id is for --scheme sm2"),
        ("verify -k public -s signature .", "Is a directory"),
        ("verify -k public -s two\nlines\x1b message", r"two\nlines\x1b: No such file"),
        ("verify -k public -s signature message --curve P-256", "sect233k1, not secp256r1"),
        ("derive -k sm2 -p peer", "peer: the key's curve is sect233k1, not SM2"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(words, cause, folder):
    result = run(words)
    [line] = result.stderr.decode().splitlines()
    assert (result.returncode, result.stdout) == (2, b"")
    assert cause in line
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == FILES


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("NIST256p", "secp256r1"),
        ("ECC_NIST_P256", "secp256r1"),
        ("ansip256r1", "secp256r1"),
        ("ecdsa-sha2-nistp384", "secp384r1"),
        ("P-256K", "secp256k1"),
        ("BP-256", "brainpoolP256r1"),
        ("sm2p256v1", "SM2"),
    ],
)
def test_other_tools_spellings_of_a_curve(spelling, name):
    assert load_private_key(output(f"keygen --curve {spelling}")).curve.name == name
