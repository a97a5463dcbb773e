# SPDX-License-Identifier: MPL-2.0
"""Puts together the cases that SageMath makes for a curve."""

from collections.abc import Iterator

from ecfast._base.errors import Error
from ecfast._catalogue import CurveParams
from ecfast.kat import _make_keys as keys
from ecfast.kat import _make_signatures as signatures
from ecfast.kat._cases import RANDOM_VALUES, Case, Suite, algorithm_of, is_gost, is_sm2, seeded
from ecfast.kat._make_eddsa import eddsa_cases
from ecfast.kat._make_xdh import xdh_cases
from ecfast.kat._material import Material


def make_suite(params: CurveParams, seed: int) -> Suite:
    if params.form != "weierstrass":
        return _montgomery_suite(params, seed)
    curve = Material(params, seed)
    # One digest is no longer than most orders, and the other is longer.
    cases = [*_random(curve, 20), *_random(curve, 80)]
    cases += [*keys.key_cases(curve), *keys.ecdh_cases(curve)]
    cases += [*signatures.Ecdsa(curve).cases(), *signatures.rfc6979_cases(curve)]
    if is_sm2(params):
        cases += signatures.sm2_cases(curve)
    if is_gost(params):
        cases += [*signatures.Gost(curve).cases(), *keys.vko_cases(curve)]
    return Suite(params, tuple(cases))


def _montgomery_suite(params: CurveParams, seed: int) -> Suite:
    makers = {"xdh": xdh_cases, "eddsa": eddsa_cases}
    chosen = [make for scheme, make in makers.items() if algorithm_of(params, scheme)]
    if not chosen:
        raise Error(
            f"{params.name} is in {params.form.title()} form, for which there are cases only of "
            "X25519, Ed25519, X448 and Ed448"
        )
    draw = seeded(params, seed)
    return Suite(params, tuple(each for make in chosen for each in make(params, draw)))


def _random(curve: Material, length: int) -> Iterator[Case]:
    """One key in each of its uses."""
    name = f"{RANDOM_VALUES}, with a digest of {length} bytes"
    key, other, nonce = (curve.scalar(f"{length} {label}") for label in ("key", "other", "nonce"))
    peer = curve.peer(name, curve.times(other))
    yield keys.public_key(curve, name, key)
    yield keys.ecdh(curve, name, key, peer)
    yield keys.cofactor_ecdh(curve, name, key, peer)
    digest = curve.draw(f"{length} digest", length)
    yield from signatures.Ecdsa(curve).signed(name, key, digest, nonce)
