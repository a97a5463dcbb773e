# SPDX-License-Identifier: MPL-2.0
"""What the manual of version 0.1.0 shows is still there, with the same arguments and results.

released.json is what interface.py printed under that version. Anything else may change.
"""

import json
import pickle
from pathlib import Path

import pytest

from ecfast import cli
from package import interface

ROOT = Path(__file__).parents[3]
RECORD = Path(__file__).with_name("released.json").read_text()
RELEASED = json.loads(RECORD)

# CHANGELOG.md has these. Their format follows the scheme, and for ECDSA it is still DER.
for _name in (
    *(f"ecfast.PrivateKey.sign{each}" for each in ("", "_digest")),
    *(f"ecfast.PublicKey.verify{each}" for each in ("", "_digest")),
    "ecfast.hazmat.sign_with_nonce",
    "ecfast.verify_many",
):
    RELEASED["names"][_name] = RELEASED["names"][_name].replace("format='der'", "format=None")
# So has this: their errno values became statuses, of which 0 is still success.
for _name in ("random", "random_scalar", "keygen", "ecdsa_sign", "verify_many_vartime"):
    _parameters = RELEASED["c_names"][f"ecfast_host_{_name}"].partition("(")[2]
    RELEASED["c_names"][f"ecfast_host_{_name}"] = f"ecfast_status({_parameters}"


def takes_every_old_call(old, new):
    """Both are parameter lists as text. A new parameter must be optional, and move no other."""
    old, new = map(interface.signature_of, (old, new))

    def positional(signature):
        return [name for name, p in signature.parameters.items() if p.kind != p.KEYWORD_ONLY]

    kept = {name: p for name, p in new.parameters.items() if name in old.parameters}
    return (
        kept == dict(old.parameters)
        and positional(new)[: len(positional(old))] == positional(old)
        and all(p.default is not p.empty for name, p in new.parameters.items() if name not in kept)
    )


def still_offers(old, new):
    if isinstance(old, list):
        return isinstance(new, list) and set(old) <= {*new, *["nargs=+"] * ("nargs=*" in new)}
    if isinstance(old, str) and isinstance(new, str) and old[0] == new[0] == "(":
        return takes_every_old_call(old, new)
    return old == new


@pytest.mark.parametrize("section", ["names", "commands", "c_names"])
def test_the_record_has_only_what_the_manual_shows(section):
    record = json.loads(RECORD)[section]
    assert getattr(interface.Manual(ROOT), section)(record) == record


def test_what_the_manual_does_not_show_would_be_left_out():
    manual = interface.Manual(ROOT)
    names = {"ecfast.nss.build": "()", "ecfast.curve": "(name, *, unheard_of=0)"}
    assert manual.names(names) == {"ecfast.curve": "(name)"}
    commands = {"ecfast sign --unheard-of": ["a", "b"], "ecfast sign -k": ["a", "b", "unheard-of"]}
    assert manual.commands(commands) == {"ecfast sign -k": ["a", "b"]}
    assert manual.c_names({"ecfast_context_for": "", "ecfast_ecdh": ""}) == {"ecfast_ecdh": ""}


@pytest.mark.parametrize("section", ["names", "commands", "c_names", "results"])
def test_nothing_is_gone_or_changed(section):
    now = interface.c_names(ROOT) if section == "c_names" else getattr(interface, section)()
    changed = {
        name: (old, now.get(name))
        for name, old in RELEASED[section].items()
        if not still_offers(old, now.get(name))
    }
    assert changed == {}


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("(a, b=1, c=2, *, e=3, d=None)", True),
        ("(a, c=2, b=1, *, d=None)", False),
        ("(a, b=2, *, d=None)", False),
        ("(a, *, b=1, d=None)", False),
        ("(a, b=1, *, d=None, e)", False),
        ("(a, b=1)", False),
        (None, False),
    ],
)
def test_a_changed_signature_would_show(new, expected):
    assert still_offers("(a, b=1, *, d=None)", new) == expected


def test_no_command_needs_a_new_argument():
    commands = {name.rpartition(" ")[0] for name in RELEASED["commands"]}
    for name, facts in interface.commands().items():
        if "required" in facts and name.rpartition(" ")[0] in commands:
            assert name in RELEASED["commands"]


def test_each_command_explains_itself(capfd):
    requests = [name for name in interface.commands() if "--help" in name]
    assert requests
    for words in requests:
        with pytest.raises(SystemExit, match=r"^0$"):
            cli.main(words.split()[1:])
        assert capfd.readouterr().out.startswith(f"usage: {words.removesuffix('--help')}")


@pytest.mark.parametrize("name", RELEASED["pickles"])
def test_an_old_pickle_loads(name):
    loaded, fresh = (
        pickle.loads(bytes.fromhex(RELEASED["pickles"][name])),
        interface.objects()[name],
    )
    assert type(loaded) is type(fresh)
    assert loaded == fresh
    if name.startswith("key"):
        assert loaded.to_der() == fresh.to_der()
