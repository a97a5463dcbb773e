# SPDX-License-Identifier: MPL-2.0
"""Describes what programs and scripts can use of the installed ecfast.

Run under a release, with the folder of its source, this prints the record that test_released.py
holds later versions to. That has only what the release's manual shows.
"""

import argparse
import functools
import importlib
import inspect
import json
import pickle
import re
import sys
from pathlib import Path

import ecfast
from ecfast import _native, cli, eddsa, gen, gost, kat, sm2, xdh

# Their functions have everyday names, such as `build`.
_TOOLS = ("gen", "gost_engine", "kat", "nss", "openssl")
MODULES = ("eddsa", "gost", "hazmat", "schnorr", "sm2", "xdh", *_TOOLS)
_FOR_CONTRIBUTORS = ("architecture", "contributing")
_SHELL = ("```sh", "`ecfast ")
_CODE = re.compile(r"^```.*?^```|`[^`]+`", re.MULTILINE | re.DOTALL)


def _parameters(function):
    """A star and a slash stand where they do in a definition."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(inspect.Signature(bare))


def signature_of(parameters):
    return inspect.signature(eval(f"lambda {parameters[1:-1]}: 0"))


def _describe(value):
    if inspect.isroutine(value):
        return _parameters(value)
    if inspect.isclass(value):
        if issubclass(value, Exception):
            return [each.__name__ for each in value.__mro__]
        return _parameters(value) if hasattr(value, "__dataclass_fields__") else "class"
    if isinstance(value, tuple):
        return list(value)
    return repr(value) if isinstance(value, bytes) else type(value).__name__


def names():
    found = {}
    for module in [ecfast, *(importlib.import_module(f"ecfast.{name}") for name in MODULES)]:
        found |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for path, owner in list(found.items()):
        if inspect.isclass(owner) and not issubclass(owner, Exception):
            members = (name for name in dir(owner) if not name.startswith("_"))
            found |= {f"{path}.{name}": getattr(owner, name) for name in members}
    return {path: _describe(value) for path, value in found.items()}


def commands(parser=None):
    """Each flag or positional argument: how many values it takes, which, and if it is required."""
    parser, found = parser or cli._parser(), {}
    positions = iter(range(len(parser._actions)))
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for each in action.choices.values():
                found |= commands(each)
            continue
        facts = [f"nargs={action.nargs}", *map(str, action.choices or [])]
        name, *others = action.option_strings or [f"#{next(positions)}"]
        found[f"{parser.prog} {name}"] = ["required" if action.required else "optional", *facts]
        found |= {f"{parser.prog} {each}": ["another name", *facts] for each in others}
    return found


def _headers(root):
    return [*root.glob("freebl_ecl/include/*.h"), *root.glob("freebl_ecl/hosts/library/*.h")]


def c_names(root):
    """The type of each function, and the value of each constant."""
    ffi, found = _native.ffi, {}
    for name in dir(_native.lib):
        value = getattr(_native.lib, name)
        found[name] = ffi.getctype(ffi.typeof(value)) if callable(value) else value
    text = "".join(header.read_text() for header in sorted(_headers(root)))
    return found | dict(re.findall(r"^#define (ECFAST_\w+) +(\S+)", text, re.MULTILINE))


class Manual:
    """What the pages show as code. They leave C's contracts to the headers that they name."""

    def __init__(self, root):
        pages = [root / "README.md", root / "freebl_ecl/hosts/library/README.md"]
        pages += [path for path in root.glob("docs/*.md") if path.stem not in _FOR_CONTRIBUTORS]
        spans = [_CODE.findall(page.read_text(encoding="utf-8")) for page in pages]
        self._pages = [" ".join(each) for each in spans]
        self._python = [" ".join(x for x in each if not x.startswith(_SHELL)) for each in spans]
        self._headers = [each.read_text() for each in _headers(root) if self._shows(each.name)]

    def _shows(self, *words, among=None):
        """Whether one page has them all."""
        patterns = [re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])") for word in words]
        return any(all(each.search(page) for each in patterns) for page in among or self._pages)

    def names(self, found):
        """A parameter that can only be given by its name must be shown too."""

        def trimmed(value):
            if not (isinstance(value, str) and "*, " in value):
                return value
            signature = signature_of(value)
            kept = [
                each
                for each in signature.parameters.values()
                if each.kind != each.KEYWORD_ONLY or self._shows(each.name, among=self._python)
            ]
            return str(signature.replace(parameters=kept))

        def is_shown(path):
            """On a page that has its owner, and in a form that no other use of the word has."""
            *_, owner, name = path.split(".")
            member = rf"{owner}\.{name}\b" if owner in _TOOLS else rf"\.{name}\b|`{name}`"
            use = re.compile(rf"{member}|`{name}\(|import [\w, ]*\b{name}\b")
            return any(use.search(x) and self._shows(owner, among=[x]) for x in self._python)

        return {path: trimmed(value) for path, value in found.items() if is_shown(path)}

    def commands(self, found):
        """The same holds for each of a flag's choices."""
        return {
            name: [*facts[:2], *filter(self._shows, facts[2:])]
            for name, facts in found.items()
            if self._shows(*(word for word in name.split() if not word.startswith("#")))
        }

    def c_names(self, found):
        return {k: v for k, v in found.items() if self._shows(k, among=self._headers)}


def results():
    """What a fixed key gives through each scheme and into each format."""
    found = {}
    for name in ("P-256", "P-521", "K-163", "SM2", "id-tc26-gost-3410-2012-256-paramSetA"):
        key = ecfast.PrivateKey.from_int(name, 0xC0FFEE)
        public = key.public_key()
        calls = {
            "ecdsa": functools.partial(key.sign, b"m", scheme="ecdsa"),
            "sm2": functools.partial(sm2.sign, key, b"m", extra_entropy=b"extra"),
            "gost": functools.partial(gost.sign_digest, key, b"digest"),
            "ecdh": functools.partial(key.exchange, public),
            "vko": functools.partial(gost.exchange, key, public),
            "pkcs8": key.to_der,
            "sec1": functools.partial(key.to_der, format="sec1"),
            "public": public.to_der,
        }
        found |= {f"{name} {label}": call().hex() for label, call in calls.items()}
    return found


def objects():
    """One of each kind that the manual says will pickle."""
    curve = ecfast.curve("P-256")
    point = 5 * curve.generator
    case = kat.Case("five", "public-key", {"key": "05"}, point.to_bytes().hex())
    suite = kat.Suite(curve._params, (case,))
    description = json.loads(kat.write([suite]))["suites"][0]["curve"]
    on_a = ecfast.PrivateKey.from_int("1.2.643.2.2.35.1", 5).public_key().to_der()
    on_xch_a = on_a.replace(bytes.fromhex("2a850302022301"), bytes.fromhex("2a850302022400"))
    return {
        "curve": curve,
        "loaded curve": ecfast.Curve._of(curve._params, curve._core, (gen.load, (description,))),
        "point": point,
        "identity": curve.identity,
        "precomputed point": point.precompute(),
        "public key": ecfast.PublicKey.from_point(point),
        "key with identifiers": ecfast.load_public_key(on_xch_a),
        "eddsa key": eddsa.PrivateKey.from_bytes("Ed25519", bytes(32)).public_key(),
        "xdh key": xdh.PrivateKey.from_bytes("X448", bytes(56)).public_key(),
    }


if __name__ == "__main__":
    source = Path(sys.argv[1])
    manual = Manual(source)
    record = {
        "names": manual.names(names()),
        "commands": manual.commands(commands()),
        "c_names": manual.c_names(c_names(source)),
        "results": results(),
    }
    record["pickles"] = {name: pickle.dumps(each).hex() for name, each in objects().items()}
    sections = (
        f'"{section}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for section, entries in record.items()
    )
    print("{" + "\n},\n".join(sections) + "\n}}")
