# SPDX-License-Identifier: MPL-2.0
"""Describes what programs and scripts can use of the installed ecfast.

Run under a release, this prints the record that test_released.py holds later versions to.
"""

import argparse
import functools
import importlib
import inspect
import json
import pickle
import re

import ecfast
from ecfast import _native, cli, gen, gost, kat, sm2
from ecfast._base import sources

MODULES = ["ecfast", *(f"ecfast.{name}" for name in ("gen", "gost", "hazmat", "kat", "nss", "sm2"))]
# Of a class's members that start with an underscore.
_PROTOCOLS = r"__(add|sub|r?mul|neg|eq|hash|copy|deepcopy|reduce)__"


def _parameters(function):
    """A star and a slash stand where they do in a definition."""
    signature = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(inspect.Signature(bare))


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
    found = {"ecfast.cli.main": cli.main}
    found["ecfast.kat.harness"] = importlib.import_module("ecfast.kat.harness")
    for module in map(importlib.import_module, MODULES):
        found |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for path, owner in list(found.items()):
        if inspect.isclass(owner) and not issubclass(owner, Exception):
            for name in dir(owner):
                member = getattr(owner, name)
                is_protocol = re.fullmatch(_PROTOCOLS, name) and inspect.isfunction(member)
                if is_protocol or not name.startswith("_"):
                    found[f"{path}.{name}"] = member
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
        facts = ["required" if action.required else "optional", f"nargs={action.nargs}"]
        for name in action.option_strings or [f"#{next(positions)}"]:
            found[f"{parser.prog} {name}"] = [*facts, *map(str, action.choices or [])]
    return found


def c_names():
    """The type of each function, and the value of each constant."""
    ffi, found = _native.ffi, {}
    for name in dir(_native.lib):
        value = getattr(_native.lib, name)
        if not name.startswith("ecfast_host_"):
            found[name] = ffi.getctype(ffi.typeof(value)) if callable(value) else value
    header = (sources.source_dir("freebl_ecl") / "include" / "ecfast.h").read_text()
    return found | dict(re.findall(r"^#define (ECFAST_\w+) +(\S+)", header, re.MULTILINE))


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
    """One of each kind that pickles."""
    curve = ecfast.curve("P-256")
    point = 5 * curve.generator
    case = kat.Case("five", "public-key", {"key": "05"}, point.to_bytes().hex())
    suite = kat.Suite(curve._params, (case,))
    description = json.loads(kat.write([suite]))["suites"][0]["curve"]
    return {
        "curve": curve,
        "loaded curve": ecfast.Curve._of(curve._params, curve._core, (gen.load, (description,))),
        "point": point,
        "identity": curve.identity,
        "precomputed point": point.precompute(),
        "public key": ecfast.PublicKey.from_point(point),
        "error": ecfast.InvalidKey("why"),
        "suite": suite,
    }


if __name__ == "__main__":
    record = {"names": names(), "commands": commands(), "c_names": c_names(), "results": results()}
    record["pickles"] = {name: pickle.dumps(each).hex() for name, each in objects().items()}
    sections = (
        f'"{section}": {{\n'
        + ",\n".join(f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        for section, entries in record.items()
    )
    print("{" + "\n},\n".join(sections) + "\n}}")
