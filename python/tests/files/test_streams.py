# SPDX-License-Identifier: MPL-2.0
"""The commands under a shell's redirections: what they refuse to lose, and their exit status."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from ecfast import PrivateKey
from ecfast.cli import main
from files.faults import state

KEY = PrivateKey.from_int("P-256", 5)


@pytest.fixture(autouse=True)
def _inputs(folder):
    Path("key").write_bytes(KEY.to_pem())
    Path("text").write_text("message")
    Path("good").write_bytes(KEY.sign(b"message"))
    Path("curve.json").write_text('{"p": 17, "a": 2, "b": 2, "gx": 5, "gy": 1, "order": 19}')
    Path("soft").symlink_to("key")
    Path("hard").hardlink_to("key")


def shell(line, **options):
    script = f'ecfast() {{ "$0" -m ecfast "$@"; }}; {line}'
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    command = ["bash", "-c", script, sys.executable]
    return subprocess.run(command, stderr=subprocess.PIPE, env=env, timeout=60, **options)


@pytest.mark.parametrize(
    "words",
    [
        "pubkey key -o soft",
        "pubkey soft -o hard",
        "pubkey key -o absent/../key",
        "keygen --curve curve.json -o curve.json",
        "keygen --password-file text -o text",
        "pubkey key --curve curve.json -o curve.json",
        "sign -k key text --curve curve.json -o curve.json",
        "derive -k key -p text -o text",
        "kat curve.json -o curve.json",
        "kat --read text -o text",
    ],
)
def test_no_option_lets_an_output_replace_an_input(words, folder, capsys):
    before = state(folder)
    assert main([*words.split(), "--force"]) == 2
    assert "is also an input" in capsys.readouterr().err
    assert state(folder) == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ecfast sign -k key -o text --force < text", "is also an input"),
        ("ecfast pubkey /dev/fd/5 -o /dev/fd/6 --force 5< key 6< soft", "is also an input"),
        ("ecfast pubkey key 1<> key", "stdout is also an input"),
        ("ecfast sign -k /dev/fd/0 < key", "only one input can come from stdin"),
        ("cat key | ecfast sign -k /dev/fd/5 5<&0", "a pipe that another input reads"),
        ("ecfast sign -k key <&-", "Bad file descriptor"),
        ("ecfast keygen >&-", "Bad file descriptor"),
        ("ecfast kat --harnesses >&-", "Bad file descriptor"),
        ("ecfast kat --harnesses > /dev/full", "No space left"),
        ("ecfast --help > /dev/full", "No space left"),
        ("ecfast verify -k key -s good text > /dev/full", "No space left"),
        ("ecfast verify -k key -s good key 2> /dev/full", ""),
        ("ecfast --no-such-option 2> /dev/full", ""),
        ("ecfast pubkey absent 2>&-", ""),
        ("ulimit -f 0; ecfast keygen -o key --force", "key: File too large"),
    ],
)
def test_a_redirection_that_cannot_work_is_an_error_and_loses_nothing(line, cause, folder):
    before, result = state(folder), shell(line)
    assert (result.returncode, result.stdout) == (2, b"")
    assert cause in result.stderr.decode()
    assert len(result.stderr.splitlines()) == bool(cause)
    assert state(folder) == before


def test_a_closed_pipe_is_an_error():
    reader, writer = os.pipe()
    os.close(reader)
    result = shell("ecfast curves", stdout=writer)
    os.close(writer)
    assert (result.returncode, result.stderr.count(b"\n")) == (2, 1)


def test_a_bug_is_not_taken_for_a_bad_signature(monkeypatch, capsys):
    monkeypatch.setattr("ecfast.cli._keys.public_key", lambda *_, **__: 1 // 0)
    assert main(["verify", "-k", "key", "-s", "good", "text"]) == 2
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_inputs_may_be_pipes_and_stdout_may_add_to_a_file():
    result = shell("cat text | ecfast sign -k <(cat key) /dev/stdin -o /dev/stdout >> good")
    assert (result.returncode, Path("good").read_bytes()) == (0, 2 * KEY.sign(b"message"))


def test_a_file_that_has_a_curves_name_is_not_an_input():
    Path("P-384").write_text("old")
    assert main(["keygen", "--curve", "P-384", "-o", "P-384", "--force"]) == 0
    assert "PRIVATE KEY" in Path("P-384").read_text()


def test_a_pipe_that_does_not_block_is_read_to_its_end(monkeypatch):
    from ecfast.cli import _files  # which Windows cannot import

    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    monkeypatch.setattr(_files, "_STDIN", reader)
    late = threading.Timer(0.05, lambda: (os.write(writer, b"late"), os.close(writer)))
    late.start()
    assert b"".join(_files.read_chunks("-")) == b"late"
    late.join()
    os.close(reader)
