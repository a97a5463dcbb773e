# SPDX-License-Identifier: MPL-2.0
"""The named curves and their parameters.

The values in catalogue.json come from SEC 2, FIPS 186, X9.62, RFC 5639 and the GOST and SM2
standards, by way of OpenSSL's `ecparam` and the std-curves database of Jancar and Sedlacek.
A curve has a seed there if OpenSSL writes one for it.
montgomery_catalogue.json has the curves of RFC 7748 and RFC 8032.
"""

import json
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Literal

from ecfast._base import algorithms
from ecfast._base.errors import UnknownCurve, quoted

MAX_FIELD_BITS = 1024

_SM2_OID = "1.2.156.10197.1.301"
_GOST_ARC = "1.2.643."

# CryptoPro's XchA and XchB, and TC 26's B, C and D, are CryptoPro's A, B and C under other OIDs.
SAME_GOST_CURVE = {
    "1.2.643.2.2.36.0": "1.2.643.2.2.35.1",
    "1.2.643.2.2.36.1": "1.2.643.2.2.35.3",
    "1.2.643.7.1.2.1.1.2": "1.2.643.2.2.35.1",
    "1.2.643.7.1.2.1.1.3": "1.2.643.2.2.35.2",
    "1.2.643.7.1.2.1.1.4": "1.2.643.2.2.35.3",
}

# Rewritings of a name in lower case and without punctuation, in this order. They are no aliases,
# so that a user's own curve or file may still have such a name.
_OTHER_SPELLINGS = {
    r"(?:nid|sn)?(?:x962)?(.+?)(?:tls13)?": r"\1",  # OpenSSL and TLS
    r"(?:ecdsasha2|ecdhsha2|ecc|mbedtlsecpdp)(?:nist)?(.+)": r"\1",  # SSH, AWS and Mbed TLS
    r"(?:ansi(?:x9)?|secg)([pt]\d+[kr]\d)": r"sec\1",
    r"(\d+)p": r"p\1",  # python-ecdsa's NIST256p
    r"[pk]256k1?|k256": "secp256k1",
    r"(?:bp|brainpool)p?(\d+)(?:r1)?": r"brainpoolp\1r1",
    r"(?:curve)?sm2(?:p256(?:v1)?)?": "sm2",
    r"(?:id)?tc26gost3410(?:20)?12(256|512)paramset(.)": r"gc\1\2",
    r"(?:id)?gostr34102001cryptopro(.+?)(?:paramset)?": r"cryptopro\1",
    r"gc256b|cryptoproxcha": "cryptoproa",
    r"gc256c": "cryptoprob",
    r"gc256d|cryptoproxchb": "cryptoproc",
    r"cryptopro(.)": r"idgostr34102001cryptopro\1paramset",
    r"gc(256|512)(.)": r"idtc26gost34102012\1paramset\2",  # RFC 9189
}


@dataclass(frozen=True)
class CurveParams:
    """A curve over GF(p), or over the binary field whose polynomial has these exponents.

    In the form "montgomery" it is b*y^2 = x^3 + a*x^2 + x, and in the form "edwards" it is
    a*x^2 + y^2 = 1 + b*x^2*y^2. Those two serve only the schemes of RFC 7748 and RFC 8032.
    """

    name: str
    aliases: tuple[str, ...]
    oid: str | None
    p: int | None
    polynomial: tuple[int, ...] | None
    a: int
    b: int
    gx: int
    gy: int
    order: int
    cofactor: int
    # What X9.62 derived the coefficients from. Only explicit parameters use it.
    seed: bytes | None = None
    form: Literal["weierstrass", "montgomery", "edwards"] = "weierstrass"

    def __hash__(self) -> int:
        # Caches look curves up on every call, and a string keeps its hash.
        return hash(self.name)

    @property
    def family(self) -> str:
        """Either "prime" or "binary"."""
        return "binary" if self.p is None else "prime"

    @property
    def modulus(self) -> int:
        """p, or the integer whose bits are the polynomial's coefficients."""
        return self.p or sum(1 << exponent for exponent in self.polynomial or ())

    @property
    def field_bytes(self) -> int:
        bits = self.polynomial[0] if self.polynomial else (self.p or 0).bit_length()
        return (bits + 7) // 8

    @property
    def order_bytes(self) -> int:
        return (self.order.bit_length() + 7) // 8

    @cached_property
    def but_for_seed(self) -> "CurveParams":
        """What decides whether two Curve objects are equal."""
        return replace(self, seed=None)

    @cached_property
    def national_scheme(self) -> Literal["sm2", "gost"] | None:
        """The signature scheme that other software takes a key on this curve to be for."""
        if self.oid == _SM2_OID:
            return "sm2"
        return "gost" if (self.oid or "").startswith(_GOST_ARC) else None


def same_curve(first: CurveParams, second: CurveParams) -> bool:
    """Whether they differ in their names and seeds at most."""
    first = replace(first, name=second.name, aliases=second.aliases, oid=second.oid)
    return first.but_for_seed == second.but_for_seed


def cofactor_of(field_size: int, order: int) -> int:
    """By Hasse's bound, only one fits an order above 4 * sqrt(field_size)."""
    return (field_size + 1 + order // 2) // order


@cache
def entries() -> tuple[CurveParams, ...]:
    return _load("catalogue.json")


@cache
def montgomery_entries() -> tuple[CurveParams, ...]:
    """The curves in Montgomery or Edwards form, each of which also has the other form."""
    return _load("montgomery_catalogue.json")


def _load(file_name: str) -> tuple[CurveParams, ...]:
    records = json.loads(Path(__file__).with_name(file_name).read_bytes())
    return tuple(
        CurveParams(
            name=record["name"],
            aliases=tuple(record["aliases"]),
            oid=record["oid"],
            p=int(record["p"], 16) if "p" in record else None,
            polynomial=tuple(record["polynomial"]) if "polynomial" in record else None,
            cofactor=record["cofactor"],
            seed=bytes.fromhex(record["seed"]) if "seed" in record else None,
            form=record.get("form", "weierstrass"),
            **{key: int(record[key], 16) for key in ("a", "b", "gx", "gy", "order")},
        )
        for record in records
    )


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower())).removeprefix("nist")


@cache
def _spellings() -> dict[str, str]:
    return {_plain(name): name for curve in entries() for name in (curve.name, *curve.aliases)}


def find(name: str) -> CurveParams | None:
    """Looks up a dotted OID, or a name or alias in any case and punctuation."""
    known = _spellings().get(_plain(name))
    for curve in entries():
        if known in (curve.name, *curve.aliases) or name.strip() == curve.oid:
            return curve
    return None


def find_montgomery(name: str) -> CurveParams | None:
    """As `find`, among `montgomery_entries`."""
    for curve in montgomery_entries():
        if _plain(name) in map(_plain, (curve.name, *curve.aliases)):
            return curve
    return None


def require(name: str) -> CurveParams:
    """As `find`, but also knows other software's names, and raises UnknownCurve."""
    params = find(name) or find(_respelled(name))
    if params is None:
        if algorithm := algorithms.find(name):
            home = f"its keys are in ecfast.{algorithm.module}"
            raise UnknownCurve(f"{algorithm.name} is not a Weierstrass curve: {home}")
        near = near_names(name)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise UnknownCurve(f"unknown curve {quoted(name)}{hint}")
    return params


def _respelled(name: str) -> str:
    if name.strip() in SAME_GOST_CURVE:
        return SAME_GOST_CURVE[name.strip()]
    plain = _plain(name)[:100]
    for theirs, ours in _OTHER_SPELLINGS.items():
        plain = re.sub(f"^(?:{theirs})$", ours, plain)
    return plain


def near_names(name: str) -> list[str]:
    """The names and aliases that `name` may be a misspelling of."""
    import difflib

    spellings = _spellings()
    return [spellings[near] for near in difflib.get_close_matches(_plain(name)[:100], spellings)]
