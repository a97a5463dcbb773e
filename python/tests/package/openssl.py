# SPDX-License-Identifier: MPL-2.0
"""The `openssl` command, as the other party."""

import functools
import re
import subprocess

from ecfast import _catalogue


def openssl(words, *more, stdin=b""):
    result = subprocess.run(["openssl", *words.split(), *more], input=stdin, capture_output=True)
    assert result.returncode == 0, result.stderr.decode(errors="replace")
    return result.stdout


@functools.cache
def openssl_names():
    """OpenSSL's name for each curve of the catalogue that it knows, by the catalogue's."""
    listed = re.findall(r"^ +([\w-]+) *:", openssl("ecparam -list_curves").decode(), re.MULTILINE)
    return {params.name: name for name in listed if (params := _catalogue.find(name))}
