# SPDX-License-Identifier: MPL-2.0
"""Which routines each family asks of a back end."""

from ecfast.gen.curves.binary import BinaryCurve
from ecfast.gen.curves.curve import Curve
from ecfast.gen.curves.edwards import EdwardsCurve
from ecfast.gen.curves.extended import ExtendedCurve
from ecfast.gen.curves.jacobian import JacobianCurve
from ecfast.gen.formulas.binary import binary_routines
from ecfast.gen.formulas.edwards import edwards_routines
from ecfast.gen.formulas.extended import extended_routines
from ecfast.gen.formulas.jacobian import jacobian_routines
from ecfast.gen.formulas.lanes import (
    COLLINEAR_STEP,
    LaneRoutine,
    edwards_lane_routines,
    extended_lane_routines,
    jacobian_lane_routines,
)
from ecfast.gen.formulas.prime import FIELD_OPERATIONS
from ecfast.gen.formulas.routine import Routine


def routines_of(curve: Curve, *, fused: bool, shallow: bool, folded: bool) -> tuple[Routine, ...]:
    """Those in the field and on points.

    With `fused`, sums of products in a prime field share a reduction, which makes longer code.
    `shallow` is for a field whose products are short, so that their latency sets the time.
    `folded` is for one that reduces a small multiple of an element cheaply.
    """
    if isinstance(curve, BinaryCurve):
        a, b, window = curve.params.a, curve.params.b, curve.tuning.window
        return binary_routines(curve.squarings, a, b, curve.method, window, shallow=shallow)
    if isinstance(curve, ExtendedCurve):
        routines = FIELD_OPERATIONS + extended_routines(
            curve.a, curve.ladder_constant, folded=folded
        )
    elif isinstance(curve, EdwardsCurve):
        routines = FIELD_OPERATIONS + edwards_routines(curve.form.e)
    else:
        assert isinstance(curve, JacobianCurve)
        routines = FIELD_OPERATIONS + jacobian_routines(curve.p, curve.scaled_a)
    return routines if fused else tuple(each.unfused() for each in routines)


def limb_routines_of(curve: Curve) -> tuple[Routine, ...]:
    """The same for a back end that makes three products at once, and cannot halve cheaply.

    A doubling in Jacobian coordinates keeps it waiting, so it takes a ladder where it can.
    """
    if not isinstance(curve, JacobianCurve):
        return routines_of(curve, fused=True, shallow=False, folded=True)
    ladder = [COLLINEAR_STEP] if curve.params.a != 0 else []
    return *FIELD_OPERATIONS, *jacobian_routines(curve.p, curve.scaled_a, halves=False), *ladder


def lane_routines_of(curve: Curve) -> tuple[LaneRoutine, ...]:
    """None for a curve that has no lanes."""
    if isinstance(curve, ExtendedCurve):
        return extended_lane_routines(curve.a)
    if isinstance(curve, JacobianCurve):
        return jacobian_lane_routines(a_is_zero=curve.params.a == 0)
    if isinstance(curve, EdwardsCurve) and curve.params.a != 0:  # its ladder ends by dividing by a
        return edwards_lane_routines(curve.form.e)
    return ()
