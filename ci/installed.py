# SPDX-License-Identifier: MPL-2.0
"""Tries an installed ecfast that has no extras. `ci/check install` and cibuildwheel run it."""

import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import ecfast
from ecfast._base import sources

package = Path(ecfast.__file__).parent
assert package.is_relative_to(sys.prefix), f"{package} is not an installed copy"
assert (package / "py.typed").is_file()
assert sources.core_files(library=True)["ecfast_host.c"].is_file()
assert "ecfast_host_cpu" in sources.declarations()

for curve in ecfast.curves():
    key = ecfast.load_private_key(ecfast.PrivateKey.generate(curve).to_pem())
    public = ecfast.load_public_key(key.public_key().to_der())
    assert isinstance(key, ecfast.PrivateKey)
    assert isinstance(public, ecfast.PublicKey)
    signature = key.sign(b"m")
    items = [(public, signature, b"m"), (public, signature, b"n")]
    assert ecfast.verify_many(items) == [True, False], curve

COMMANDS = [
    ("curves", 0),
    ("keygen -o key", 0),
    ("pubkey key -o public", 0),
    ("sign -k key public -o signature", 0),
    ("verify -k public -s signature public", 0),
    ("verify -k public -s signature key", 1),
    ("keygen -o key", 2),
]
with tempfile.TemporaryDirectory() as folder:
    for words, status in COMMANDS if os.name == "posix" else []:  # Windows has only the library
        command = [str(Path(sysconfig.get_path("scripts"), "ecfast")), *words.split()]
        result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert result.returncode == status, f"{words}: {result.stderr}"
        assert len(result.stderr.splitlines()) == (status > 0), f"{words}: {result.stderr}"

backends = ", ".join(sorted({curve.backend for curve in ecfast.curves()}))
print(f"Python {sys.version.split()[0]}: {len(ecfast.curves())} curves work, on {backends}")
