# SPDX-License-Identifier: MPL-2.0
"""The commands of NSS and OpenSSL. Files are named relative to the test's own folder."""

import os
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from ecfast import _catalogue, nss

RELEASE = os.environ.get("ECFAST_TEST_RELEASE", "3.110")
FREEBL = "dist/Release/lib/libfreeblpriv3.so"
PATIENCE = 60
LOOPBACK = "127.0.0.1"
REQUEST = b"GET / HTTP/1.0\r\n\r\n"


def attempt(command, stdin=b"", env=None):
    return subprocess.run(command, env=env, input=stdin, capture_output=True, timeout=PATIENCE)


def output_of(result):
    assert result.returncode == 0, (result.stdout + result.stderr).decode(errors="replace")
    return result.stdout


def openssl(words, stdin=b""):
    return output_of(attempt(["openssl", *words.split()], stdin))


def openssl_name(curve):
    return {"secp192r1": "prime192v1", "secp256r1": "prime256v1"}.get(curve, curve)


def field_width(curve):
    params = _catalogue.require(curve)
    return ((params.p.bit_length() if params.p else max(params.polynomial)) + 7) // 8


def stripped_size(folder):
    with tempfile.TemporaryDirectory() as scratch:
        output_of(attempt(["strip", "-o", Path(scratch, "copy"), folder / FREEBL]))
        return Path(scratch, "copy").stat().st_size


def issue(name, curve, issuer=None, options=""):
    """Have OpenSSL write `name`.key and `name`.pem, and return the certificate's DER.

    One without an issuer signs itself. By default it may sign others. It is valid for LOOPBACK.
    """
    words = f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:{openssl_name(curve)} -nodes "
    words += f"-subj /CN={name} -addext subjectAltName=IP:{LOOPBACK} "
    words += (
        "-addext extendedKeyUsage=serverAuth,clientAuth -addext nsCertType=server,client,sslCA "
    )
    words += f"-keyout {name}.key -out {name}.pem {options} "
    openssl(words + (f"-CA {issuer}.pem -CAkey {issuer}.key" if issuer else ""))
    return openssl(f"x509 -in {name}.pem -outform der")


class Database:
    """A new NSS database, and one build's tools to use it with."""

    def __init__(self, folder, name="db"):
        self.folder, self.name = folder, name
        Path(name).mkdir()
        Path("noise").write_bytes(os.urandom(64))
        self.run("certutil -N --empty-password")

    def command(self, words):
        tool, *options = words.split()
        return [nss.program(self.folder, tool), "-d", self.name, *options]

    def attempt(self, words, stdin=b""):
        return attempt(self.command(words), stdin, nss.environment(self.folder))

    def run(self, words):
        return output_of(self.attempt(words))

    def set_policy(self, policy):
        """Give the internal module a policy, as docs/nss.md shows."""
        modules = Path(self.name, "pkcs11.txt")
        modules.write_text(f"{modules.read_text().rstrip()}\nconfig={policy}\n\n")

    def trust(self, name):
        self.run(f"certutil -A -n {name} -t CT,, -i {name}.pem")

    def adopt(self, name):
        """Import a key and certificate that OpenSSL wrote."""
        files = f"-inkey {name}.key -in {name}.pem -out {name}.p12"
        openssl(f"pkcs12 -export -name {name} {files} -passout pass:secret")
        self.run(f"pk12util -i {name}.p12 -W secret")

    def connect(self, port, options=""):
        """Have tstclnt ask for a page. Return all that it prints, whether or not it succeeds."""
        Path("request").write_bytes(REQUEST)
        result = self.attempt(f"tstclnt -4 -h {LOOPBACK} -p {port} -A request {options}")
        return (result.stdout + result.stderr).decode(errors="replace")

    def selfserv(self, options):
        def command(port):
            return self.command(f"selfserv -p {port} -v {options}")

        return _server(command, "About to call accept", nss.environment(self.folder))


def s_server(options):
    def command(port):
        return f"openssl s_server -www -accept {LOOPBACK}:{port} {options}".split()

    return _server(command, "ACCEPT")


def s_client(port, options):
    """Ask selfserv, which listens on localhost, for a page. Return all that OpenSSL prints."""
    words = f"openssl s_client -connect localhost:{port} -ign_eof -verify_return_error {options}"
    result = attempt(words.split(), REQUEST)
    return (result.stdout + result.stderr).decode(errors="replace")


@contextmanager
def _server(command, ready, env=None):
    """Yield the port and process of a server, once it has printed `ready` to server.log."""
    with socket.create_server((LOOPBACK, 0)) as spare:
        port = spare.getsockname()[1]
    log = Path("server.log")
    with log.open("w") as sink:
        server = subprocess.Popen(
            command(port), env=env, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while ready not in log.read_text():
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.02)
        yield port, server
    finally:
        server.kill()
        server.wait()
