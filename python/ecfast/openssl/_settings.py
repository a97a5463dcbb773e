# SPDX-License-Identifier: MPL-2.0
"""What we add to OpenSSL's settings, and the checks that it takes nothing away.

No entry of the system's is replaced. OpenSSL runs the entries of one section in turn, and lets a
module run twice if the names differ after a dot, so ours are `providers.ecfast` and
`alg_section.ecfast`. Each stands where a later edit of the system's file overrules us, and not we
it.
"""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ecfast._base.errors import ToolError
from ecfast._toolbox import files
from ecfast.openssl._library import Effect

PREFERENCE = "?provider=ecfast"

_HEADING = "# Written by ecfast."
_INCLUDE = re.compile(r'^\.include "(.*)"$', re.MULTILINE)
_FOR_FIPS = {"fips=yes", "?fips=yes", "fips!=no", "?fips!=no"}


@dataclass(frozen=True)
class Additions:
    """The text that goes before the system's own, and after it."""

    before: str
    after: str

    def around(self, file: Path) -> bytes:
        """Return a file to take the place of that one."""
        heading = f"{_HEADING} With OPENSSL_CONF set to this file, OpenSSL prefers its provider.\n"
        return os.fsencode(f"{heading}{self.before}\n.include {_quoted(file)}\n\n{self.after}")


def original_of(file: Path) -> Path:
    """Return the file that this one adds to, if we wrote it, and otherwise the file itself."""
    text = os.fsdecode(files.read(file) or b"")
    if text.startswith(_HEADING) and (included := _INCLUDE.search(text)):
        return Path(re.sub(r"\\(.)", r"\1", included[1]))
    return file


def objection_to(effect: Effect) -> str | None:
    """Say why the provider cannot join these settings, or return None if it can."""
    if "fips" in effect.activated or "fips" in providers_named(effect):
        return "they activate the FIPS provider, and ecfast is not validated for FIPS"
    for clause in _FOR_FIPS.intersection(effect.query):
        return f"their property query has {clause}, and ecfast is not validated for FIPS"
    if effect.failure:
        return f"OpenSSL cannot apply them ({effect.failure})"
    for clause in effect.query:
        if clause != PREFERENCE and re.match(r"[-?]?provider(!?=|$)", clause):
            return f"their property query has {clause}, and can have only one clause on `provider`"
    if not {"default", "ecfast"} & set(effect.choices.values()):
        query = f", under the property query {','.join(effect.query)}" if effect.query else ""
        return f"they give no elliptic curve to the default provider{query}"
    return None


def require_room(effect: Effect) -> None:
    """Raise ToolError if the provider cannot join these settings."""
    _refuse(effect, objection_to(effect))
    if (files.read(effect.file) or b"").startswith(codecs.BOM_UTF8):
        _refuse(effect, "OpenSSL cannot include a file that starts with a byte-order mark")


def additions_to(effect: Effect, module: Path) -> Additions:
    """Return what makes these settings load `module`, and prefer it to the default provider."""
    main = effect.sections.get("default", {}).get("openssl_conf")
    before: list[str] = []
    after: list[str] = []
    if main is None:
        main = "ecfast_init"
        before += [_entry("default", "openssl_conf", main)]

    # To activate any provider ends the fallback on the default one.
    if not effect.activated:
        before += [_entry("ecfast_providers", "default", "ecfast_default")]
        before += [_entry("ecfast_default", "activate", "1")]
    before += [_entry("ecfast_providers", "ecfast", "ecfast_provider")]
    before += [_entry("ecfast_provider", "module", _quoted(module))]
    before += [_entry("ecfast_provider", "activate", "1")]

    # Ours loads last, since early releases of 3.0 apply nothing after a provider that fails to.
    # But each load sorts those before it by name, so it goes first if that would change a tie.
    others = [name for name in effect.providers if name != "ecfast"]
    place = after if others == sorted(others) else before
    place += [_entry(main, "providers.ecfast", "ecfast_providers")]

    # Each query replaces the one before. So ours comes first if the system has none as yet, and
    # otherwise last, where it reads the system's anew each time.
    if (section := _section_with_query(effect)) is None:
        place, query = before, PREFERENCE
    else:
        theirs = effect.sections[section]["default_properties"]
        comma = "," if theirs.strip() else " "
        if re.fullmatch(r"\w+", section, re.ASCII):
            # A variable falls back on this clause, which does nothing, if the system's line goes.
            before += [_entry("default", "default_properties", "-ecfast")]
            place, query = after, f"${{{section}::default_properties}}{comma}{PREFERENCE}"
        else:
            place, query = after, f"{_quoted(theirs)}{comma}{PREFERENCE}"
    place += [_entry("ecfast_query", "default_properties", query)]
    place += [_entry(main, "alg_section.ecfast", "ecfast_query")]
    return Additions("".join(before), "".join(after))


def require_kept(without: Effect, with_ours: Effect) -> None:
    """Raise ToolError unless all that has changed is that some keys have come to our provider."""
    _refuse(without, loss_between(without, with_ours) or why_unused(with_ours))


def providers_named(effect: Effect) -> dict[str, dict[str, str]]:
    """Return the entries of each provider that the file would activate, loadable or not."""
    found = {}
    for listing in _sections_of(effect, "providers"):
        for name, section in effect.sections.get(listing, {}).items():
            entries = {_undotted(key): x for key, x in effect.sections.get(section, {}).items()}
            if entries.get("activate", "0").lower() not in ("0", "no", "false", "off"):
                found[entries.get("identity", _undotted(name))] = entries
    return found


def loss_between(without: Effect, with_ours: Effect) -> str | None:
    """Say what our lines take from the system's settings, if anything."""
    if with_ours.failure:
        return f"OpenSSL fails when another file includes them ({with_ours.failure})"

    def clauses(effect: Effect) -> set[str]:
        return {each for each in effect.query if not each.startswith("-")} - {PREFERENCE}

    def others(effect: Effect) -> list[str]:
        return [name for name in effect.providers if name != "ecfast"]

    def choices(effect: Effect) -> dict[str, str]:
        return {kind: x.replace("ecfast", "default") for kind, x in effect.choices.items()}

    if clauses(without) != clauses(with_ours):
        return f"their property query, {','.join(without.query)}, cannot be kept"
    if others(without) != others(with_ours) or choices(without) != choices(with_ours):
        return f"OpenSSL would choose otherwise among {', '.join(others(without))}"
    return None


def why_unused(effect: Effect) -> str | None:
    """Say why settings that name our provider do not bring it any work."""
    if "ecfast" not in effect.providers:
        module = providers_named(effect).get("ecfast", {}).get("module", "ecfast.so")
        return f"OpenSSL cannot load {module}"
    if effect.why_idle:
        return f"the provider offers nothing, because {effect.why_idle}"
    if not effect.gives_known_answers:
        return "the provider does not give its known answers on this machine"
    if "ecfast" in effect.choices.values():
        return None
    if PREFERENCE not in effect.query:
        return f"the property query, `{','.join(effect.query)}`, does not have {PREFERENCE}"
    return "another provider or an engine can do each type of key that this build has"


def _refuse(effect: Effect, reason: str | None) -> None:
    if reason:
        raise ToolError(f"the provider cannot be added to the settings in {effect.file}: {reason}")


def _sections_of(effect: Effect, module: str) -> Iterator[str]:
    """OpenSSL takes any start of a module's name for it, and ignores what follows the last dot."""
    main = effect.sections.get("default", {}).get("openssl_conf", "")
    for name, section in effect.sections.get(main, {}).items():
        if (stem := name.rpartition(".")[0] or name) and module.startswith(stem):
            yield section


def _section_with_query(effect: Effect) -> str | None:
    sections = (name for name in _sections_of(effect, "alg_section") if name != "ecfast_query")
    having = [name for name in sections if "default_properties" in effect.sections[name]]
    return having[-1] if having else None


def _undotted(name: str) -> str:
    return name.split(".", 1)[-1]


def _entry(section: str, name: str, value: str) -> str:
    """The short form leaves the section that is open as it was, for any lines that follow."""
    if re.fullmatch(r"[\w.-]+", section, re.ASCII):
        return f"{section}::{name} = {value}\n"
    escaped = re.sub(r"\W", r"\\\g<0>", section, flags=re.ASCII)
    return f"[{escaped}]\n{name} = {value}\n[default]\n"


def _quoted(text: str | Path) -> str:
    if re.search(r"[\r\n]", str(text)):
        raise ToolError(f"OpenSSL's settings cannot hold a line break, as in {str(text)!a}")
    return '"' + re.sub(r'["\\]', r"\\\g<0>", str(text)) + '"'
