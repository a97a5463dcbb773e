# SPDX-License-Identifier: MPL-2.0
"""`ecfast bench --python` runs, and refuses a library whose results are wrong."""

import json

import coincurve

from ecfast import xdh
from ecfast.cli import main

COMMAND = ["bench", "--python", "--iterations", "2", "--rounds", "1"]


def test_every_curve_that_a_peer_has(capsys):
    assert main([*COMMAND, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["format"], report["version"]) == ("ecfast-bench-python", 1)
    times = {(each["curve"], each["operation"]): each["microseconds"] for each in report["results"]}
    assert list(times["brainpoolP512r1", "sign"]) == ["ecfast", "cryptography"]
    assert list(times["secp256k1", "keygen"]) == ["ecfast", "cryptography", "coincurve"]
    assert list(times["secp256k1", "schnorr_sign"]) == ["ecfast", "coincurve"]
    for curve, operation in ("X25519", "derive"), ("X448", "keygen"), ("Ed448", "verify"):
        assert list(times[curve, operation]) == ["ecfast", "cryptography"]
    assert [key[1] for key in times if key[0] == "Ed25519"] == ["keygen", "sign", "verify"]


def test_the_table(capsys):
    assert main([*COMMAND, "--curves", "P-256"]) == 0
    rows = [line.split() for line in capsys.readouterr().out.splitlines() if "P-256" in line]
    assert [row[1] for row in rows] == ["keygen", "derive", "sign", "verify"]
    for *_, ours, peer, ratio in rows:
        assert abs(float(ours) / float(peer) / float(ratio) - 1) < 0.2


def test_a_curve_with_no_peer(capsys):
    assert main([*COMMAND, "--curves", "secp160k1"]) == 2
    assert "neither cryptography nor coincurve has secp160k1" in capsys.readouterr().err


def test_a_wrong_result(capsys, monkeypatch):
    monkeypatch.setattr(coincurve.PrivateKey, "ecdh", lambda *_: bytes(32))
    assert main([*COMMAND, "--curves", "secp256k1"]) == 2
    assert "coincurve gives a wrong result" in capsys.readouterr().err


def test_a_wrong_result_of_xdh(capsys, monkeypatch):
    monkeypatch.setattr(xdh.PrivateKey, "exchange", lambda self, _: self.to_bytes())
    assert main([*COMMAND, "--curves", "X448"]) == 2
    assert "ecfast gives a wrong result on X448" in capsys.readouterr().err
