# SPDX-License-Identifier: MPL-2.0
"""The curves that patched freebl takes from us, and the header that tells the glue of them."""

from collections.abc import Iterable, Iterator, Sequence

from ecfast import _catalogue

NIST_CURVES = ("secp256r1", "secp384r1", "secp521r1")
"""Stock NSS has these too."""

ADDED_CURVES = (
    *("secp160k1", "secp192k1", "secp224k1", "secp256k1", "secp192r1", "secp224r1", "secp160r1"),
    *("sect163k1", "sect233k1", "sect239k1", "sect283k1", "sect409k1", "sect571k1"),
    *("sect163r2", "sect233r1", "sect283r1", "sect409r1", "sect571r1"),
)
"""Stock NSS only names these. The added-curves patch must turn each one off by policy."""

CURVES = NIST_CURVES + ADDED_CURVES
"""The Weierstrass curves, which have ECDH and ECDSA."""

CURVE_25519 = "Curve25519"
"""It serves both X25519 and Ed25519, which stock NSS has too."""

_BYTES_PER_LINE = 20

_HEADER = """\
/* SPDX-License-Identifier: MPL-2.0 */

/* The curves of this build. Written by ecfast from its catalogue. Do not edit. */

#ifndef ECFAST_NSS_CURVES_H
#define ECFAST_NSS_CURVES_H

/* X(the core's name, ECCurveName, SECOidTag) */
{curves}

/* X(ECCurveName, order) */
{orders}

/*
 * The curves whose parameters NSS lacks. The base point is uncompressed.
 * X(ECCurveName, SECOidTag, bits in the field, cofactor, modulus, a, b, base point, order)
 */
{added}
{flags}
#endif
"""


def glue_header(curves: Sequence[str]) -> str:
    """Return the text of ecfast_nss_curves.h."""
    flags = "\n#define ECFAST_NSS_25519\n" if CURVE_25519 in curves else ""
    curves = [name for name in curves if name in CURVES]
    added = [name for name in curves if name in ADDED_CURVES]
    return _HEADER.format(
        curves=_macro("ECFAST_NSS_CURVES", (f"X({name}, {_nss_names(name)})" for name in curves)),
        orders=_macro("ECFAST_NSS_ORDERS", (line for name in curves for line in _order_row(name))),
        added=_macro("ECFAST_NSS_ADDED_CURVES", (line for name in added for line in _row(name))),
        flags=flags,
    )


def _macro(name: str, lines: Iterable[str]) -> str:
    return " \\\n    ".join([f"#define {name}(X)", *lines])


def _curve_name(name: str) -> str:
    family = "PRIME" if name.startswith("secp") else "CHAR2"
    return f"ECCurve_SECG_{family}_{name[4:].upper()}"


def _nss_names(name: str) -> str:
    return f"{_curve_name(name)}, SEC_OID_SECG_EC_{name.upper()}"


def _order_row(name: str) -> list[str]:
    order = _catalogue.require(name).order
    return [f"X({_curve_name(name)},", *_literal(_bytes(order, order.bit_length()), ")")]


def _row(name: str) -> Iterator[str]:
    curve = _catalogue.require(name)
    modulus = curve.modulus
    bits = modulus.bit_length() if curve.p else modulus.bit_length() - 1
    a, b, x, y = (_bytes(value, bits) for value in (curve.a, curve.b, curve.gx, curve.gy))
    yield f"X({_nss_names(name)}, {bits}, {curve.cofactor},"
    for value in (_bytes(modulus, bits), a, b, b"\4" + x + y):
        yield from _literal(value, ",")
    yield from _literal(_bytes(curve.order, curve.order.bit_length()), ")")


def _bytes(value: int, bits: int) -> bytes:
    return value.to_bytes((bits + 7) // 8, "big")


def _literal(value: bytes, end: str) -> list[str]:
    parts = (value[i : i + _BYTES_PER_LINE] for i in range(0, len(value), _BYTES_PER_LINE))
    *lines, last = ('  "' + "".join(f"\\x{byte:02x}" for byte in part) + '"' for part in parts)
    return [*lines, last + end]
