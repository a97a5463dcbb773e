# SPDX-License-Identifier: MPL-2.0
"""Keys, signatures and secrets go both ways between ecfast and OpenSSL."""

import itertools
import re

import pytest

import ecfast
from ecfast import PrivateKey, gen, load_private_key, load_public_key, sm2
from outside_tools import stock_engine
from package.openssl import openssl, openssl_names

SHARED = [name for name in gen.BUILT_IN if name in openssl_names()]
PRIVATE_FORMS = [
    "pkey",
    "pkey -text",
    "pkey -outform DER",
    "ec",
    "pkcs8 -topk8 -nocrypt -outform DER",
    "ec -no_public",
    "ec -conv_form compressed",
    "ec -conv_form hybrid -param_enc explicit -outform DER",
]
PUBLIC_FORMS = [
    "pkey -pubout",
    "pkey -pubout -outform DER",
    "ec -pubout -conv_form compressed -param_enc explicit",
    "ec -pubout -conv_form hybrid",
]
ENCRYPTED_FORMS = ["pkey -aes256", "pkcs8 -topk8 -scrypt -scrypt_N 16", "ec -aes128"]
MORE_ENCRYPTED_FORMS = [
    "pkcs8 -topk8 -scrypt -outform DER",
    "pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA1",
    "pkcs8 -topk8 -v2 aes192 -v2prf hmacWithSHA512",
    "pkcs8 -topk8 -v2 aes128 -v2prf hmacWithSHA384 -noiter",
    "pkcs8 -topk8 -v2 sm4 -v2prf hmacWithSHA224",
    "ec -des3",
    "ec -aes192",
    "ec -aes256",
]


class Theirs:
    """A key that OpenSSL made, and what its own printout says that the key is."""

    def __init__(self, name, folder):
        self.pem = openssl(f"ecparam -genkey -name {openssl_names()[name]}")
        self.path = folder / "theirs.pem"
        self.path.write_bytes(self.pem)
        digits = re.search(rb"priv:(.*)pub:", self.convert("pkey -text -noout"), re.DOTALL)[1]
        self.key = PrivateKey.from_int(name, int(re.sub(rb"\W", b"", digits), 16))
        self.public = self.key.public_key()

    def convert(self, words):
        return openssl(words, "-in", self.path)


@pytest.fixture(scope="module", params=SHARED)
def theirs(request, tmp_path_factory):
    return Theirs(request.param, tmp_path_factory.mktemp("openssl"))


def test_openssl_knows_all_but_the_gost_and_edwards_curves():
    unknown = set(gen.BUILT_IN) - set(SHARED)
    assert all(name.startswith(("id-", "Wei", "MDCurve")) for name in unknown)


def test_each_form_loads(theirs):
    assert load_private_key(theirs.pem) == theirs.key
    for form in PRIVATE_FORMS:
        assert load_private_key(theirs.convert(form)) == theirs.key, form
    for form in ENCRYPTED_FORMS:
        data = theirs.convert(f"{form} -passout pass:secret")
        assert load_private_key(data, b"secret") == theirs.key, form
    for form in PUBLIC_FORMS:
        assert load_public_key(theirs.convert(form)) == theirs.public, form
    certificate = openssl("req -new -x509 -subj /CN=test -key", theirs.path)
    assert load_public_key(certificate) == theirs.public


def test_our_files_are_openssls_own(theirs):
    key, public = theirs.key, theirs.public
    assert key.to_pem() == theirs.convert("pkey")
    assert key.to_der(format="sec1") == theirs.convert("ec -outform DER")
    assert public.to_pem() == theirs.convert("pkey -pubout")
    compressed = theirs.convert("ec -pubout -conv_form compressed -outform DER")
    assert public.to_der(compressed=True) == compressed
    explicit = key.to_pem(format="sec1", explicit=True)
    assert load_public_key(openssl("pkey -check -pubout", stdin=explicit)) == public


def test_signatures(theirs, tmp_path):
    """OpenSSL uses a key on the SM2 curve for SM2 signatures only."""
    if theirs.key.curve.name == "SM2":
        sign, verify, options = sm2.sign, sm2.verify, "-sm3 -sigopt distid:1234567812345678"
    else:
        sign, verify = PrivateKey.sign, ecfast.PublicKey.verify
        bits = theirs.key.curve.order.bit_length()
        options = "-sha256" if bits <= 256 else "-sha384" if bits <= 384 else "-sha512"
    verify(theirs.public, openssl(f"dgst {options} -sign", theirs.path, stdin=b"m"), b"m")

    key, public, signature = PrivateKey.generate(theirs.key.curve), tmp_path / "p", tmp_path / "s"
    public.write_bytes(key.public_key().to_pem())
    signature.write_bytes(sign(key, b"m", extra_entropy=True))
    verdict = openssl(f"dgst {options} -verify", public, "-signature", signature, stdin=b"m")
    assert verdict == b"Verified OK\n"


@pytest.mark.parametrize("name", [name for name in SHARED if name != "SM2"])
def test_secrets(name, tmp_path):
    theirs, key = Theirs(name, tmp_path), PrivateKey.generate(name)
    (tmp_path / "ours").write_bytes(key.public_key().to_pem())
    for cofactor in {0, int(key.curve.cofactor > 1)}:
        words = f"pkeyutl -derive -pkeyopt ecdh_cofactor_mode:{cofactor} -inkey"
        secret = openssl(words, theirs.path, "-peerkey", tmp_path / "ours")
        assert key.exchange(theirs.public, cofactor=bool(cofactor)) == secret


@pytest.mark.parametrize("form", MORE_ENCRYPTED_FORMS)
def test_each_cipher_and_derivation(form):
    key = PrivateKey.generate("sect233k1")
    data = openssl(form, "-passout", "pass:pässword", stdin=key.to_pem())
    assert load_private_key(data, "pässword") == key
    with pytest.raises(ecfast.InvalidKey, match="password is wrong"):
        load_private_key(data, "password")
    with pytest.raises(ecfast.InvalidKey, match="encrypted, and no password"):
        load_private_key(data)


def test_openssl_opens_our_encrypted_key():
    key = PrivateKey.generate("secp160k1")
    assert openssl("pkey -passin pass:secret", stdin=key.to_pem(password="secret")) == key.to_pem()


@pytest.mark.parametrize("name", [name for name in gen.BUILT_IN if name not in SHARED])
def test_openssl_takes_the_other_curves_explicitly(name):
    key = PrivateKey.generate(name)
    public = openssl("pkey -check -pubout", stdin=key.to_pem(explicit=True))
    assert load_public_key(public) == key.public_key()


def test_a_curve_under_its_other_oid():
    data = openssl("ecparam -genkey -name wap-wsg-idm-ecid-wtls3")
    key = load_private_key(data)
    assert key.curve.name == "sect163k1"
    assert key.to_pem() == openssl("pkey", stdin=data)
    assert key.public_key().to_pem() == openssl("pkey -pubout", stdin=data)


GOST_SETS = [
    ("gost2001", "B"),
    *itertools.product(["gost2012_256"], ["A", "B", "C", "XA", "XB", "TCA", "TCB", "TCC", "TCD"]),
    *itertools.product(["gost2012_512"], "ABC"),
]


@pytest.mark.parametrize(("algorithm", "parameters"), GOST_SETS)
def test_the_gost_engines_keys(algorithm, parameters):
    def gost(words, stdin=b""):
        command, _, options = words.partition(" ")
        return openssl(f"{command} -engine", stock_engine(), *options.split(), stdin=stdin)

    pem = gost(f"genpkey -algorithm {algorithm} -pkeyopt paramset:{parameters}")
    key, public_pem = load_private_key(pem), gost("pkey -pubout", pem)
    assert load_public_key(public_pem) == key.public_key()
    assert (key.to_pem(), key.public_key().to_pem()) == (pem, public_pem)
    assert load_public_key(public_pem).to_pem() == public_pem
    if algorithm != "gost2001":
        assert load_private_key(key.to_pem(format="sec1")).to_pem() == pem

    new = PrivateKey.from_int(key.curve, key.to_int())
    assert gost("pkey -pubout", new.to_pem()) == new.public_key().to_pem()
    if algorithm != "gost2001" and parameters in ("A", "B", "C", "TCA"):
        assert new.to_pem() == pem
