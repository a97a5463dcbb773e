# SPDX-License-Identifier: MPL-2.0
"""One visit of headless Firefox to firefox_page.html, and OpenSSL's opinion of its answers.

The page is served over HTTPS on the loopback interface, with server.pem and server.key from the
current folder.
"""

import json
import os
import queue
import re
import signal
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, utils

from nss.tools import LOOPBACK, Database

CURVES = {"P-256": ec.SECP256R1(), "P-384": ec.SECP384R1(), "P-521": ec.SECP521R1()}
ECDSA = ec.ECDSA(hashes.SHA256())
MESSAGE = b"A message for Firefox"
PATIENCE = 600
PREFERENCES = {"network.dns.disabled": True, "privacy.reduceTimerPrecision": False}

Json = dict[str, Any]


class Peer:
    """OpenSSL's side of the exchange on one curve."""

    def __init__(self, curve: ec.EllipticCurve) -> None:
        self.key, self.width = ec.generate_private_key(curve), (curve.key_size + 7) // 8

    def challenge(self) -> Json:
        pair = utils.decode_dss_signature(self.key.sign(MESSAGE, ECDSA))
        signature = b"".join(half.to_bytes(self.width, "big") for half in pair)
        return {"point": point_of(self.key), "message": MESSAGE.hex(), "signature": signature.hex()}

    def confirms(self, answer: Json) -> bool:
        signer, agreer = map(self.recomputed, (answer["signer"], answer["agreer"]))
        signature = bytes.fromhex(answer["signature"])
        pair = (
            int.from_bytes(h, "big") for h in (signature[: self.width], signature[self.width :])
        )
        try:
            signer.public_key().verify(utils.encode_dss_signature(*pair), MESSAGE, ECDSA)
        except InvalidSignature:
            return False
        return (
            point_of(signer) == answer["signer"]["public"]
            and point_of(agreer) == answer["agreer"]["public"]
            and self.key.exchange(ec.ECDH(), agreer.public_key()).hex() == answer["secret"]
            and (answer["accepts"], answer["accepts_another_message"]) == (True, False)
        )

    def recomputed(self, pair: Json) -> ec.EllipticCurvePrivateKey:
        """Firefox's key, with a public half that OpenSSL has worked out."""
        loaded = serialization.load_der_private_key(bytes.fromhex(pair["private"]), None)
        return ec.derive_private_key(loaded.private_numbers().private_value, self.key.curve)


def point_of(key: ec.EllipticCurvePrivateKey) -> str:
    form = serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint
    return key.public_key().public_bytes(*form).hex()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        page = Path(__file__).with_name("firefox_page.html").read_text()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write((self.server.challenge if self.path == "/challenge" else page).encode())

    def do_POST(self) -> None:
        self.server.reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


def serve(challenge: Json) -> ThreadingHTTPServer:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("server.pem", "server.key")
    context.set_ecdh_curve("secp384r1")
    server = ThreadingHTTPServer((LOOPBACK, 0), Handler)
    server.socket = context.wrap_socket(server.socket, True, do_handshake_on_connect=False)
    server.challenge, server.reports = json.dumps(challenge), queue.Queue()
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def mapped_freebls(session: int) -> list[Path]:
    """The freebl in the memory map of each process of that session that has one."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has ended
            if os.getsid(int(process.name)) == session:
                found += set(re.findall(r"/.*libfreebl.*", (process / "maps").read_text()))
    return list(map(Path, found))


def visit(firefox: Path, profile: Database, calls: int) -> tuple[Json, list[Path]]:
    """Return the page's answers, each with `confirmed`, and the freebls that Firefox had loaded."""
    home = Path(profile.name).resolve()
    settings = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (home / "user.js").write_text("".join(settings))
    peers = {name: Peer(curve) for name, curve in CURVES.items()}
    server = serve({"calls": calls, "curves": {name: peers[name].challenge() for name in peers}})
    url = f"https://{LOOPBACK}:{server.server_port}/"
    env = {"HOME": str(home), "MOZ_CRASHREPORTER_DISABLE": "1"}
    env |= {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SESSION", "SYSTEM")}
    with Path("firefox.log").open("w") as log:
        browser = subprocess.Popen(
            [firefox / "firefox-esr", "--headless", "--no-remote", "--profile", home, url],
            env=env,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    try:
        report, freebls = server.reports.get(timeout=PATIENCE), mapped_freebls(browser.pid)
    except queue.Empty:
        report = {"error": f"it never reported\n{Path('firefox.log').read_text()}"}
    finally:
        os.killpg(browser.pid, signal.SIGKILL)
        browser.wait()
        server.shutdown()
        server.server_close()
    if "error" in report:
        raise SystemExit(f"the page failed in Firefox: {report['error']}")
    for name, peer in peers.items():
        report[name]["confirmed"] = peer.confirms(report[name])
    return report, freebls
