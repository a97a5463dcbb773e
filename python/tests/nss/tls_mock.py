# SPDX-License-Identifier: MPL-2.0
"""The first flight of a TLS 1.2 server that ignores what the client offers.

No real server picks a curve that it was not offered. This one does, in a flight that is otherwise
sound, and notes how the client answers. OpenSSL makes its keys and its signature.
"""

import os
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from nss.tools import LOOPBACK, PATIENCE, field_width, openssl, openssl_name

_NUMBERED_BY_RFC_4492 = """
    sect163k1 sect163r1 sect163r2 sect193r1 sect193r2 sect233k1 sect233r1 sect239k1 sect283k1
    sect283r1 sect409k1 sect409r1 sect571k1 sect571r1 secp160k1 secp160r1 secp160r2 secp192k1
    secp192r1 secp224k1 secp224r1 secp256k1 secp256r1
"""
GROUPS = {name: number for number, name in enumerate(_NUMBERED_BY_RFC_4492.split(), 1)}

ALERT, HANDSHAKE = 21, 22
SERVER_HELLO, CERTIFICATE, SERVER_KEY_EXCHANGE, SERVER_HELLO_DONE = 2, 11, 12, 14
CLIENT_KEY_EXCHANGE = 16
SUPPORTED_GROUPS = 10

TLS_1_2 = b"\3\3"
ECDHE_ECDSA_AES_128_GCM = b"\xc0\x2b"
ECDSA_WITH_SHA256 = b"\4\3"
NAMED_CURVE = b"\3"
NO_RENEGOTIATION_YET = b"\xff\1\0\1\0"

ACCEPTED = (HANDSHAKE, CLIENT_KEY_EXCHANGE)
HANDSHAKE_FAILURE = (ALERT, 40)
UNSUPPORTED_CERTIFICATE = (ALERT, 43)
INSUFFICIENT_SECURITY = (ALERT, 71)


class Exchange(NamedTuple):
    groups: list[int]
    answer: tuple[int, int]


def vector(size, content):
    return len(content).to_bytes(size, "big") + content


def split_vector(size, data):
    end = size + int.from_bytes(data[:size], "big")
    return data[size:end], data[end:]


def read_record(stream):
    header = stream.read(5)
    return header[0], stream.read(int.from_bytes(header[3:], "big"))


def offered_groups(hello):
    rest = hello[38:]
    for size in (1, 2, 1):  # session id, cipher suites, compression methods
        _, rest = split_vector(size, rest)
    rest, extensions = rest[2:], {}
    while rest:
        kind = int.from_bytes(rest[:2], "big")
        extensions[kind], rest = split_vector(2, rest[2:])
    groups, _ = split_vector(2, extensions[SUPPORTED_GROUPS])
    return [int.from_bytes(groups[i : i + 2], "big") for i in range(0, len(groups), 2)]


def flight(client_random, curve):
    """The server's key is in server.key, and its certificate in server.pem."""
    random = os.urandom(32)
    key = openssl(f"ecparam -genkey -noout -name {openssl_name(curve)}")
    point = openssl("pkey -pubout -outform der", key)[-1 - 2 * field_width(curve) :]
    share = NAMED_CURVE + GROUPS[curve].to_bytes(2, "big") + vector(1, point)
    signature = openssl("dgst -sha256 -sign server.key", client_random + random + share)
    hello = TLS_1_2 + random + vector(1, b"") + ECDHE_ECDSA_AES_128_GCM + b"\0"
    messages = {
        SERVER_HELLO: hello + vector(2, NO_RENEGOTIATION_YET),
        CERTIFICATE: vector(3, vector(3, openssl("x509 -in server.pem -outform der"))),
        SERVER_KEY_EXCHANGE: share + ECDSA_WITH_SHA256 + vector(2, signature),
        SERVER_HELLO_DONE: b"",
    }
    body = b"".join(bytes([kind]) + vector(3, message) for kind, message in messages.items())
    return bytes([HANDSHAKE]) + TLS_1_2 + vector(2, body)


def meet(connect, curve):
    """Call `connect` with a port, on which the server picks `curve` for its key exchange."""
    with socket.create_server((LOOPBACK, 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(PATIENCE)
        client = pool.submit(connect, listener.getsockname()[1])
        connection, _ = listener.accept()
        with connection, connection.makefile("rb") as stream:
            _, hello = read_record(stream)
            connection.sendall(flight(hello[6:38], curve))
            kind, body = read_record(stream)
        client.result()
    return Exchange(offered_groups(hello), (kind, body[1] if kind == ALERT else body[0]))
