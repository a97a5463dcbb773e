# SPDX-License-Identifier: MPL-2.0
"""The sample of curves that `make test` takes reaches each choice that the generator makes."""

import pytest

from ecfast import _catalogue, gen
from ecfast.gen.curves.families import curve_of
from scope import CURVES

CHOICES = {
    "formulas and method": lambda curve: (type(curve), curve.method),
    "subgroup check": lambda curve: (curve.subgroup_test, curve.params.cofactor),
    "square root": lambda curve: curve.params.p and curve.params.p % 4,
    "polynomial": lambda curve: len(curve.params.polynomial or ()),
    "order longer than the field": lambda curve: curve.params.order.bit_length() > curve.field_bits,
}


@pytest.mark.parametrize("choice", CHOICES)
def test_the_sample_has_each_kind(choice):
    def kinds(names):
        return {CHOICES[choice](curve_of(_catalogue.require(name))) for name in names}

    assert kinds(CURVES) == kinds(gen.BUILT_IN)
