# SPDX-License-Identifier: MPL-2.0
"""The provider's C files that depend on its curves, or on the OpenSSL that it is for."""

from collections.abc import Sequence
from importlib import metadata

from ecfast._catalogue import CurveParams
from ecfast._schemes.signature_forms import encode
from ecfast.gen.curves.families import curve_of
from ecfast.gen.output.known_answers import known_answers
from ecfast.gen.text import source_file
from ecfast.openssl._library import Library


def served_curves(curves: Sequence[CurveParams]) -> str:
    """Return the numbers by which the provider knows each curve, and its known answers."""
    body = ['#include "curves.h"', "", "const served_curve served_curves[] = {"]
    for curve in (each for each in curves if each.form == "weierstrass"):
        numbers = (curve.modulus, curve.a, curve.b, curve.order, curve.cofactor)
        field = "prime-field" if curve.p else "characteristic-two-field"
        body += ["    {", f"        &{curve_of(curve).symbol},", f'        "{field}",', "        {"]
        body += [f"            {_number(each, curve.field_bytes + 1)}," for each in numbers]
        x, y = (_number(each, curve.field_bytes) for each in (curve.gx, curve.gy))
        longest = len(encode(2 * curve.order.to_bytes(curve.order_bytes, "big"), "der"))
        body += ["        },", f"        {x}", f"        {y},", f"        {longest},", "    },"]
    body += ["    { 0 },", "};", "", "const known_answer known_answers[] = {"]
    for curve in curves:
        member = "core" if curve.form == "weierstrass" else "montgomery"
        names = ("private_key", "public_key", "peer", "secret")
        values = map(bytes.fromhex, known_answers(curve_of(curve)).split())
        body += ["    {", f"        .{member} = &{curve_of(curve).symbol},"]
        body += [f"        .{x} = {_literal(y)}," for x, y in zip(names, values, strict=False)]
        body += ["    },"]
    return source_file(["The curves of this provider."], [*body, "    { 0 },", "};"])


def built_for(library: Library) -> str:
    """Return the values that built_for.h declares."""
    values = {
        "provider_version": metadata.version("ecfast"),
        "built_for_version": library.version,
        "built_for_date": library.date,
        "usual_sm2_id": library.usual_sm2_id,
    }
    body = [f"const char {name}[] = {_literal(text.encode())};" for name, text in values.items()]
    return source_file(["The OpenSSL of this provider."], ['#include "built_for.h"', "", *body])


def _number(number: int, length: int) -> str:
    return _literal(number.to_bytes(length, "big"))


def _literal(content: bytes) -> str:
    return '"' + "".join(f"\\x{byte:02x}" for byte in content) + '"'
