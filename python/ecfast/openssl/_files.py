# SPDX-License-Identifier: MPL-2.0
"""The provider's files that depend on its curves or on where it is."""

import re
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from ecfast._catalogue import CurveParams
from ecfast._errors import ToolError
from ecfast.gen.curves.families import curve_of
from ecfast.gen.text import source_file

_SETTINGS = """\
# Written by ecfast. With OPENSSL_CONF set to this file, OpenSSL prefers ecfast's provider.
{include}
# These sections have the usual names, so they add to those of any file above.
[default]
openssl_conf = openssl_init

[openssl_init]
providers = provider_sect
alg_section = evp_properties

[provider_sect]
default = default_sect
ecfast = ecfast_sect

[default_sect]
activate = 1

[ecfast_sect]
module = {module}
activate = 1

[evp_properties]
default_properties = ?provider=ecfast
"""


def served_curves(curves: Sequence[CurveParams]) -> str:
    """Return the C for the numbers by which the provider knows each curve."""
    body = ['#include "curves.h"', "", "const served_curve served_curves[] = {"]
    for curve in (each for each in curves if each.form == "weierstrass"):
        numbers = (curve.modulus, curve.a, curve.b, curve.order, curve.cofactor)
        field = "prime-field" if curve.p else "characteristic-two-field"
        body += ["    {", f"        &{curve_of(curve).symbol},", f'        "{field}",', "        {"]
        body += [f"            {_literal(each, curve.field_bytes + 1)}," for each in numbers]
        x, y = (_literal(each, curve.field_bytes) for each in (curve.gx, curve.gy))
        body += ["        },", f"        {x}", f"        {y},", "    },"]
    version = f'const char provider_version[] = "{metadata.version("ecfast")}";'
    return source_file(["The curves of this provider."], [*body, "    { 0 },", "};", "", version])


def settings(module: Path, usual: Path) -> str:
    """Return openssl.cnf. It takes the place of the `usual` one, so it begins by including that."""
    include = f".include {_quoted(usual)}\n" if usual.is_file() else ""
    return _SETTINGS.format(include=include, module=_quoted(module))


def _literal(number: int, length: int) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in number.to_bytes(length, "big")) + '"'


def _quoted(path: Path) -> str:
    if re.search(r"[\r\n]", str(path)):
        raise ToolError(f"OpenSSL's settings cannot name a path with a line break: {str(path)!a}")
    return '"' + re.sub(r'["\\]', r"\\\g<0>", str(path)) + '"'
