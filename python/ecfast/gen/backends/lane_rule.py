# SPDX-License-Identifier: MPL-2.0
"""Which work each lane back end does on a curve: a rule, and the exceptions of tuning.json.

The rule sums up what the tuner measured on the built-in curves. Lanes gain more as the prime gets
longer, and as its shape makes their reduction cheaper. A batch fills every lane, so it gains first.
GLV halves the doublings of the scalar code, but not the steps of the lanes' ladder.
With eight lanes, though, each half has a ladder of its own, as has each half of a verification.

`x86_64-avxifma` was measured in its other encoding, on a CPU with AVX-512. It gains on the other
lengths too, but each of its files is a third copy of the lanes, which freebl has no room for.
"""

from collections.abc import Mapping, Set

from ecfast.gen.backends.lanes import LANE_BACKENDS
from ecfast.gen.curves.comb import Comb
from ecfast.gen.curves.curve import Curve
from ecfast.gen.curves.jacobian import allows_glv

_KINDS = ("base", "point", "verify")
LANE_WORK = (*_KINDS, *(f"batch_{kind}" for kind in _KINDS))

MEASURED_BITS = range(160, 522)
_MOST_SPARSE_TERMS = 12

_EVERYTHING = "base point verify"

# For each kind of curve and each back end: the work from so many bits up.
_RULE = {
    "sparse": {
        "x86_64-avx2": {160: "batch_base point batch_verify", 224: _EVERYTHING},
        "x86_64-ifma": {160: _EVERYTHING},
        "x86_64-avxifma": {160: "", 255: _EVERYTHING, 257: ""},
    },
    "dense": {
        "x86_64-avx2": {
            160: "point batch_verify",
            224: "batch_base point batch_verify",
            257: "batch_base batch_point batch_verify",
            512: "base point batch_verify",
        },
        "x86_64-ifma": {160: _EVERYTHING},
        "x86_64-avxifma": {160: "", 255: _EVERYTHING, 257: ""},
    },
    "edwards": {  # whose scalar code is faster, so only eight lanes have been seen to gain
        "x86_64-avx2": {160: ""},
        "x86_64-ifma": {160: "", 255: _EVERYTHING},
        "x86_64-avxifma": {160: ""},
    },
    "montgomery": {
        "x86_64-avx2": {160: "base point batch_verify"},
        "x86_64-ifma": {160: "base point batch_verify"},
        "x86_64-avxifma": {160: "", 255: "base point batch_verify", 257: ""},
    },
}

# With GLV, these steps take the place of all that work but the base point's.
_WITH_GLV = {
    "x86_64-avx2": {160: "batch_point", 240: ""},
    "x86_64-ifma": {
        160: "batch_point batch_verify",
        224: "point batch_verify",
        240: "point verify",
    },
    "x86_64-avxifma": {160: "", 255: "batch_point batch_verify", 257: ""},
}


def _is_sparse(prime: int) -> bool:
    """Whether it is a signed sum of few powers of two. This counts those of its shortest one."""
    return (3 * prime ^ prime).bit_count() <= _MOST_SPARSE_TERMS


def _kind_of(curve: Curve) -> str | None:
    """None for a family that has no lanes."""
    if curve.model == "extended":
        return "montgomery"
    if curve.model != "jacobian":
        return "edwards" if curve.model == "edwards" else None
    return "sparse" if _is_sparse(curve.field_size) else "dense"


def _read(text: str) -> frozenset[str]:
    """Lanes that take a single item of some work also take its batches."""
    words = text.split()
    return frozenset([*words, *(f"batch_{word}" for word in words if word in _KINDS)])


def spelled(work: Set[str]) -> str:
    """As tuning.json has it."""
    words = (kind if kind in work else f"batch_{kind}" for kind in _KINDS)
    return " ".join(word for word in words if word in work)


def _step_for(bits: int, steps: Mapping[int, str]) -> frozenset[str]:
    return _read(steps[max(least for least in steps if least <= bits)])


def by_rule(curve: Curve, backend: str) -> frozenset[str]:
    kind, bits = _kind_of(curve), curve.field_bits
    if kind is None or bits not in MEASURED_BITS:
        return frozenset()
    work = _step_for(bits, _RULE[kind][backend])
    if curve.model == "jacobian" and allows_glv(curve.params):
        return work & _read("base") | _step_for(bits, _WITH_GLV[backend])
    return work


def lane_work(curve: Curve, backend: str) -> frozenset[str]:
    """Some of LANE_WORK. A curve still has no such lanes if the generator can plan none for it."""
    own = [text for name, text in curve.tuning.lanes if name == backend]
    return _read(" ".join(own)) if own else by_rule(curve, backend)


def is_marginal(curve: Curve, backend: str, work: str) -> bool:
    """Whether one item gains so little from these lanes that a CPU which starts them slowly loses.

    Lanes gain least on a dense prime, and in ladders on a short or a very long one that fills the
    scalar code's words. This sums up the built-in curves on a Skylake server.
    """
    if backend != "x86_64-avx2":
        return False
    bits = curve.field_bits
    is_short, is_long, fills_its_words = bits <= 256, bits >= 448, -bits % 64 <= 1
    if _kind_of(curve) == "dense" or (work == "verify" and is_long):
        return True
    return work != "base" and fills_its_words and (is_short or is_long)


def combs_of(curve: Curve) -> set[Comb]:
    """Those that its multipliers read."""
    in_lanes = any({"base", "verify"} & lane_work(curve, each.name) for each in LANE_BACKENDS)
    return {curve.comb, curve.lane_comb} if in_lanes else {curve.comb}
