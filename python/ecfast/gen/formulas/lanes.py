# SPDX-License-Identifier: MPL-2.0
"""The routines of a lane back end. ecfast_lanes.h says how the core uses them.

Their arguments are integers in whole words, after the mask c. The ladder of a Weierstrass curve
follows Hamburg ("Faster Montgomery and double-add ladders for short Weierstrass curves", 2020).
"""

from dataclasses import dataclass
from functools import partial

from ecfast.gen.formulas.edwards import edwards_addition
from ecfast.gen.formulas.extended import ADDITIONS, DOUBLINGS, EXTENDED, NEGATIONS, PROJECTIVE
from ecfast.gen.formulas.jacobian import ADD_CHAINED, FROM_DIFFERENCES
from ecfast.gen.formulas.routine import Routine, routine

Packing = tuple[tuple[str, ...], ...]  # the names in each lane of each element

CONSTANTS = {"zero": (0, 1), "one": (1, 1), "half": (1, 2), "third": (1, 3)}  # as fractions


@dataclass(frozen=True, kw_only=True)
class LaneRoutine:
    """Each lane does the whole formula, on a state of its own."""

    formula: Routine
    loose: bool = False  # whether its state may have a few elements' sum, with no carry
    sets_the_pace: bool = False  # whether a single multiplication spends its time in this
    words: int = 0  # so many elements of the state end as integers in whole words
    from_other_quad: tuple[str, ...] = ()  # names for the state that is four lanes away
    fewest_lanes: int = 1  # a unit with fewer has no such routine

    @property
    def group(self) -> str:
        """The routines of a group pass a state to each other."""
        return self.formula.name.partition("_")[0]


@dataclass(frozen=True, kw_only=True)
class SharedRoutine(LaneRoutine):
    """The lanes share one state, and each round does the products of those names side by side."""

    before: Packing
    after: Packing
    rounds: Packing = ()
    in_each_quad: bool = False  # whether each four lanes have a state, or only the first four
    fills_lanes: bool = False  # whether the one name in each element of `after` goes in every lane


def packing(text: str) -> Packing:
    return tuple(tuple(row.split()) for row in text.split(","))


def _sums(
    state: str, addend: str, negation: str, start: str, addition: Routine
) -> list[LaneRoutine]:
    argument = f"c {addend}"
    first = routine(
        "sum_start", "The sum = the addend, or its opposite.", state, argument, negation
    )
    more = routine("sum_add", "The sum += the addend, or its opposite.", state, argument, negation)
    finish = routine("sum_finish", "The sum, in whole words.", state, "", "")
    return [
        LaneRoutine(formula=more.then(addition.unfused()), sets_the_pace=True),
        LaneRoutine(formula=first.then(routine("", "", "", "", start))),
        LaneRoutine(formula=finish, words=len(state.split())),
    ]


def _join(state: str, other: str, argument: str, text: str) -> LaneRoutine:
    formula = routine("sum_join", "The sum += that of the other quad.", state, argument, text)
    return LaneRoutine(
        formula=formula.unfused(), from_other_quad=tuple(other.split()), fewest_lanes=8
    )


_STEP_CONTRACT = "(Q, R) = (their sum, twice R), and then the two change places if c is set."
_START_CONTRACT = "The first Q and R, exchanged if c is set."

# The ladder's P, Q and R lie on one line, whose slope is M/2, and share a Z that is not kept. XQ
# and XR are differences from the X of P, YQ and YR are twice the Y, and G is (XR - XQ)^2.
_COLLINEAR_EXCHANGE = """
    XQ = XT if c else XS
    XR = XS if c else XT
    YQ = YT if c else YS
    YR = YS if c else YT"""
_COLLINEAR_START = f"""
    M = 3*x^2 + a
    YY = y^2
    YY = 2*YY
    W = x * YY
    XT = M^2 - 6*W
    XS = zero
    YS = 4*YY^2
    M = 2*M
    YT = M*XT + YS
    G = XT^2 {_COLLINEAR_EXCHANGE}"""
_COLLINEAR_LANEWISE = f"""
    A = XQ * G
    B = XR * G
    L = YQ * YR
    H = YR^2
    J = B - L
    K = A * H
    BJ = B * J
    LJ = L * J
    XS = H * L
    XT = K + BJ
    T = XT - XS
    U = K + LJ - XS
    D = H - B
    M = J - D
    YS = U * H
    G = T^2
    YT = M*T + YS {_COLLINEAR_EXCHANGE}"""
COLLINEAR_STEP = routine("ladder_step", _STEP_CONTRACT, "XQ XR YQ YR G M", "c", _COLLINEAR_LANEWISE)

# The same, for lanes side by side. The order of the lanes and of each product's factors is one that
# a search found to need the fewest sums and blends. The fourth lane of the last round is free, and
# spares a carry of M. In place of an exchange, the points' difference is added to one of them.
_COLLINEAR_ACROSS = """
    B = XR * G
    L = YR * YQ
    H = YR * YR
    A = XQ * G
    J = B - L
    E = L - A
    EH = E * H
    BJ = B * J
    XS = L * H
    LJ = L * J
    T = BJ - EH
    U = LJ - EH
    D = H - B
    DT = T * D
    G = T * T
    JT = T * J
    YS = H * U
    MT = JT - DT
    dXQ = T if c else zero
    dXR = zero if c else T
    dYQ = MT if c else zero
    dYR = zero if c else MT
    XQ = XS + dXQ
    XR = XS + dXR
    YQ = YS + dYQ
    YR = YS + dYR"""

# The three roots of the line's cubic give P's X, and then its Y and a*Z^4. With the x, y and a that
# are known, Z = top/bottom. A point with x = 0 has order 3 if a = 0.
_COLLINEAR_FINISH = """
    m = M * half
    Y = YQ * half
    S = m^2 - XQ - XR
    XP = S * third
    rise = m * XQ
    YP = Y - rise
    {}
    X = XQ + XP
    BB = bottom^2
    XQ = X * BB
    Y = Y * bottom
    XR = Y * BB
    YQ = top"""
_RECOVERIES = {
    True: "top = YP * x \n bottom = XP * y",
    False: "aZ = XQ*XR + M*YP - S*XP \n top = aZ * y \n bottom = YP * a",
}


def _collinear_ladder(*, a_is_zero: bool) -> list[LaneRoutine]:
    def formula(role: str, contract: str, argument: str = "", text: str = "") -> Routine:
        return routine(f"ladder_{role}", contract, "XQ XR YQ YR G M", argument, text).unfused()

    step, start = _STEP_CONTRACT, _START_CONTRACT
    finish = _COLLINEAR_FINISH.format(_RECOVERIES[a_is_zero])
    apart, packed = packing("XQ, XR, YQ, YR, G"), packing("XR YR YR XQ, G YQ YR G")
    lanewise, shared = partial(LaneRoutine, loose=True), partial(SharedRoutine, loose=True)
    across = partial(
        shared, before=packed, rounds=packing("B L H A, EH BJ XS LJ, DT G JT YS"), after=packed
    )
    in_each_quad = partial(shared, in_each_quad=True)
    return [
        across(formula=formula("across", step, "c", _COLLINEAR_ACROSS), sets_the_pace=True),
        across(
            formula=formula("pair", step, "c", _COLLINEAR_ACROSS), in_each_quad=True, fewest_lanes=8
        ),
        lanewise(formula=COLLINEAR_STEP.unfused()),
        lanewise(formula=formula("start", start, "c x y a", _COLLINEAR_START)),
        in_each_quad(
            formula=formula("gather", "Packs the state of each quad's first lane."),
            before=apart,
            after=packed,
        ),
        in_each_quad(
            formula=formula("spread", "Unpacks it into each lane of that quad."),
            before=packed,
            after=apart,
            fills_lanes=True,
        ),
        lanewise(formula=formula("finish", "Q, in whole words.", "c x y a", finish), words=3),
    ]


# One coordinate after the other, so that few elements of the other point are alive at once.
_TO_ONE_Z = """
    U = x * ZZ
    X = X * zz
    ZZ = ZZ * zz
    H = U - X
    S = y * ZZZ
    Y = Y * zzz
    ZZZ = ZZZ * zzz
    R = S - Y"""


def jacobian_lane_routines(*, a_is_zero: bool) -> tuple[LaneRoutine, ...]:
    negation, start = "n = -y \n y = n if c else y", "X = x \n Y = y \n ZZ = one \n ZZZ = one"
    sums = _sums("X Y ZZ ZZZ", "x y", negation, start, ADD_CHAINED)
    join = _join("X Y ZZ ZZZ", "x y zz zzz", "", _TO_ONE_Z + FROM_DIFFERENCES)
    return *_collinear_ladder(a_is_zero=a_is_zero), *sums, join


def edwards_lane_routines(e: int) -> tuple[LaneRoutine, ...]:
    """The sums are in Edwards coordinates, and the ladder is on the Weierstrass curve."""
    addition = routine("", "", "", "", edwards_addition(e, is_general=False))
    negation, start = "n = -u \n u = n if c else u", "U = u \n V = v \n Z = one"
    sums = _sums("U V Z", "u v", negation, start, addition)
    join = _join("U V Z", "u v z", "", edwards_addition(e, is_general=True))
    return *_collinear_ladder(a_is_zero=False), *sums, join


_FROM_ADDEND = {-1: "X = u - v \n Y = u + v", 1: "X = u \n Y = v"}
_TO_ADDEND = {  # with a = -1, it is twice that of extended.py
    -1: "u = y + x \n v = y - x \n z = 2*z \n t = 2*t",
    1: "u = x \n v = y",
}


# A point (X : Z) is held as A = X + Z and B = X - Z. Its ladder is that of ladders.py.
_MONTGOMERY_EXCHANGE = """
    AQ = AT if c else AS
    BQ = BT if c else BS
    AR = AS if c else AT
    BR = BS if c else BT"""
_MONTGOMERY_START = f"""
    AS = one
    BS = one
    AT = x + one
    BT = x - one {_MONTGOMERY_EXCHANGE}
    u = x
    k = y"""
_MONTGOMERY_STEP = f"""
    AA = AR^2
    BB = BR^2
    CB = AQ * BR
    DA = BQ * AR
    E = AA - BB
    P = DA + CB
    N = DA - CB
    kE = E * k
    XS = P^2
    NN = N^2
    XT = AA * BB
    F = BB + kE
    ZS = NN * u
    ZT = E * F
    AS = XS + ZS
    BS = XS - ZS
    AT = XT + ZT
    BT = XT - ZT {_MONTGOMERY_EXCHANGE}"""


def _montgomery_ladder() -> list[LaneRoutine]:
    def lanewise(role: str, contract: str, argument: str, text: str, words: int = 0) -> LaneRoutine:
        formula = routine(f"ladder_{role}", contract, "AQ BQ AR BR u k", argument, text)
        return LaneRoutine(formula=formula, loose=True, words=words)

    return [
        lanewise("step", _STEP_CONTRACT, "c", _MONTGOMERY_STEP),
        lanewise("start", _START_CONTRACT, "c x y", _MONTGOMERY_START),
        lanewise("finish", "Q, in whole words.", "", "Z = AQ - BQ \n AQ = AQ + BQ \n BQ = Z", 2),
    ]


def extended_lane_routines(a: int) -> tuple[LaneRoutine, ...]:
    start = f"{_FROM_ADDEND[a]} \n Z = one \n T = X * Y"
    point, addition = "X Y Z T", ADDITIONS[a] + EXTENDED
    adding = routine("", "", "", "", addition)
    for_verifying = (
        routine(
            "sum_add_general",
            "The sum += any addend, or its opposite.",
            point,
            "c u v t z",
            f"{NEGATIONS[a]} \n Z = Z * z {addition}",
        ),
        routine("sum_double", "(X, Y, Z) *= 2.", "X Y Z", "", DOUBLINGS[a] + PROJECTIVE),
        routine("sum_double_extended", "The same, and sets T.", point, "", DOUBLINGS[a] + EXTENDED),
    )
    return (
        *_sums(point, "u v t", NEGATIONS[a], start, adding),
        _join(point, "x y z t", "c d", f"{_TO_ADDEND[a]} \n t = t * d \n Z = Z * z {addition}"),
        *(LaneRoutine(formula=each.unfused()) for each in for_verifying),
        *_montgomery_ladder(),
    )
