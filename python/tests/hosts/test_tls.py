# SPDX-License-Identifier: MPL-2.0
"""TLS through the provider, on loopback: OpenSSL's own programs, Python's ssl, and nginx."""

import subprocess
import sys
from pathlib import Path

import pytest

from hosts.programs import (
    PREFIX,
    PROGRAM,
    environment,
    free_port,
    nginx_command,
    openssl,
    server,
    traced,
)

GROUPS = {"X25519": "X25519", "P-256": "secp256r1", "X448": "X448", "P-384": "secp384r1"}
REQUEST = b"GET / HTTP/1.0\r\n\r\n"

_PYTHON_CLIENT = """
import socket, ssl, sys
context = ssl.create_default_context(cafile="cert.pem")
context.set_ecdh_curve("prime256v1")  # Python 3.11.2 cannot be asked for X25519
plain = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
with context.wrap_socket(plain, server_hostname="test") as tls:
    tls.sendall(b"GET / HTTP/1.0\\r\\n\\r\\n")
    print(tls.version(), tls.recv(15).decode())
"""


def certify(options="ec -pkeyopt group:P-256"):
    openssl(
        None, f"req -x509 -newkey {options} -noenc -keyout key.pem -out cert.pem -subj /CN=test"
    )


def s_server(provider, port):
    command = [PROGRAM, "s_server", "-accept", f"127.0.0.1:{port}", "-www", "-cert", "cert.pem"]
    command += ["-key", "key.pem", "-groups", ":".join(GROUPS)]  # a system may allow fewer
    return server(command, port, environment(provider), Path("log"))


def s_client(provider, port, options):
    line = f"s_client -connect 127.0.0.1:{port} -CAfile cert.pem -verify_return_error -quiet"
    return openssl(provider, f"{line} {options}", REQUEST)


@pytest.mark.parametrize("version", ["-tls1_2", "-tls1_3"])
@pytest.mark.parametrize(
    ("key", "signer"), [("ec -pkeyopt group:P-256", "secp256r1"), ("ed25519", "ED25519")]
)
def test_each_side_talks_to_itself_and_to_stock(provider, version, key, signer):
    certify(key)
    for serving in (provider, None):
        port = free_port()
        with s_server(serving, port):
            for group, name in GROUPS.items():
                groups = ":".join(dict.fromkeys((group, "P-256")))  # the certificate's is needed
                for asking in (provider, None) if serving else (provider,):
                    result = s_client(asking, port, f"{version} -groups {groups}")
                    assert result.output.startswith(b"HTTP/1.0 200")
                    assert not asking or result.ran >= {
                        f"keygen {name}",
                        f"derive {name}",
                        f"verify {signer}",
                    }
        wanted = {f"sign {signer}", *(f"derive {name}" for name in GROUPS.values())}
        assert traced(Path("log").read_text()) >= (wanted if serving else set())


def test_the_groups_on_offer_are_the_same(provider):
    certify()
    with s_server(None, port := free_port()):
        pages = [s_client(each, port, "").output.decode() for each in (provider, None)]
    ours, stock = ([x for x in page.splitlines() if " groups:" in x.lower()] for page in pages)
    assert ours == stock != []


@pytest.mark.parametrize("program", [sys.executable] * (not PREFIX))
def test_pythons_ssl(provider, program):
    certify()
    with s_server(None, port := free_port()):
        command = [program, "-c", _PYTHON_CLIENT, str(port)]
        done = subprocess.run(command, env=environment(provider), capture_output=True, text=True)
    assert done.stdout == "TLSv1.3 HTTP/1.0 200 ok\n"
    assert traced(done.stderr) >= {"keygen secp256r1", "derive secp256r1", "verify secp256r1"}


@pytest.mark.parametrize("version", ["-tls1_2", "-tls1_3"] * (not PREFIX))
def test_nginx(provider, tmp_path, version):
    certify("ec -pkeyopt group:P-384")
    command = nginx_command(tmp_path, port := free_port(), "X25519:secp384r1")
    with server(command, port, environment(provider), Path("log")):
        assert s_client(None, port, f"{version} -groups X25519:P-384").output.endswith(b"served\n")
    assert traced(Path("log").read_text()) == {"keygen X25519", "derive X25519", "sign secp384r1"}
