# SPDX-License-Identifier: MPL-2.0
"""A sound file of every format, and what must hold however one is damaged.

Run as a module with a seed, this damages them all under a cap on time and memory.
"""

import base64
import json
import random
import subprocess
import sys
import tempfile
from itertools import islice
from pathlib import Path

import cbor2

import limits
from ecfast import Error, PrivateKey, eddsa, load_private_key, load_public_key, xdh
from ecfast._formats import budget, derivation, openssh
from ecfast._formats.text import MAX_BYTES
from package.openssl import openssl

KEY = PrivateKey.from_int("P-256", int.from_bytes(bytes(range(32)), "big"))
PASSWORD = "secret"
# The whole run needs far less. A reader that is quadratic on 1 MB would take hours.
EDITS_PER_FILE = 150
# What each reader looks for, to be repeated up to the limit of an input.
PIECES = [
    *(b" ", b"\n", b"\\", b'"', b'\\"', b"-", b":", b"a ", b"A", b"#\n", b"@a ", b"[", b'{"a":'),
    *(
        b"-----BEGIN ",
        b"-----BEGIN A-----",
        b"-----END A-----",
        b"a:\\\n",
        b"ssh-",
        b"ssh-a AAAA\n",
    ),
    *(b"---- BEGIN SSH2 PUBLIC KEY ----\n", b"Proc-Type: 4,ENCRYPTED ", b"cert-authority,"),
    *(b"\0", b"\x30\x80", b"\x30\0", b"\x24\x80", b"\4\0", b"\xff", b"\x9f", b"\xa1\1"),
]


def sound_files():
    def from_key(words, key=KEY):
        return openssl(words, stdin=key.to_pem())

    public, locked = KEY.public_key(), f"-passout pass:{PASSWORD}"
    gost = PrivateKey.from_int("id-GostR3410-2001-CryptoPro-A-ParamSet", 5)
    ed = eddsa.PrivateKey.from_bytes("Ed25519", bytes(range(32)))
    explicit = "ec -param_enc explicit -conv_form compressed -outform DER"
    request, pkcs8 = (
        "req -new -subj /CN=test -key /dev/stdin",
        f"pkcs8 -topk8 {locked} -outform DER",
    )
    pkcs12 = f"pkcs12 -export -nocerts -inkey /dev/stdin -iter 2 -name mine {locked}"
    credential = bytes(32) + b"\x41" + bytes(20) + b"\0\3id!" + public.to_cose()
    return {
        "SEC 1": KEY.to_der(format="sec1"),
        "PKCS 8": KEY.to_der(),
        "public": public.to_der(),
        "explicit prime": from_key(explicit),
        "explicit binary": from_key(explicit, PrivateKey.from_int("K-163", 5)),
        "after its curve": openssl("ecparam -name P-256 -outform DER") + KEY.to_der(format="sec1"),
        "GOST": gost.to_der(),
        "GOST public": gost.public_key().to_der(),
        "Ed25519": ed.to_der(),
        "X448 public": xdh.PrivateKey.from_bytes("X448", bytes(56)).public_key().to_der(),
        "certificate": from_key(f"{request} -x509 -outform DER"),
        "request": from_key(f"{request} -outform DER"),
        "PBKDF2": from_key(f"{pkcs8} -iter 2"),
        "scrypt": from_key(f"{pkcs8} -scrypt -scrypt_N 2"),
        "triple DES": from_key(f"{pkcs8} -iter 2 -v1 PBE-SHA1-3DES"),
        "PKCS 12": from_key(pkcs12),
        "PKCS 12, plain": from_key(f"{pkcs12} -nomac -keypbe NONE"),
        "COSE": KEY.to_cose(),
        "COSE set": cbor2.dumps([cbor2.loads(ed.public_key().to_cose())]),
        "attestation": cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": credential}),
        "PEM": KEY.to_pem(),
        "traditional": from_key(f"ec -aes128 {locked}"),
        "UTF-16": public.to_pem().decode().encode("utf-16"),
        "hex": public.to_der().hex().encode(),
        "JWK": json.dumps(KEY.to_jwk()).encode(),
        "JWK set": json.dumps({"keys": [ed.public_key().to_jwk()]}).encode(),
        "OpenSSH": _unwrapped(KEY.to_openssh()),
        "authorized_keys": b'# mine\ncommand="ls",no-pty ' + public.to_openssh(),
        **_from_other_programs(ed),
    }


def _unwrapped(pem):
    return base64.b64decode(b"".join(pem.splitlines()[1:-1]))


def _from_other_programs(key):
    with tempfile.TemporaryDirectory() as folder:

        def ssh_keygen(words):
            return subprocess.check_output(["ssh-keygen", "-q", *words.split()], cwd=folder)

        Path(folder, "key").touch(0o600)
        Path(folder, "key").write_bytes(key.to_openssh())
        Path(folder, "key.pub").write_bytes(key.public_key().to_openssh())
        ssh_keygen("-s key -I me key.pub")
        ssh_keygen(f"-p -a 1 -N {PASSWORD} -f key")
        return {
            "OpenSSH, encrypted": _unwrapped(Path(folder, "key").read_bytes()),
            "OpenSSH certificate": base64.b64decode(
                Path(folder, "key-cert.pub").read_text().split()[1]
            ),
            "RFC 4716": ssh_keygen("-e -f key.pub"),
        }


def lower_the_costs_of_passwords():
    """Within the real limits, one damaged count may rightly take seconds."""
    budget.LIMITS[budget.HASHES], derivation.MAX_SCRYPT_COST, openssh.MAX_ROUNDS = 1000, 1000, 1


def keys_of(data):
    """Only ecfast.Error may come out, in a short line that shows nothing of the key."""
    keys = []
    for load in (lambda: load_private_key(data, PASSWORD), lambda: load_public_key(data)):
        try:
            keys.append(load())
        except Error as error:
            message = str(error)
            assert len(message) < 1000
            assert not any(secret in message for secret in ("0a0b0c0d", r"\x0e\x0f", "\n"))
    return keys


def damaged(sound, rng):
    """Most edits keep the length, so that the damage gets past the outer layer."""
    yield from (sound[:length] for length in range(len(sound)))
    for _ in range(EDITS_PER_FILE):
        content = bytearray(sound)
        for _ in range(rng.randint(1, 3)):
            at, new = rng.randrange(len(sound)), rng.choice([rng.randbytes(1), rng.choice(PIECES)])
            content[at : at + rng.choice([len(new)] * 6 + [0, 1000])] = new
        yield bytes(content)
    for piece in rng.sample(PIECES, 3):
        at = rng.randrange(len(sound))
        yield sound[:at] + piece * ((MAX_BYTES - len(sound)) // len(piece)) + sound[at:]


def main(seed, stride):
    """Of each run of `stride` damaged files, it reads one."""
    rng, files, count = random.Random(seed), sound_files(), 0
    lower_the_costs_of_passwords()
    import resource  # which Windows lacks

    resource.setrlimit(resource.RLIMIT_CPU, (limits.READERS_CPU_SECONDS_FOR_ALL_FILES,) * 2)
    resource.setrlimit(resource.RLIMIT_AS, (limits.READERS_BYTES,) * 2)
    for name, sound in files.items():
        print(name, file=sys.stderr, flush=True)
        assert len(keys_of(sound)) == 1
        for data in islice(damaged(sound, rng), rng.randrange(stride), None, stride):
            keys_of(data)
            count += 1
    for piece in PIECES[::stride]:
        print(piece, file=sys.stderr, flush=True)
        for start in b"", b"-----BEGIN PUBLIC KEY-----\n", b"a line of plain text ":
            assert not keys_of((start + piece * (MAX_BYTES // len(piece)))[:MAX_BYTES])
    print(count)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
