# SPDX-License-Identifier: MPL-2.0
"""OpenSSH, PKCS #12, COSE and sets of keys, with the programs that write and read them."""

import base64
import json
import subprocess
import sys

import cbor2
import pytest

from ecfast import Error, InvalidKey, PrivateKey, eddsa, load_private_key, load_public_key, xdh
from ecfast._formats import asn1
from ecfast.cli import main
from package.openssl import openssl

KEY, OTHER = PrivateKey.from_int("P-256", 0xC0FFEE), PrivateKey.from_int("P-384", 7)
PUBLIC = KEY.public_key()
ED_KEY = eddsa.PrivateKey.from_bytes("Ed25519", bytes(range(32)))
X, Y = PUBLIC.to_bytes()[1:33], PUBLIC.to_bytes()[33:]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def ssh_keygen(*words):
    return subprocess.check_output(["ssh-keygen", "-q", *words], stdin=subprocess.DEVNULL)


@pytest.mark.parametrize(
    ("options", "password"),
    [
        ("-t ecdsa -b 256", ""),
        ("-t ecdsa -b 384 -a 2", "sécret"),
        ("-t ecdsa -b 521 -a 2 -Z aes256-gcm@openssh.com", "sécret"),
        ("-t ed25519 -a 2 -Z aes256-cbc", "sécret"),
    ],
)
def test_openssh_goes_both_ways(folder, options, password):
    module = eddsa if "ed25519" in options else sys.modules["ecfast"]
    ssh_keygen(*options.split(), "-N", password, "-C", "é: mine", "-f", "key")
    data, line = (folder / "key").read_bytes(), (folder / "key.pub").read_text()
    key = module.load_private_key(data.replace(b"\n", b"\r\n"), password or None)
    public = key.public_key()
    assert line.encode().startswith(public.to_openssh().rstrip())

    ssh_keygen("-s", "key", "-P", password, "-I", "me", "key.pub")
    for form in (
        line,
        line.encode("utf-16"),
        line.split()[1],
        f'# mine\ncommand="ls -l",no-pty {line}',
        f"|1|c2FsdA==|aGFzaA== {line}",
        ssh_keygen("-e", "-f", "key.pub").replace(b"Comment: ", b"Comment: in two \\\nlines"),
        (folder / "key-cert.pub").read_bytes(),
    ):
        assert module.load_public_key(form) == public

    (folder / "key").write_bytes(key.to_openssh(password=password or None))
    assert ssh_keygen("-y", "-P", password, "-f", "key") == public.to_openssh()
    if password:
        for given, message in (None, "no password was given"), ("other", "password is wrong"):
            with pytest.raises(InvalidKey, match=message):
                module.load_private_key(data, given)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-t rsa -b 1024", "RSA or DSA key for SSH"),
        ("-t ecdsa -a 1 -Z aes128-ctr", "-Z aes256-ctr"),
    ],
)
def test_an_openssh_key_that_is_refused(folder, options, message):
    ssh_keygen(*options.split(), "-N", "secret", "-f", "key")
    with pytest.raises(InvalidKey, match=message):
        load_private_key((folder / "key").read_bytes(), "secret")


def test_the_rounds_of_openssh_have_a_limit(folder):
    ssh_keygen("-t", "ecdsa", "-a", "3", "-N", "secret", "-f", "key")
    data = base64.b64decode("".join((folder / "key").read_text().splitlines()[1:-1]))
    with pytest.raises(InvalidKey, match="more than 1024 rounds"):
        load_private_key(data.replace(b"\0\0\0\3\0\0\0\1", b"\0\0\4\1\0\0\0\1", 1), "secret")


def test_an_ssh_file_with_several_keys_or_for_another_module():
    with pytest.raises(InvalidKey, match="has 2 public keys"):
        load_public_key(PUBLIC.to_openssh() + OTHER.public_key().to_openssh())
    with pytest.raises(InvalidKey, match=r"ecfast\.eddsa\.load_private_key"):
        load_private_key(ED_KEY.to_openssh())
    with pytest.raises(Error, match="OpenSSH has no keys for secp256k1"):
        PrivateKey.generate("secp256k1").to_openssh()


@pytest.mark.parametrize("package", ["bcrypt", "cryptography"])
def test_a_missing_package_is_named(monkeypatch, package):
    for name in [package, *(each for each in sys.modules if each.startswith(f"{package}."))]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(Error, match=f"run `pip install '{package}>="):
        KEY.to_openssh(password="secret")


def pfx(folder, key, options, password="sécret"):
    (folder / "key").write_bytes(key.to_pem())
    openssl("req -new -x509 -subj /CN=test -key key -out certificate")
    return openssl(f"pkcs12 -export -inkey key -in certificate -passout pass:{password} {options}")


@pytest.mark.parametrize(
    "options",
    [
        "",
        "-legacy",
        "-legacy -keypbe PBE-SHA1-RC2-40 -nomaciter",
        "-keypbe PBE-SHA1-2DES -macalg sha512",
        "-keypbe NONE -certpbe NONE",
        "-keypbe sm4-cbc -macalg sm3",
        "-nomac",
    ],
)
def test_pkcs12_from_openssl(folder, options):
    data = pfx(folder, KEY, options)
    assert (
        load_private_key(data, "sécret")
        == load_private_key(base64.b64encode(data), "sécret".encode())
        == KEY
    )
    for password, message in (None, "no password was given"), ("secret", "password is wrong"):
        with pytest.raises(InvalidKey, match=message):
            load_private_key(data, password)


@pytest.mark.parametrize("options", ["", "-legacy"])
def test_pkcs12_with_no_password_on_any_curve(folder, options):
    for key in PrivateKey.generate("K-283"), PrivateKey.generate("SM2"):
        assert load_private_key(pfx(folder, key, options, "")) == key
    assert eddsa.load_private_key(pfx(folder, ED_KEY, options, ""), "") == ED_KEY


def test_pkcs12_that_is_refused(folder):
    data = pfx(folder, KEY, "")
    record = asn1.match(data, asn1.PFX)
    record["mac"]["iterations"] = 5_000_001
    for damaged, message in [
        (data[:200] + bytes([data[200] ^ 1]) + data[201:], "PKCS #12 file is damaged"),
        (data[:-9], "ASN.1 in the PKCS #12 file"),
        (asn1.write(record, asn1.PFX), "iterations are outside"),
        (pfx(folder, KEY, "-nokeys"), "shows no private key"),
    ]:
        with pytest.raises(InvalidKey, match=message):
            load_private_key(damaged, "sécret")


def test_cose_is_written_in_the_order_of_ctap2():
    assert (
        PUBLIC.to_cose(algorithm=-7)
        == bytes.fromhex("a5010203262001215820") + X + b"\x22\x58\x20" + Y
    )
    assert cbor2.loads(KEY.to_cose()) == {1: 2, -1: 1, -2: X, -3: Y, -4: KEY.to_bytes()}
    assert cbor2.loads(ED_KEY.public_key().to_cose()) == {
        1: 1,
        -1: 6,
        -2: ED_KEY.public_key().to_bytes(),
    }
    with pytest.raises(Error, match="COSE has no number for secp224r1"):
        PrivateKey.generate("P-224").to_cose()


@pytest.mark.parametrize(
    "name", ["P-384", "P-521", "secp256k1", "brainpoolP256r1", "X25519", "X448", "Ed448"]
)
def test_cose_comes_back(name):
    module = {"X": xdh, "E": eddsa}.get(name[0], sys.modules["ecfast"])
    key = module.PrivateKey.generate(name)
    assert module.load_private_key(key.to_cose()) == key
    assert module.load_public_key(key.public_key().to_cose().hex()) == key.public_key()


AUTHENTICATOR_DATA = bytes(32) + b"\xc1" + bytes(20) + b"\0\3id!" + PUBLIC.to_cose() + b"\xa0"


@pytest.mark.parametrize(
    "data",
    [
        {1: 2, -1: 1, -2: X, -3: Y},
        cbor2.dumps({-3: bool(Y[-1] & 1), -2: X, -1: 1, 1: 2, 4: [2]}),
        cbor2.dumps([{1: 2, -1: 1, -2: X, -3: Y}]),
        base64.urlsafe_b64encode(PUBLIC.to_cose()).rstrip(b"="),
        AUTHENTICATOR_DATA,
        cbor2.dumps({"fmt": "none", "attStmt": {}, "authData": AUTHENTICATOR_DATA}),
    ],
)
def test_the_same_cose_key(data):
    assert load_public_key(data) == PUBLIC


def test_a_private_cose_key_needs_no_point():
    assert load_private_key(cbor2.dumps({1: 2, -1: 1, -4: KEY.to_bytes()})) == KEY


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (PUBLIC.to_cose()[:-1], "COSE key is damaged or cut short"),
        (PUBLIC.to_cose() + b"\0", "other data follows"),
        (
            cbor2.dumps({1: 2, -1: 1, -2: X, -3: Y, 9: cbor2.CBORTag(35, "a*")}),
            "COSE key is damaged",
        ),
        (cbor2.dumps({1: 3, -1: X, -2: b"\3"}), "an RSA key"),
        (cbor2.dumps({1: 2, -1: 6, -2: X}), "curve of this COSE key is none of secp256r1"),
        (cbor2.dumps({1: 2, -1: 1, -2: X}), r"no usable y \(label -3\)"),
    ],
)
def test_a_cose_key_that_is_refused(data, message):
    with pytest.raises(InvalidKey, match=message):
        load_public_key(data)


JWK_SET = {
    "keys": [
        {"kty": "RSA", "kid": "a", "n": "AQAB", "e": "AQAB"},
        PUBLIC.to_jwk() | {"kid": "a"},
        OTHER.to_jwk() | {"kid": "é"},
        ED_KEY.public_key().to_jwk() | {"kid": "ed"},
    ]
}


def test_a_key_is_chosen_by_its_kid():
    assert load_public_key(json.dumps(JWK_SET), kid="a") == PUBLIC
    assert load_private_key(JWK_SET, kid="é".encode()) == OTHER
    assert eddsa.load_public_key(JWK_SET, kid="ed") == ED_KEY.public_key()
    keys = [cbor2.loads(key.to_cose()) | {2: kid} for key, kid in [(KEY, b"\xff"), (OTHER, b"b")]]
    assert [load_private_key(cbor2.dumps(keys), kid=kid) for kid in (b"\xff", "b")] == [KEY, OTHER]


@pytest.mark.parametrize(
    ("data", "kid", "message"),
    [
        (JWK_SET, None, "4 entries; .* by its kid: 'a', 'a', 'é', 'ed'"),
        (JWK_SET, "b", "no JWK here has the kid 'b'; there are 'a'"),
        ({"keys": JWK_SET["keys"] * 2}, "a", "2 keys of this set have the kid 'a'"),
        (PUBLIC.to_jwk(), "a", "no key has one"),
        (PUBLIC.to_pem(), "a", "this file is neither"),
    ],
)
def test_a_kid_that_picks_no_one_key(data, kid, message):
    with pytest.raises(InvalidKey, match=message):
        load_public_key(data, kid=kid)


def test_the_commands(folder, capfdbinary):
    def run(words, status=0):
        assert main(words.split()) == status
        return capfdbinary.readouterr()[bool(status)]

    (folder / "set").write_text(json.dumps(JWK_SET))
    assert run("pubkey set --kid a --format openssh") == PUBLIC.to_openssh()
    assert run("pubkey set --kid ed --format cose") == ED_KEY.public_key().to_cose()
    run("keygen --curve Ed25519 --format openssh -o key")
    assert ssh_keygen("-y", "-f", "key") == run("pubkey key --format openssh")
    run("pubkey key --format point -o bare")
    run("sign -k key set -o signature")
    assert run("verify -k bare --curve Ed25519 -s signature set") == b"good signature\n"
    assert b"whether it is private or public" in run("pubkey bare --curve Ed25519", 2)
    assert b"OpenSSH has no keys for X25519" in run("keygen --curve X25519 --format openssh", 2)
