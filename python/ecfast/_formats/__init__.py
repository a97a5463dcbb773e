# SPDX-License-Identifier: MPL-2.0
"""Turns the files of keys and curves into plain records, and back. It knows no key class.

Each module is imported when it is first named, as in `_formats.reading`. So `import ecfast` loads
no library for these formats, and a call pays for no import statement.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ecfast._formats import cose, jwk, openssh, pyca, reading, writing

    __all__ = ["cose", "jwk", "openssh", "pyca", "reading", "writing"]
else:
    # Each import within another takes some KB of the C stack, and a thread may have only 32.
    _DEEPEST_FIRST = ("dataclasses", "base64", "email.utils", "cryptography.hazmat.bindings._rust")
    _DEEPEST_FIRST += ("cryptography.hazmat.primitives.serialization", "cryptography.x509")

    def __getattr__(name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("openssh", "pyca", "reading", "writing"):
            for library in _DEEPEST_FIRST:
                importlib.import_module(library)
        return importlib.import_module(f"{__name__}.{name}")
